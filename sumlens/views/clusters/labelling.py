"""Name each group by a phrase that most of it has, and reshape the groups that have none."""

from math import sqrt
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from sumlens.analysis.arrays import Floats, Ints, Mask, ranges, sums_by
from sumlens.views.clusters.grouping import groups_in
from sumlens.views.clusters.phrases import Phrases

# The documents that must have a label, times its `form`, as a multiple of the root of their
# total. Of 100 snippets, two may share a name or a phrase, but a plain word takes three.
_SUPPORT, _MOST_SUPPORT = 0.13, 5
_NEARLY_MOST = 0.3  # of a group: a label that so many have keeps it, less its outliers
_LIFT = 3  # how many times commoner a phrase is in its group than outside it
_OWN = 0.2  # the least share of a label's documents that are in its group
_WEAK = 0.1  # a merit; the parts of a large group with so poor a label have better ones
_LARGE = 45
_TRIM_COST = 5  # the power of the share of a group that a label keeps
_TRIED = 30  # phrases for each group; further down, they tell little
_MORE_PHRASES = 4


class Labelled(NamedTuple):
    docs: Ints
    label: int
    phrases: list[int]


class _Telling(NamedTuple):
    """The phrases that mark a group."""

    phrases: Ints
    coverage: Floats  # the share of the group that has each
    own: Floats  # the share of each one's documents that are in the group
    form: Floats


class Labelling:
    def __init__(self, phrases: Phrases, rows: csr_array, originals: Mask) -> None:
        self._phrases, self._rows, self._originals = phrases, rows, originals
        self._support = min(_SUPPORT * sqrt(len(originals)), _MOST_SUPPORT)
        self._named: list[Labelled] = []

    def found(self) -> list[Labelled]:
        """The largest group first: it joins an earlier one, gets a label, or is divided again."""
        waiting = groups_in(self._rows, self._originals)
        while waiting:
            waiting.sort(key=len)
            docs = waiting.pop()
            if self._joins_another(docs):
                continue
            label = self._label(docs, _WEAK * (len(docs) >= _LARGE))
            if label is None:
                parts = self._divided(docs)
                if all(len(part) < len(docs) for part in parts):
                    waiting += parts
            else:
                docs, rest = self._trimmed(docs, label)
                self._named.append(Labelled(docs, label, []))
                waiting += self._divided(rest)
        return self._finished()

    def given(self, count: int) -> list[Labelled]:
        """The groups stay as they are, each with the best label that it has."""
        for docs in sorted(groups_in(self._rows, self._originals, count), key=len)[::-1][:count]:
            telling = self._telling(docs, lift=1)
            merit = _label_merit(telling) + (telling.coverage > 0.5) * (telling.own >= _OWN)
            if (label := self._first_new(telling.phrases, merit)) is not None:
                self._named.append(Labelled(docs, label, []))
        return self._finished()

    def _joins_another(self, docs: Ints) -> bool:
        """A group that mostly has another's label is part of it."""
        best, host = 0.5, None
        for place, named in enumerate(self._named):
            share = np.count_nonzero(self._phrases.documents(named.label)[docs]) / len(docs)
            if share > best:
                best, host = share, place
        if host is not None:
            named = self._named[host]
            self._named[host] = named._replace(docs=np.append(named.docs, docs))
        return host is not None

    def _divided(self, docs: Ints) -> list[Ints]:
        if len(docs) < max(self._support, 2):
            return []
        if len(docs) <= 3:  # too few to hold two groups
            return [docs]
        return [docs[part] for part in groups_in(self._rows[docs], self._originals[docs])]

    def _telling(self, docs: Ints, lift: float = _LIFT) -> _Telling:
        inside = _summed(self._phrases.held, docs)
        phrases = np.flatnonzero(inside > 1)
        inside, holders = inside[phrases], self._phrases.holders[phrases]
        coverage = inside / len(docs)
        outside = (holders - inside) / max(len(self._originals) - len(docs), 1)
        form = self._phrases.form[phrases] * (coverage >= lift * outside)
        return _Telling(phrases, coverage, inside / holders, form)

    def _label(self, docs: Ints, least: float) -> int | None:
        telling = self._telling(docs)
        merit = _label_merit(telling)
        fit = (telling.coverage > _NEARLY_MOST) & (telling.own >= _OWN) & (merit >= least)
        fit &= telling.coverage * len(docs) * telling.form >= self._support
        return self._first_new(telling.phrases, merit * fit)

    def _first_new(self, phrases: Ints, merit: Floats) -> int | None:
        """The best that is no twin of a label: "Verdi" is one of "Giuseppe Verdi"."""
        taken = [self._phrases.stems(named.label) for named in self._named]
        for phrase in _best(phrases, merit):
            stems = self._phrases.stems(phrase)
            if not any(stems <= other or other <= stems for other in taken):
                return phrase
        return None

    def _trimmed(self, docs: Ints, label: int) -> tuple[Ints, Ints]:
        """The most that can stay with the label in the majority, and the others."""
        has = self._phrases.documents(label)
        holders = docs[has[docs]]
        if 2 * len(holders) > len(docs):
            return docs, docs[:0]
        others = self._by_likeness(docs[~has[docs]], holders)
        staying = len(holders) - 1
        return np.append(holders, others[:staying]), np.sort(others[staying:])

    def _by_likeness(self, docs: Ints, models: Ints) -> Ints:
        likeness = (self._rows @ _summed(self._rows, models))[docs]
        return docs[np.argsort(-likeness, kind="stable")]

    def _finished(self) -> list[Labelled]:
        """The largest first, and in each the most typical documents first."""
        return [
            Labelled(self._by_likeness(docs, docs), label, self._more_phrases(docs, label))
            for docs, label, _ in sorted(self._named, key=lambda named: -len(named.docs))
        ]

    def _more_phrases(self, docs: Ints, label: int) -> list[int]:
        """Each is mostly new words."""
        phrases, coverage, own, form = self._telling(docs)
        shown, more = self._phrases.stems(label), list[int]()
        for phrase in _best(phrases, coverage * own * form**2):
            stems = self._phrases.stems(phrase)
            if 2 * len(stems & shown) < len(stems):
                more.append(phrase)
                shown |= stems
            if len(more) == _MORE_PHRASES:
                break
        return more


def _label_merit(telling: _Telling) -> Floats:
    """Up to 1. A label that half or fewer have costs its group documents."""
    kept = np.minimum(2 * telling.coverage, 1)
    merit: Floats = telling.coverage * telling.own * telling.form * kept**_TRIM_COST
    return merit


def _best(phrases: Ints, merit: Floats) -> list[int]:
    order = np.argsort(-merit, kind="stable")[: min(np.count_nonzero(merit), _TRIED)]
    best: list[int] = phrases[order].tolist()
    return best


def _summed(matrix: csr_array, rows: Ints) -> Floats:
    """`matrix[rows].sum(axis=0)`, which takes ten times as long for a few rows."""
    starts = matrix.indptr[rows]
    cells = ranges(starts, matrix.indptr[rows + 1] - starts)
    return sums_by(matrix.indices[cells], matrix.data[cells], matrix.shape[1])
