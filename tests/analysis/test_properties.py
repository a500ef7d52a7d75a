"""What must hold for any text."""

import tracemalloc
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sumlens
from sumlens.analysis import stored
from sumlens.analysis.invisible import visible
from sumlens.analysis.pipeline import analyze_documents
from sumlens.analysis.tokenizer import words_of
from sumlens.model.document import Document

PIECES = [
    *"the of May US Storm Harvey rain U.S. Mr. a l' 's ’ ' \" . , - -- & @ # $ % / : 4 3.5".split(),
    *"www. http:// ß İ ſ Σ ǅ ﬁ ŉ \u0301 \u0345 \u00ad \u200d 東京 天気 ー ไทย 。 😀 ¶ |".split(),
    *"&amp; amp; &lt; <br <p> br > ; n n/a".split(),
    *[" "] * 15,
    *"\n\r\x00\x1c\x85\u200b\ufeff",
]
texts = st.lists(st.sampled_from(PIECES) | st.characters(codec="utf-8"), max_size=30).map("".join)
tricky_texts = st.lists(st.sampled_from(PIECES), min_size=4, max_size=30).map("".join)


def analyze(*given_texts):
    return analyze_documents([Document(text, text) for text in given_texts])


def contents(corpus):
    return [
        (
            corpus.doc_ids[doc],
            corpus.languages[doc],
            [corpus.forms[form] for form in corpus.form_ids[start:end]],
            corpus.tags[start:end].tolist(),
            corpus.flags[start:end].tolist(),
        )
        for doc, (start, end) in enumerate(pairwise(corpus.doc_starts))
    ]


@given(texts)
def test_tokens_rejoin_to_the_text(text):
    text = text.replace(">", "<")  # it would quote a line
    corpus = analyze(text)
    assert corpus.text(0, len(corpus)) == " ".join(visible(text).split())


@given(texts, st.data())
def test_an_invisible_mark_changes_nothing(text, data):
    text = text.replace("\u200d", "")
    at = data.draw(st.integers(0, len(text)))
    mark = data.draw(st.sampled_from("\xad\u061c\u200b\u200e\u200f\u202a\u2060\u2069\ufeff"))
    marked = text[:at] + mark + text[at:]
    assert contents(analyze(marked))[0][1:] == contents(analyze(text))[0][1:]
    assert words_of(marked) == words_of(text)


@given(st.lists(texts, max_size=4))
def test_a_document_is_independent_of_its_batch(batch):
    assert contents(analyze(*batch)) == [contents(analyze(text))[0] for text in batch]


@given(st.lists(texts, max_size=4))
def test_the_stored_form_round_trips(batch):
    corpus = analyze(*batch)
    assert contents(stored.decode(stored.encode(corpus))) == contents(corpus)


def test_the_stored_form_holds_more_repeated_forms_than_fit_in_one_byte_or_two():
    sizes = *range(253, 260), 66_000
    corpus = analyze("Short one.", *(" ".join([f"w{n}" for n in range(s)] * 2) for s in sizes))
    assert contents(stored.decode(stored.encode(corpus))) == contents(corpus)


@settings(max_examples=200)
@given(tricky_texts | texts, st.integers(1, 3), st.booleans())
def test_a_shown_phrase_tokenizes_back_to_its_words(text, size, raw):
    documents = [f"{text} alpha", f"beta {text}"]
    corpora = map(analyze, documents)
    whole = [" ".join(corpus.phrase(slice(None))) for corpus in corpora]
    for gram in sumlens.summarize(documents, base_ngram=size, raw=raw, min_df=1).top_sumgrams:
        assert words_of(gram.ngram) == words_of(gram.display)
        assert any(f" {' '.join(words_of(gram.ngram))} " in f" {words} " for words in whole)


@pytest.mark.parametrize(
    "unit",
    ["a", "a.", "a-", "a@", "1,", "'", "l'", "!", "www.", "a\u0301", "\u0301", "東京", "ไทย"],
)
def test_a_megabyte_without_a_space(unit):
    """Quadratic work would take hours here."""
    text = unit * (1_000_000 // len(unit.encode()))
    corpus = analyze_documents([Document("d", text)])
    assert "".join(map(corpus.forms.__getitem__, corpus.form_ids.tolist())) == text


@pytest.mark.parametrize("unit", ["a.", "a-", "1,", "a_"])
def test_an_endless_word_takes_little_memory(unit):
    analyze("The models are loaded.")
    text = unit * 100_000
    tracemalloc.start()
    try:
        analyze(text)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 25 * len(text)
