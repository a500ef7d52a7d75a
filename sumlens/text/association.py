"""Count the bigrams and trigrams of a corpus, and score how strongly their words belong together.

A trigram is scored as a pair, its first word with the other two or its last with the other two,
whichever is weaker. So every measure of bigrams applies, and keeps its range.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import Literal, NamedTuple

import numpy as np

from sumlens.analysis.arrays import (
    Floats,
    Hashes,
    Ints,
    Mask,
    after,
    before,
    gaps,
    group_hashes,
    mix,
    owners,
    run_sums,
)
from sumlens.analysis.corpus import Corpus
from sumlens.analysis.matching import Spans

Measure = Literal[
    "npmi", "pmi", "t", "chi_squared", "likelihood_ratio", "dice", "jaccard", "frequency"
]
_NLTK_NAMES = {"t": "student_t", "chi_squared": "chi_sq", "frequency": "raw_freq"}
_MOST_CONNECTORS = 2  # "secretary of the treasury"


class Ngrams(NamedTuple):
    """The n-grams of one size that are frequent enough."""

    spans: Spans  # every occurrence, owned by its n-gram
    occurrences: Ints  # by n-gram, like the scores; of the counted tokens only
    scores: Floats

    def plus(self, other: "Ngrams") -> "Ngrams":
        own, others = self.spans, other.spans
        spans = Spans(
            np.append(own.owner, others.owner + own.owner_count),
            np.append(own.start, others.start),
            np.append(own.end, others.end),
            own.owner_count + others.owner_count,
        )
        occurrences = np.append(self.occurrences, other.occurrences)
        return Ngrams(spans, occurrences, np.append(self.scores, other.scores))


class _Groups(NamedTuple):
    spans: Spans
    places: Ints  # by span: where it starts
    examples: Ints  # by n-gram: one of those places
    counts: Ints


class Associations:
    """N-grams of content words, between which only connectors may stand.

    All occurrences are found, but only the `counted` tokens add to a count. A *place* is an index
    into the content tokens.
    """

    def __init__(
        self,
        corpus: Corpus,
        content: Mask,
        connector: Mask,
        counted: Mask,
        least: int,
        measure: Measure,
    ) -> None:
        self._least = least
        total = int(np.count_nonzero(corpus.is_word & counted))
        self._score = partial(_scorer(measure), total=total)
        self._tokens = np.flatnonzero(content)
        self._counted = counted.take(self._tokens)
        word_ids = corpus.word_ids.take(self._tokens)
        word_counts = np.bincount(word_ids.compress(self._counted), minlength=len(corpus.words))
        self._singles = singles = word_counts.take(word_ids)  # by place: its word's count
        self._pairs = pairs = self._frequent(*self._neighbours(corpus, connector), size=2)
        scores = self._score(pairs.counts, singles[pairs.examples], singles[pairs.examples + 1])
        self.bigrams = Ngrams(pairs.spans, pairs.counts, scores)

    def trigrams(self) -> Ngrams:
        pairs, singles = self._pairs, self._singles
        pair_at = np.full(len(self._tokens) + 1, -1)
        pair_at[pairs.places] = pairs.spans.owner
        places = np.flatnonzero((pair_at[:-1] >= 0) & (pair_at[1:] >= 0))
        keys = mix((pair_at[places] + 1).view(np.uint64), pair_at[places + 1].view(np.uint64))
        spans, _, at, counts = self._frequent(places, keys, size=3)
        scores = np.minimum(
            self._score(counts, singles[at], pairs.counts[pair_at[at + 1]]),
            self._score(counts, pairs.counts[pair_at[at]], singles[at + 2]),
        )
        return Ngrams(spans, counts, scores)

    def _neighbours(self, corpus: Corpus, connector: Mask) -> tuple[Ints, Hashes]:
        """The places where a pair of frequent words starts, and a hash of each pair's tokens."""
        tokens, frequent = self._tokens, self._singles >= self._least
        steps, runs = gaps(tokens), corpus.run_of.take(tokens)
        bridged = after(connector).take(tokens[:-1]) & before(connector).take(tokens[1:])
        near = (steps == 1) | (bridged & (steps <= _MOST_CONNECTORS + 1))
        places = np.flatnonzero(frequent[:-1] & frequent[1:] & near & (runs[:-1] == runs[1:]))
        start, steps, hashes = tokens.take(places), steps.take(places), corpus.token_hashes
        keys = mix(hashes.take(start), hashes.take(start + steps))
        apart = np.flatnonzero(steps > 1)
        start, steps = start.take(apart), steps.take(apart)
        inner = mix(hashes.take(start + 1), hashes.take(start + steps - 1)) + steps.view(np.uint64)
        keys[apart] = mix(keys.take(apart), inner)
        return places, keys

    def _frequent(self, places: Ints, keys: Hashes, size: int) -> _Groups:
        order, heads = group_hashes(keys)
        places = places.take(order)
        bounds = np.append(np.flatnonzero(heads), len(heads))
        whole = self._counted.take(places) & self._counted.take(places + size - 1)
        counts, sizes = run_sums(whole, bounds), np.diff(bounds)
        kept = counts >= self._least
        examples, places = places[bounds[:-1][kept]], places.compress(kept.repeat(sizes))
        owner = owners(sizes[kept])
        start, end = self._tokens[places], self._tokens[places + size - 1] + 1
        return _Groups(Spans(owner, start, end, len(examples)), places, examples, counts[kept])


def usual_connectors(corpus: Corpus) -> Mask:
    return corpus.listed(lambda lexicon: lexicon.connectors) & ~corpus.is_content


def npmi(together: Ints, left: Ints, right: Ints, total: int) -> Floats:
    joint = np.log(together / total)
    scores: Floats = (joint - np.log(left / total) - np.log(right / total)) / -joint
    return np.clip(scores, -1, 1)


def _scorer(measure: Measure) -> Callable[..., Floats]:
    if measure == "npmi":
        return npmi
    from nltk.metrics import BigramAssocMeasures  # slow to import, and only needed here

    function = getattr(BigramAssocMeasures, _NLTK_NAMES.get(measure, measure))

    @cache  # rare n-grams are many, but their counts are much alike
    def one(together: int, left: int, right: int, total: int) -> float:
        # In "ha ha ha" a word is counted on both sides, which would leave a cell below zero.
        total = max(total, left + right - together + 1)
        return float(function(together, (left, right), total))

    def scores(together: Ints, left: Ints, right: Ints, total: int) -> Floats:
        rows = zip(together.tolist(), left.tolist(), right.tolist(), strict=True)
        return np.array([one(*row, total) for row in rows], np.float64)

    return scores
