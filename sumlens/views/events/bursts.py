"""Find the runs of periods in which a share rose: a scan statistic.

After Kulldorff (1997), "A spatial scan statistic", with the Bernoulli model and in one dimension.
Chance is judged by a bound on the likelihood ratio and not by simulation, and a run must also
stand out from the time around it.
"""

from collections.abc import Callable, Iterator
from itertools import chain, pairwise
from math import ceil
from typing import NamedTuple

import numpy as np

from sumlens.analysis.arrays import Floats, Ints, Mask, offsets, owners, ranges, run_heads
from sumlens.views.events.timeline import Timeline

FEWEST_DOCUMENTS = 4  # two or three on one subject happen every day
_LONGEST = 0.5  # of the timeline: what lasts longer is the usual state of things
_LEAST_RISE = 2  # times the share elsewhere: among very many documents, any ripple is significant
_ABSOLUTE = 0.5  # of the evidence for a rise in share, that the bare counts must give
_SCANNED_AT_ONCE = 20_000  # counts; each starts a dozen runs
_GROWTH = 1.4  # from one length of run that is tried to the next
# On either side of a run, the time around it has this share of all totals, and at least so many.
_AROUND, _FEWEST_AROUND = 0.1, 200
_FALSE_SHARE = 0.002  # of the bursts, that chance alone may give
_RESTLESS = 0.1  # of the series: if more have a burst, one by chance is lost among the true
_MANY_SERIES = 500  # fewer do not tell how much a collection moves
_MEDIAN_SQUARE = 0.455  # of a standard normal variable

Part = tuple[Ints, Ints]  # by run: a count, and the total that it is a part of


class Series(NamedTuple):
    """The counts above zero of several series, ordered by series, then by period."""

    owner: Ints
    period: Ints
    counts: Ints
    documents: Ints  # those that each count comes from
    totals: Ints  # by period: what the counts are a part of
    noise: Floats  # by series: how many times more it varies than independent counts would

    @classmethod
    def of(cls, rows: list[Ints], totals: Ints) -> "Series":
        table = np.array(rows)
        owner, period = table.nonzero()
        counts = table[owner, period]
        return cls(owner, period, counts, counts, totals, _dispersion(table, totals))


class Bursts(NamedTuple):
    owner: Ints
    first: Ints  # a period, like `last`
    last: Ints
    documents: Ints
    score: Floats  # by which they are ranked
    surprise: Floats  # minus the log of the chance that a flat series has so strong a burst

    def take(self, chosen: Ints | Mask) -> "Bursts":
        return Bursts._make(column[chosen] for column in self)

    def rows(self) -> Iterator[tuple[int, int, int, int, float, float]]:
        return zip(*(column.tolist() for column in self), strict=True)


def scan(series: Series, timeline: Timeline, fewest: int, rounds: int) -> Bursts:
    """Up to `rounds` bursts of each series, apart from each other, of `fewest` documents or more.

    A burst lies where the series stands out most from the collection's volume. It counts as far
    as it also stands out from its own totals.
    """
    runs, volume = _Runs(series), _volume(series, timeline)

    def sharpness(start: Ints, end: Ints) -> Floats:
        strength = runs.strength(start, end, volume) * (runs.documents(start, end) >= fewest)
        lasting = timeline.length(series.period[start], series.period[end]) / timeline.brief
        sharp: Floats = strength / np.sqrt(1 + lasting)
        return sharp

    start, end = runs.sharpest(sharpness, fewest, rounds)
    owner, first, last = series.owner[start], series.period[start], series.period[end]
    local, overall = runs.local_strength(start, end), runs.strength(start, end, series.totals)
    length = timeline.length(first, last)
    score = local if volume is series.totals else np.sqrt(local * runs.strength(start, end, volume))
    score = (
        score / (1 + length / timeline.brief) / (1 + length / timeline.era)
    )  # or eras would come first
    places = runs.sizes[owner] / np.sqrt(end - start + 1)  # where a run like it might have been
    # A share also rises where other subjects fall silent, so the count itself must rise too.
    absolute = runs.strength(start, end, np.full(len(volume), series.totals.max()))
    strength = np.minimum(np.maximum(local, overall), absolute / _ABSOLUTE)
    surprise = strength / series.noise[owner] - np.log(places)
    bursts = Bursts(owner, first, last, runs.documents(start, end), score, surprise)
    return bursts.take((score > 0) & (length <= max(_LONGEST, timeline.era)))


def least_surprise(surprise: Floats, tested: int) -> float:
    """What a burst needs, among so many series. Where all is flat, it is very high.

    The rule of Benjamini and Hochberg (1995) tells how many bursts are clear. These lower the
    bar only where much of the collection moves, since a single story lifts dozens of phrases.
    """
    needed = np.log(max(tested, 1) / _FALSE_SHARE / np.arange(1, len(surprise) + 2))
    clear = np.flatnonzero(np.sort(surprise)[::-1] >= needed[:-1]).max(initial=-1) + 1
    moving = min(clear / (tested + _MANY_SERIES), 1)
    return float(needed[0] - np.log1p(clear * (moving / _RESTLESS) ** 3))


def _volume(series: Series, timeline: Timeline) -> Ints:
    """The collection's volume, in units of which no period has fewer than of the totals."""
    whole = timeline.in_collection
    if whole.sum() == timeline.dated or series.totals is whole:
        return series.totals
    volume: Ints = np.maximum(series.totals, whole * ceil(series.totals.sum() / timeline.dated))
    return volume


def _dispersion(table: Ints, totals: Ints) -> Floats:
    """Of each row, by its ordinary periods, so that the bursts themselves do not raise it."""
    counts, totals = table.compress(totals > 0, axis=1), totals[totals > 0]
    share = np.median(counts / totals, axis=1, keepdims=True)
    squares = (counts - share * totals) ** 2 / np.maximum(share * (1 - share) * totals, 1)
    noise: Floats = np.maximum(np.median(squares, axis=1) / _MEDIAN_SQUARE, 1)
    return noise


class _Runs:
    """A *run* is given by the places of its first and last count in the series."""

    def __init__(self, series: Series) -> None:
        self._series, self.sizes = series, np.bincount(series.owner)
        self._bounds, self._counts_before = offsets(self.sizes), offsets(series.counts)
        self._documents_before = offsets(series.documents)
        self._sums = np.diff(self._counts_before[self._bounds])

    def documents(self, start: Ints, end: Ints) -> Ints:
        return self._documents_before[end + 1] - self._documents_before[start]

    def strength(self, start: Ints, end: Ints, totals: Ints) -> Floats:
        """Against all other periods."""
        whole = self._sums[self._series.owner[start]], np.full(len(start), totals.sum())
        return _strength(self._part(start, end, totals), whole)

    def local_strength(self, start: Ints, end: Ints) -> Floats:
        """Against the time around it. A habit that grows over the years is no event."""
        owner, period, _, _, totals, _ = self._series
        before, inside = offsets(totals), self._part(start, end, totals)
        reach = np.maximum(2 * inside[1], max(_AROUND * before[-1], _FEWEST_AROUND))
        first = np.searchsorted(before[1:], before[period[start]] - reach, "right")
        stop = np.searchsorted(before[:-1], before[period[end] + 1] + reach)
        low, high = np.searchsorted(owner << 32 | period, owner[start] << 32 | [first, stop])
        around = self._counts_before[high] - self._counts_before[low], before[stop] - before[first]
        return _strength(inside, around)

    def _part(self, start: Ints, end: Ints, totals: Ints) -> Part:
        period, before = self._series.period, offsets(totals)
        count = self._counts_before[end + 1] - self._counts_before[start]
        return count, before[period[end] + 1] - before[period[start]]

    def sharpest(
        self, merit: Callable[[Ints, Ints], Floats], fewest: int, rounds: int
    ) -> tuple[Ints, Ints]:
        """The best run of each series, then the best of what that leaves, and so on."""
        blocks = np.arange(0, self._bounds[-1], _SCANNED_AT_ONCE)
        cuts = [0, *self._bounds[np.searchsorted(self._bounds, blocks[1:])], self._bounds[-1]]
        found = (self._sharpest(np.arange(*cut), merit, fewest, rounds) for cut in pairwise(cuts))
        start, end = map(np.concatenate, zip(*chain(*found), strict=True))
        return start, end

    def _sharpest(
        self, places: Ints, merit: Callable[[Ints, Ints], Floats], fewest: int, rounds: int
    ) -> Iterator[tuple[Ints, Ints]]:
        start, end = self._ladder(places)
        large = self.documents(start, end) >= fewest
        start, end = start[large], end[large]
        merits = merit(start, end)
        claimed = np.zeros(len(self._series.owner), bool)
        for _ in range(rounds):
            left = np.flatnonzero(merits)
            start, end, merits = start[left], end[left], merits[left]
            owner = self._series.owner[start]
            best = _best_of_each(owner, merits)
            low, high = self._fitted(start[best], end[best], merit, offsets(claimed))
            yield low, high
            claimed[ranges(low, high - low + 1)] = True
            place = run_heads(owner).cumsum() - 1
            merits = merits * ((end < low[place]) | (start > high[place]))
            if not merits.any():
                return

    def _ladder(self, places: Ints) -> tuple[Ints, Ints]:
        """Runs of ever greater lengths from these places, in the order of their starts."""
        room = self._bounds[self._series.owner[places] + 1] - places
        steps = np.log(room.max(initial=1)) / np.log(_GROWTH) + 2
        lengths = np.unique(np.round(_GROWTH ** np.arange(steps))).astype(np.int64)
        tried = np.searchsorted(lengths, room) + 1
        start, step = places.repeat(tried), ranges(0 * tried, tried)
        return start, start + np.minimum(lengths[step], room.repeat(tried)) - 1

    def _fitted(
        self, start: Ints, end: Ints, merit: Callable[[Ints, Ints], Floats], claimed_before: Ints
    ) -> tuple[Ints, Ints]:
        """One run of each series, with each end moved to the best free place near it."""
        for moves_end in (True, False):
            reach = np.ceil((end - start + 1) * (_GROWTH - 1)).astype(np.int64)
            run, shift = owners(2 * reach + 1), ranges(-reach, 2 * reach + 1)
            owner, low, high = self._series.owner[start][run], start[run], end[run]
            if moves_end:
                high = np.clip(high + shift, low, self._bounds[owner + 1] - 1)
            else:
                low = np.clip(low + shift, self._bounds[owner], high)
            free = claimed_before[high + 1] == claimed_before[low]
            best = _best_of_each(run, merit(low, high) * free)
            start, end = low[best], high[best]
        return start, end


def _strength(part: Part, whole: Part) -> Floats:
    """The log of the likelihood ratio; zero where the part rises little above the rest."""
    (count, total), (all_count, all_total) = part, whole
    rises = count * (all_total - total) >= _LEAST_RISE * (all_count - count) * total
    at = np.flatnonzero(rises & (all_total > total))
    count, total, all_count, all_total = count[at], total[at], all_count[at], all_total[at]
    strength = np.zeros(len(rises))
    strength[at] = _likelihood(count, total) + _likelihood(all_count - count, all_total - total)
    strength[at] -= _likelihood(all_count, all_total)
    return strength.round(9)


def _likelihood(count: Ints, total: Ints) -> Floats:
    """Its log, for so many of a total at their own share."""
    rest = total - count
    logs = count * np.log(np.maximum(count, 1) / total) + rest * np.log(np.maximum(rest, 1) / total)
    return np.asarray(logs, np.float64)


def _best_of_each(owner: Ints, values: Floats) -> Ints:
    """The place of each owner's first greatest value. Owners come in runs."""
    heads = run_heads(owner)
    greatest = np.maximum.reduceat(values, np.flatnonzero(heads))[heads.cumsum() - 1]
    places = np.flatnonzero(values == greatest)
    return places[run_heads(owner[places])]
