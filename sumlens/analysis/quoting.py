"""A sentence as it is shown, with the places of phrases in it."""

from itertools import accumulate
from typing import NamedTuple

import numpy as np

from sumlens.analysis.arrays import Ints, offsets
from sumlens.analysis.corpus import Corpus
from sumlens.analysis.matching import Spans

_LONGEST = 5000  # characters; text without punctuation is one sentence, however long
_LEAD_IN = 500
_FIRST_WORDS, _FIRST_CHARACTERS = 12, 80  # about as long as a title
_OPENING_TOKENS = 100  # enough for those


class Quote(NamedTuple):
    text: str
    matches: list[tuple[int, int]]  # start and end, in Unicode code points


def quote(corpus: Corpus, spans: Spans, sentence: int, starts: Ints | None = None) -> Quote:
    """Of an overlong sentence, only the part around its first span.

    `starts` gives each sentence's first token to show, if that is not always its very first.
    """
    first, stop = corpus.sentence_starts[sentence : sentence + 2].tolist()
    if starts is not None:
        first = int(starts[sentence])
    inside = ((spans.start >= first) & (spans.start < stop)).nonzero()[0]
    places = sorted(zip(spans.start[inside].tolist(), spans.end[inside].tolist(), strict=True))
    if (
        stop - first <= _LONGEST
        and len((whole := _marked(corpus, first, stop, places)).text) <= _LONGEST
    ):
        return whole
    anchor = places[0][0] if places else first + int(corpus.is_word[first:stop].argmax())
    first, stop = _around(corpus, anchor, first, stop)
    return _marked(corpus, first, stop, [(start, end) for start, end in places if end <= stop])


def first_words(text: str) -> str:
    """To name a document that has no title."""
    words = " ".join(text.split(maxsplit=_FIRST_WORDS)[:_FIRST_WORDS])
    if len(words) <= _FIRST_CHARACTERS:
        return words
    return words[: _FIRST_CHARACTERS + 1].rpartition(" ")[0] or words[:_FIRST_CHARACTERS]


def first_words_in(corpus: Corpus, doc: int) -> str:
    first, stop = corpus.doc_starts[doc : doc + 2].tolist()
    return first_words(corpus.text(first, min(stop, first + _OPENING_TOKENS)))


def _around(corpus: Corpus, anchor: int, first: int, stop: int) -> tuple[int, int]:
    first, stop = max(first, anchor - _LEAD_IN), min(stop, anchor + _LONGEST)
    places = offsets(corpus.token_lengths[first:stop] + 1)
    low = int(np.searchsorted(places, places[anchor - first] - _LEAD_IN))
    high = int(np.searchsorted(places, places[low] + _LONGEST, "right")) - 1
    return first + low, max(first + high, anchor + 1)


def _marked(corpus: Corpus, first: int, stop: int, places: list[tuple[int, int]]) -> Quote:
    """These tokens, with ranges of them that are in order. Overlapping ones are joined."""
    pieces = corpus.pieces(first, stop)
    pieces[0] = pieces[0].lstrip()
    ends = list(accumulate(map(len, pieces)))
    found: list[tuple[int, int]] = []
    for opening, closing in places:
        start = ends[opening - first] - len(pieces[opening - first].removeprefix(" "))
        end = ends[closing - first - 1]
        if found and start < found[-1][1]:
            found[-1] = found[-1][0], max(end, found[-1][1])
        else:
            found.append((start, end))
    return Quote("".join(pieces), found)
