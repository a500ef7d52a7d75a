"""The ways to choose sentences. Each returns places among the pool's candidates."""

from collections.abc import Iterable

import numpy as np

from sumlens.analysis.arrays import Floats
from sumlens.text.kmeans import cluster, unit_rows
from sumlens.text.pagerank import pagerank
from sumlens.views.digest.pool import Pool

_ALIKE = 0.6  # the cosine from which a sentence repeats another
_TERMS = 600
_SHARPNESS = 1.2  # above 1, a term that all share outweighs two that half do
_SPENT = 0.9  # of a term's weight, by each sentence that covers it
_LEAD_BONUS = 0.3
_THRIFT = 0.7  # how much a partial digest is judged by its value for each word
_BEAM = 12
_BEAM_BUDGET = 400  # a longer digest gains nothing from looking ahead
_LINKED = 0.1


def coverage(pool: Pool) -> list[int]:
    """Cover the words and bigrams that most documents share (Gillick and Favre, 2009).

    A beam of greedy choices stands in for their integer program.
    """
    words, word_weights = pool.matrix(pool.words, pool.word_support, _TERMS)
    pairs, pair_weights = pool.matrix(pool.bigrams, pool.support(pool.bigrams), _TERMS)
    holds = np.hstack([words, pairs])
    weights = np.append(word_weights, pair_weights) ** _SHARPNESS
    lengths = pool.lengths[pool.candidates]
    worth = np.sqrt(pool.lean[pool.candidates]) * (
        1 + _LEAD_BONUS / (1 + pool.corpus.source_sentences[pool.candidates])
    )
    repeats = pool.vectors @ pool.vectors.T >= _ALIKE
    np.fill_diagonal(repeats, True)
    width = _BEAM if pool.budget <= _BEAM_BUDGET else 1

    chosen: list[tuple[int, ...]] = [()]
    uncovered, barred = weights[None, :], np.zeros((1, len(lengths)), bool)
    values, used = np.zeros(1), np.zeros(1, np.int64)
    best: tuple[float, tuple[int, ...]] = (-1, ())
    while True:
        totals = values[:, None] + (uncovered @ holds.T).round(4) * worth + 1e-6
        spent = used[:, None] + lengths
        totals[barred | (spent > pool.budget)] = -1
        parent, added = np.unravel_index(totals.argmax(), totals.shape)
        if totals[parent, added] < 0:
            return list(best[1])
        best = max(best, (totals[parent, added], (*chosen[parent], int(added))))
        promise = np.where(totals < 0, -1, totals / spent**_THRIFT).ravel()
        leaders = np.argsort(-promise, kind="stable")[: 3 * width]
        steps: dict[tuple[int, ...], tuple[int, int]] = {}
        for leader in leaders[promise[leaders] >= 0].tolist():
            old, new = divmod(leader, len(lengths))
            steps.setdefault(tuple(sorted((*chosen[old], new))), (old, new))
        chosen = list(steps)[:width]
        old, new = np.array([steps[each] for each in chosen]).T
        uncovered, barred = uncovered[old] * (1 - holds[new] * _SPENT), barred[old] | repeats[new]
        values, used = totals[old, new], spent[old, new]


def frequency(pool: Pool) -> list[int]:
    """SumBasic (Nenkova and Vanderwende, 2005): a used word's probability is squared."""
    counts = pool.words.per_term(np.ones(pool.total))
    holds, chances = pool.matrix(pool.words, counts / max(counts.sum(), 1), 4 * _TERMS)
    sizes = np.maximum(holds.sum(axis=1), 1)
    filling = _Filling(pool)
    while filling.open.any():
        scores = holds @ chances / sizes * pool.lean[pool.candidates]
        filling.take(best := int(np.where(filling.open, scores, -1).argmax()))
        chances = np.where(holds[best] > 0, chances**2, chances)
    return filling.taken


def by_cluster(pool: Pool) -> list[int]:
    """The most central sentence of each theme, the largest theme first."""
    vectors = pool.vectors
    fitting = pool.budget / pool.lengths[pool.candidates].mean()
    count = int(min(np.ceil(fitting) + 1, len(vectors), 50))
    members = cluster(vectors, count, seed=0, tries=2)
    centres = unit_rows(np.eye(count, dtype=vectors.dtype)[members].T @ vectors)
    lean = pool.lean[pool.candidates]
    centrality = (vectors * centres[members]).sum(axis=1) * lean
    order = np.lexsort((-centrality, members))
    turn = np.empty(len(order), np.int64)  # its place in its own theme
    turn[order] = np.arange(len(order)) - np.searchsorted(members[order], members[order])
    return fill(pool, np.lexsort((-np.bincount(members, lean)[members], turn)).tolist())


def graph(pool: Pool) -> list[int]:
    """Continuous LexRank (Erkan and Radev, 2004)."""
    similarity = pool.vectors @ pool.vectors.T
    one, other = np.nonzero(np.triu(similarity >= _LINKED, 1))
    lean = pool.lean[pool.candidates]
    return by_score(pool, pagerank(one, other, similarity[one, other], lean) * lean)


def by_score(pool: Pool, scores: Floats) -> list[int]:
    return fill(pool, np.argsort(-scores, kind="stable").tolist())


def fill(pool: Pool, ranked: Iterable[int]) -> list[int]:
    filling = _Filling(pool)
    for place in ranked:
        if filling.open[place]:
            filling.take(place)
    return filling.taken


class _Filling:
    """A digest so far, and the candidates that still fit it and do not repeat it."""

    def __init__(self, pool: Pool) -> None:
        self._vectors, self._lengths = pool.vectors, pool.lengths[pool.candidates]
        self._room = pool.budget
        self.taken: list[int] = []
        self.open = np.ones(len(self._lengths), bool)

    def take(self, place: int) -> None:
        self.taken.append(place)
        self._room -= self._lengths[place]
        self.open &= (self._lengths <= self._room) & (self._vectors @ self._vectors[place] < _ALIKE)
        self.open[place] = False
