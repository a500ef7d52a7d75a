"""The periods in which a subset or its collection has documents."""

from collections.abc import Iterable, Sequence
from datetime import date
from functools import cached_property

import numpy as np

from sumlens.analysis.arrays import Floats, Ints, distinct, sums_by
from sumlens.analysis.corpus import Phrase
from sumlens.model.periods import Interval
from sumlens.model.subset import Episode, Histogram, Subset
from sumlens.views.events.models import Unit

_DAYS: dict[Unit, int] = {"day": 1, "week": 7, "month": 28, "year": 360}  # in each, about
_MOST_DAILY_YEARS = 100  # OpenSearch returns 65,535 buckets at most
_MONDAY = np.datetime64("0001-01-01")
_BRIEF = 0.01  # of the timeline, unless one period is more
_ERA = 10  # times as long
_STRAY = 0.01  # of documents at either end: a mistyped year must not stretch the span


class Timeline:
    """A *period* is an index into `starts`. Those without any document are left out."""

    def __init__(self, subset: Subset, unit: Unit | None) -> None:
        self._subset, background = subset, subset.background()
        daily = len(background.histogram("year")) <= _MOST_DAILY_YEARS
        self._fetched: Interval = "day" if daily else "month"
        first, last = subset.period
        whole = background.histogram(self._fetched)
        (own,) = [whole] if subset.is_whole else subset.histograms(self._fetched, [()])
        whole = {day: count for day, count in whole.items() if first <= day <= last}
        days = distinct(_dates([*whole, *own]))
        self.unit = max(unit or _fitting(days), self._fetched, key=_DAYS.__getitem__)
        self.starts = distinct(self._floor(days))
        self.documents = self._counts(own)
        self.in_collection = np.maximum(self._counts(whole), self.documents)
        self.dated = int(self.documents.sum())
        self._opens = self.starts.astype(np.int64)
        self._closes = self._end(self.starts).astype(np.int64) + 1

    def periods_of(self, days: Sequence[str]) -> Ints:
        return np.searchsorted(self.starts, _dates(days), "right") - 1

    def holders(self, phrases: Sequence[Phrase]) -> list[Ints]:
        """By phrase and period: exactly how many documents have it."""
        return list(map(self._counts, self._subset.histograms(self._fetched, phrases)))

    def episode(self, first: int, last: int, phrase: Phrase = ()) -> Episode:
        start, end = self.starts[first], self._end(self.starts[last])
        earliest, latest = self._subset.period
        last_day = str(min(end, np.datetime64(date.max)))
        return Episode(max(str(start), earliest), min(last_day, latest), phrase)

    def length(self, first: Ints | int, last: Ints | int) -> Floats:
        """From the start of one period to the end of another, as a share of the timeline."""
        share: Floats = (self._closes[last] - self._opens[first]) / self._span
        return share

    @cached_property
    def brief(self) -> float:
        """The `length` up to which it hardly matters how long an event lasts."""
        return max(_BRIEF, _DAYS[self.unit] / self._span)

    @property
    def era(self) -> float:
        """The `length` beyond which a rise is the setting of events more than one of them."""
        return _ERA * self.brief

    @cached_property
    def _span(self) -> int:
        """The days over which the collection's documents are spread."""
        passed = self.in_collection.cumsum()
        first, last = np.searchsorted(passed, np.array([_STRAY, 1 - _STRAY]) * passed[-1])
        return int(self._closes[last] - self._opens[first])

    def _counts(self, histogram: Histogram) -> Ints:
        counts = np.fromiter(histogram.values(), np.float64)
        return sums_by(self.periods_of(list(histogram)), counts, len(self.starts)).astype(np.int64)

    def _floor(self, days: np.ndarray) -> np.ndarray:
        if self.unit == "week":  # NumPy's own start on Thursdays
            mondays: np.ndarray = days - (days - _MONDAY).astype(np.int64) % 7
            return mondays
        return days.astype(f"M8[{self.unit[0].upper()}]").astype("M8[D]")

    def _end(self, starts: np.ndarray) -> np.ndarray:
        days = _DAYS[self.unit]
        inside_next = starts + (days if days <= _DAYS["week"] else days + _DAYS["week"])
        ends: np.ndarray = self._floor(inside_next) - 1
        return ends


def _dates(days: Iterable[str]) -> np.ndarray:
    return np.array(list(days), "M8[D]")


def _fitting(days: np.ndarray) -> Unit:
    """The longest unit that the usual gap between two dates fills."""
    gap = np.median(np.diff(days).astype(np.int64)) if len(days) > 1 else 1
    return [unit for unit, length in _DAYS.items() if length <= gap][-1]
