"""One document in full, with the places of a search's matches in its text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated, Any

import msgspec
import numpy as np
from msgspec import Meta

from sumlens.analysis.corpus import Corpus, Phrase
from sumlens.analysis.locating import located
from sumlens.analysis.matching import Stream
from sumlens.analysis.quoting import first_words
from sumlens.analysis.tokenizer import UNSPACED, words_of
from sumlens.errors import InvalidInput, NotFound
from sumlens.model.search import texts_of
from sumlens.model.selection import Phrases, Selection
from sumlens.store.client.cluster import Json, Unsearchable
from sumlens.store.query.clauses import parse_phrase
from sumlens.store.subsets.highlights import Span, marked_in, marking
from sumlens.store.subsets.searched import SearchedSubset

_BETWEEN_WORDS = re.compile(r"[\s-]*")
_Place = Annotated[Sequence[int], Meta(min_length=2, max_length=2, description="Start and end.")]


class ReadingOptions(msgspec.Struct, kw_only=True, rename={"from_": "from"}):
    q: Annotated[str, Meta(max_length=2000, description="A search whose words to mark.")] = ""
    phrase: Annotated[Phrases, Meta(description="A phrase to mark.")] = []
    query: Annotated[dict[str, Any] | None, Meta(description="Query DSL whose words to mark.")] = (
        None
    )
    from_: Annotated[str, Meta(description="Prefer a capture of this date or later.")] = ""
    to: Annotated[str, Meta(description="Prefer a capture of this date or earlier.")] = ""
    sent_indx: Annotated[
        Annotated[int, Meta(ge=0)] | None, Meta(description="A sentence whose place to give.")
    ] = None

    def selection(self) -> Selection:
        """It says what to mark and which capture to show. It need not hold the document."""
        return Selection(
            q=self.q,
            phrase=self.phrase,
            query=self.query,
            from_=self.from_,
            to=self.to,
            captures="all",
        )


class WholeDocument(msgspec.Struct, omit_defaults=True):
    doc_id: str
    doc_details: dict[str, Any]
    first_words: str
    text: str
    matches: Sequence[_Place]
    sentence: _Place | None = None
    notes: list[str] = []


def read_document(subset: SearchedSubset, doc_id: str, sent_indx: int | None) -> WholeDocument:
    whole = subset.whole_collection()
    hit = _hit(whole, doc_id)
    ((_, text),) = whole.texts([hit])
    own = subset.layout.own
    # Someone else's analyzer counts the phrases of their index, so it marks them too.
    marked = [*subset.query.search, *([] if own else subset.query.boosts)]
    matches, notes = _highlighted(whole, doc_id, text, marked) if marked else ([], [])
    if any(len(term.words) > 1 for term in subset.search_terms):
        matches = list(_joined(matches, text))
    phrases, sentence = _phrases(subset) if own else [], None
    if phrases or sent_indx is not None:
        corpus = whole.fetch([doc_id])
        matches += _places_of(phrases, corpus, text) if phrases else []
        sentence = None if sent_indx is None else _sentence(corpus, text, sent_indx)
    details = subset.details_of(hit)
    return WholeDocument(
        doc_id, details, first_words(text), text, _merged(matches), sentence, notes
    )


def _hit(whole: SearchedSubset, doc_id: str) -> Json:
    hits = whole.hits_of([doc_id], whole.details_source)
    if not hits:
        raise NotFound(
            f"The collection {whole.layout.collection!r} has no document {doc_id[:200]!r}.",
            "Use a `doc_id` from an answer, percent-encoded.",
            "doc_id",
        )
    if hits[0]["_id"] not in (doc_id, doc_id.partition("/")[2]):  # it is now PLACE/ID
        raise InvalidInput(
            f"Several documents have the id {doc_id[:200]!r}.",
            f"Say which, as answers do: {hits[0]['_id']}.",
            "doc_id",
        )
    return hits[0]


def _highlighted(
    whole: SearchedSubset, doc_id: str, text: str, marked: list[Json]
) -> tuple[list[Span], list[str]]:
    highlighter, reach = whole.whole_text_highlighter()
    body = marking(whole.layout, marked, highlighter | {"number_of_fragments": 0})
    try:
        hits = whole.hits_of([doc_id], body | {"_source": False})
    except Unsearchable as refusal:
        if "highlight" not in refusal.reason:
            raise
        return [], ["No matches are marked: the index does not allow it in so long a text."]
    beyond = reach is not None and len(text) > reach
    notes = [f"Matches are marked only in the first {reach:,} characters."] if beyond else []
    return [span for hit in hits for span in marked_in(text, hit)], notes


def _phrases(subset: SearchedSubset) -> list[Phrase]:
    """The index of the text leaves Thai in one piece, so such words are found by their tokens."""
    unspaced = (each.text for each in texts_of(subset.query.sought) if UNSPACED.search(each.text))
    return [*map(parse_phrase, subset.selection.phrases), *filter(None, map(words_of, unspaced))]


def _places_of(phrases: list[Phrase], corpus: Corpus, text: str) -> list[Span]:
    spans = Stream(corpus, np.arange(len(corpus)), across_marks=True).find(phrases)
    return located(corpus, text, spans.start, spans.end)


def _sentence(corpus: Corpus, text: str, number: int) -> Span:
    starts = corpus.sentence_starts
    if number >= len(starts) - 1:
        raise InvalidInput(
            f"The document has {len(starts) - 1:,} sentences.",
            "Give a `sent_indx` from an answer. The first is 0.",
            "sent_indx",
        )
    return located(corpus, text, starts[[number]], starts[[number + 1]])[0]


def _joined(words: list[Span], text: str) -> Iterator[Span]:
    """The highlighter marks a phrase word by word. Each is drawn out to the next, to be merged."""
    for (start, end), (following, _) in zip(words, [*words[1:], (-1, -1)], strict=False):
        adjacent = following >= end and _BETWEEN_WORDS.fullmatch(text, end, following)
        yield start, following + 1 if adjacent else end


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start < merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged
