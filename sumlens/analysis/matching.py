"""Find phrases and n-grams in a corpus, exactly."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise, starmap
from typing import NamedTuple

import numpy as np

from sumlens.analysis.arrays import (
    Floats,
    Hashes,
    Ints,
    Mask,
    distinct,
    gaps,
    mix,
    offsets,
    owners,
    ranges,
    run_heads,
)
from sumlens.analysis.corpus import Corpus, Phrase
from sumlens.analysis.lexicon import Lexicon, lexicon, read_as
from sumlens.limits import check_time

_TRIED_AT_ONCE = 500_000  # places


class Spans(NamedTuple):
    """Token ranges, each owned by one of `owner_count` phrases; ordered by owner, then place."""

    owner: Ints
    start: Ints
    end: Ints
    owner_count: int

    def where(self, keep: Mask) -> "Spans":
        kept = keep.nonzero()[0]
        owner, start, end, count = self
        return Spans(owner.take(kept), start.take(kept), end.take(kept), count)

    def by_owner(self) -> Iterator["Spans"]:
        for first, stop in pairwise(offsets(self.counts()).tolist()):
            own = slice(first, stop)
            yield Spans(self.owner[own], self.start[own], self.end[own], self.owner_count)

    def of_owners(self, chosen: Ints) -> "Spans":
        """Those of some owners, who are numbered anew in the order given."""
        sizes = self.counts()
        places = ranges(offsets(sizes)[chosen], sizes[chosen])
        return Spans(owners(sizes[chosen]), self.start[places], self.end[places], len(chosen))

    def covered(self, token_count: int) -> Mask:
        """By token: it lies in one of them."""
        inside = np.zeros(token_count, bool)
        inside[ranges(self.start, self.end - self.start)] = True
        return inside

    def counts(self) -> Ints:
        return np.bincount(self.owner, minlength=self.owner_count)

    def count_where(self, holds: Mask) -> Ints:
        return np.bincount(self.owner.compress(holds), minlength=self.owner_count)

    def votes(self, voters: Ints) -> Ints:
        """How many distinct voters each owner has. `voters` is by token and never falls."""
        return self.count_where(run_heads(self.owner, voters.take(self.start)))

    def share(self, holds: Mask) -> Floats:
        """For each owner, the share of its spans for which something holds."""
        return self.count_where(holds) / np.maximum(self.counts(), 1)


@dataclass(eq=False)
class Stream:
    """Some of a corpus's words in order. A match skips the others, but never punctuation."""

    corpus: Corpus
    tokens: Ints
    across_marks: bool = False  # if it holds punctuation too, as the word ""

    @classmethod
    def of(cls, corpus: Corpus, keep: Mask) -> "Stream":
        return cls(corpus, np.flatnonzero(keep))

    @cached_property
    def word_ids(self) -> Ints:
        return self.corpus.word_ids.take(self.tokens)

    @cached_property
    def runs(self) -> Ints:
        corpus = self.corpus
        return (corpus.sentence_of if self.across_marks else corpus.run_of).take(self.tokens)

    @cached_property
    def word_counts(self) -> Ints:
        return np.bincount(self.word_ids, minlength=len(self.corpus.words) + 1)

    def ngram_starts(self, size: int) -> Ints:
        """The places in this stream at which an n-gram starts."""
        last = max(len(self.tokens) - size + 1, 0)
        return np.flatnonzero(self.runs[:last] == self.runs[size - 1 :])

    def ngram_hashes(self, starts: Ints, size: int) -> Hashes:
        words = self.corpus.word_hashes.take(self.word_ids)
        hashes = words.take(starts)
        for step in range(1, size):
            hashes = mix(hashes, words[step:].take(starts))
        return hashes

    def ngrams(self, starts: Ints, size: int) -> list[Phrase]:
        columns = (self.corpus.phrase(self.tokens.take(starts + step)) for step in range(size))
        return list(zip(*columns, strict=True))

    def find(self, phrases: Sequence[Phrase]) -> Spans:
        """Every occurrence of each phrase."""
        lengths = np.fromiter(map(len, phrases), np.int64, len(phrases))
        wanted = np.zeros((len(phrases), lengths.max(initial=1)), np.int64)
        in_phrase = np.arange(wanted.shape[1]) < lengths[:, None]
        unknown = len(self.corpus.words)
        index = self.corpus.word_index
        wanted[in_phrase] = [index.get(word, unknown) for words in phrases for word in words]

        # Look only around each phrase's rarest word.
        pivots = np.where(in_phrase, self.word_counts[wanted], len(self.tokens) + 1).argmin(axis=1)
        pivot_words = wanted[np.arange(len(phrases)), pivots]
        is_pivot = np.zeros(len(self.word_counts), bool)
        is_pivot[pivot_words] = True
        places = np.flatnonzero(is_pivot.take(self.word_ids))
        by_word = np.sort(self.word_ids.take(places) << 32 | places)
        sizes = self.word_counts[pivot_words]
        begins = np.searchsorted(by_word, pivot_words << 32)

        def matches(low: int, high: int) -> tuple[Ints, Ints]:
            check_time()
            owner = low + owners(sizes[low:high])
            found = by_word[ranges(begins[low:high], sizes[low:high])]
            first = (found & 0xFFFFFFFF) - pivots[owner]
            keep = (first >= 0) & (first + lengths[owner] <= len(self.tokens))
            for step in range(wanted.shape[1]):
                owner, first = owner.compress(keep), first.compress(keep)
                here = self.word_ids.take(first + step, mode="clip")
                keep = (here == wanted[:, step].take(owner)) | (lengths.take(owner) <= step)
            keep &= self.runs[first] == self.runs[first + lengths[owner] - 1]
            return owner[keep], first[keep]

        # In a text of few distinct words, even the rarest has very many places.
        cuts = np.flatnonzero(gaps(sizes.cumsum() // _TRIED_AT_ONCE)) + 1
        parts = starmap(matches, pairwise([0, *cuts.tolist(), len(phrases)]))
        owner, first = map(np.concatenate, zip(*parts, strict=True))
        last = first + lengths[owner] - 1
        return Spans(owner, self.tokens[first], self.tokens[last] + 1, len(phrases))


class RecallingStream(Stream):
    """For steps that ask for the same phrases again. Each is looked for once."""

    @cached_property
    def _found(self) -> dict[Phrase, Ints]:
        """A row for each use: its start and end."""
        return {}

    def find(self, phrases: Sequence[Phrase]) -> Spans:
        if new := [phrase for phrase in phrases if phrase not in self._found]:
            spans = super().find(new)
            uses = np.column_stack([spans.start, spans.end])
            places = starmap(slice, pairwise(offsets(spans.counts()).tolist()))
            self._found.update(zip(new, map(uses.__getitem__, places), strict=True))
            if len(new) == len(phrases):
                return spans
        found = list(map(self._found.__getitem__, phrases))
        start, end = np.concatenate([np.zeros((0, 2), np.int64), *found]).T.copy()
        return Spans(owners(np.fromiter(map(len, found), np.int64)), start, end, len(found))


def all_words(corpus: Corpus) -> Stream:
    return Stream.of(corpus, corpus.is_word)


def content_words(corpus: Corpus) -> Stream:
    return Stream.of(corpus, corpus.is_content)


def listed_phrases(corpus: Corpus, kind: Callable[[Lexicon], frozenset[str]]) -> Mask:
    """The tokens of one class of phrases, by the lexicon of each document's language."""
    found, index = np.zeros(len(corpus), bool), corpus.word_index
    for language in set(map(read_as, corpus.languages)):
        phrases = [tuple(phrase.split()) for phrase in kind(lexicon(language))]
        if phrases := [words for words in phrases if all(map(index.get, words))]:
            own = corpus.read_in(language)
            # A stream of their words alone is far shorter, but lets a match skip others.
            spans = Stream.of(corpus, own & corpus.among(chain(*phrases))).find(phrases)
            lengths = spans.end - spans.start
            unbroken = lengths == np.array(list(map(len, phrases)))[spans.owner]
            found[ranges(spans.start[unbroken], lengths[unbroken])] = True
    return found


def document_scores(words: Stream, points: Mapping[Phrase, int]) -> Ints:
    """For each document, the sum of the points of the phrases that it has."""
    spans, corpus = words.find(list(points)), words.corpus
    pairs = distinct(spans.owner << 32 | corpus.doc_of[spans.start])
    weights = np.fromiter(points.values(), np.int64)[pairs >> 32]
    return np.bincount(pairs & 0xFFFFFFFF, weights, len(corpus.doc_ids)).astype(np.int64)


def in_order(part: Phrase, whole: Phrase) -> bool:
    """Whether the whole has the part's words in order, adjacent or not."""
    remaining = iter(whole)
    return all(word in remaining for word in part)
