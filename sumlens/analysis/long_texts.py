"""Work on a very long text a piece at a time, so that memory does not follow its length."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import regex

from sumlens.analysis.arrays import Ints, distinct, gaps, run_heads
from sumlens.analysis.corpus import Corpus, Phrase
from sumlens.analysis.matching import Stream

PIECE_CHARACTERS = 500_000  # a long novel has three or four
_SEARCHED_TOKENS = 500_000  # more than a batch of ordinary documents has
_STRETCH = 2000  # tokens read together, so that most sentences keep their neighbours
# Where to cut, the most harmless first. Each is sought backwards.
_BREAKS = [
    regex.compile(pattern, regex.REVERSE)
    for pattern in (r"\n\r?\n", r"\n", r"\p{Ll}{5}[.!?] (?=\p{Lu})|[。！？]", r"\s")
]


def cut_text(text: str) -> Iterator[str]:
    """Each piece starts a paragraph, even in a text that has none."""
    start = 0
    while (end := start + PIECE_CHARACTERS) < len(text):
        found = (each.search(text, end - PIECE_CHARACTERS // 2, end) for each in _BREAKS)
        end = next((match.end() for match in found if match), end)
        yield text[start:end]
        start = end
    yield text[start:]


class Found(NamedTuple):
    """Each pair of a phrase and a document that has it, and how often each phrase occurs."""

    phrases: Ints
    docs: Ints
    occurrences: Ints

    @property
    def holders(self) -> Ints:
        return np.bincount(self.phrases, minlength=len(self.occurrences))


def find_in_pieces(
    corpus: Corpus, words: Callable[[Corpus], Stream], phrases: Sequence[Phrase]
) -> Found:
    pairs, occurrences = [np.zeros(0, np.int64)], np.zeros(len(phrases), np.int64)
    for piece in _cut_corpus(corpus) if phrases else ():
        spans = words(piece).find(phrases)
        own = spans.owner << 32 | np.searchsorted(piece.doc_starts, spans.start, "right") - 1
        pairs.append(own[run_heads(own)])
        occurrences += spans.counts()
    held = distinct(np.concatenate(pairs))
    return Found(held >> 32, held & 0xFFFFFFFF, occurrences)


def _cut_corpus(corpus: Corpus) -> Iterator[Corpus]:
    """Runs of whole sentences. Each has all the documents, which are empty outside it."""
    cuts = []
    if len(corpus) > _SEARCHED_TOKENS:
        starts = corpus.sentence_starts[:-1]
        cuts = starts[run_heads(starts // _SEARCHED_TOKENS)][1:].tolist()
    for start, end in pairwise([0, *cuts, len(corpus)]):
        piece = corpus.uncached()
        piece.doc_starts = (corpus.doc_starts - start).clip(0, end - start)
        piece.form_ids, piece.tags = corpus.form_ids[start:end], corpus.tags[start:end]
        piece.flags = corpus.flags[start:end]
        yield piece


def abridged(corpus: Corpus, tokens: int) -> Corpus:
    """About so many of its tokens: the opening, and stretches spread evenly over the rest."""
    whole = corpus.uncached()
    starts = whole.sentence_starts
    chosen = starts[:-1] // _STRETCH % -(len(whole) // -tokens) == 0
    lengths = gaps(starts) * chosen
    return whole.excerpt(chosen & (lengths.cumsum() - lengths < tokens))
