"""A sentence as it is shown, with the places of phrases in it."""

from typing import NamedTuple

import numpy as np

from sumlens.analysis.arrays import Ints, offsets
from sumlens.analysis.corpus import Corpus, Flag
from sumlens.analysis.matching import Spans

_LONGEST = 5000  # characters; text without punctuation is one sentence, however long
_LEAD_IN = 500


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
    inside = spans.where((spans.start >= first) & (spans.start < stop))
    if stop - first > _LONGEST or len(text := corpus.text(first, stop)) > _LONGEST:
        first_word = first + corpus.is_word[first:stop].argmax()
        anchor = int(inside.start.min() if len(inside.start) else first_word)
        first, stop = _around(corpus, anchor, first, stop)
        text, inside = corpus.text(first, stop), inside.where(inside.end <= stop)
    return Quote(text, _character_offsets(corpus, inside, first, stop))


def _around(corpus: Corpus, anchor: int, first: int, stop: int) -> tuple[int, int]:
    first, stop = max(first, anchor - _LEAD_IN), min(stop, anchor + _LONGEST)
    places = offsets(corpus.token_lengths[first:stop] + 1)
    low = int(np.searchsorted(places, places[anchor - first] - _LEAD_IN))
    high = int(np.searchsorted(places, places[low] + _LONGEST, "right")) - 1
    return first + low, max(first + high, anchor + 1)


def _character_offsets(
    corpus: Corpus, spans: Spans, first: int, stop: int
) -> list[tuple[int, int]]:
    """Where the spans lie in the text of these tokens, in order. Overlapping ones are joined."""
    sizes = np.array([len(corpus.forms[form]) for form in corpus.form_ids[first:stop].tolist()])
    spaces = corpus.flags[first:stop] & Flag.SPACE
    token_ends = np.cumsum(sizes + spaces) - int(spaces[0])
    starts = (token_ends - sizes)[spans.start - first].tolist()
    ends = token_ends[spans.end - first - 1].tolist()
    found: list[tuple[int, int]] = []
    for start, end in sorted(zip(starts, ends, strict=True)):
        if found and start < found[-1][1]:
            found[-1] = found[-1][0], max(end, found[-1][1])
        else:
            found.append((start, end))
    return found
