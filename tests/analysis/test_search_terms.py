"""A search's words are found however a text writes them."""

import pytest

from sumlens.analysis.pipeline import analyze_documents
from sumlens.analysis.search_terms import SearchTerm, find_terms
from sumlens.analysis.tokenizer import words_of
from sumlens.model.document import Document


@pytest.mark.parametrize(
    ("search", "written"),
    [
        ("storm", "STORMS"),
        ("ecole", "École"),
        ("masse", "Maße"),
        ("izmir", "İzmir"),
        ("abortion", "Anti‐Abortion"),
        ("میرود", "می\u200cرود"),
        ("supreme court", "Supreme Court"),
    ],
)
def test_a_term_is_found_as_written_but_not_in_an_address(search, written):
    text = f"See https://example.org/{search.split()[0]} for {written} today."
    corpus = analyze_documents([Document("a", text, language="en")])
    found = find_terms(corpus, [SearchTerm(words_of(search))])
    assert list(map(corpus.text, found.start, found.end)) == [written]
