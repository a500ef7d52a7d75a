"""A report's timeline: its counts, and where they are drawn. Places are in percent of the width."""

from collections import Counter
from collections.abc import Sequence
from datetime import date
from math import ceil
from typing import NamedTuple

from sumlens.model.periods import Interval, days_of, interval_for, period_of, periods_between
from sumlens.model.subset import Subset
from sumlens.views.events.models import Event

_DAILY_YEARS = 10  # a longer span is drawn by year, so its days are not fetched
_TICKS, _YEAR_TICKS = 4, 8  # so many labels fit a phone
_FEWEST_YEARS = 3  # to label an axis by themselves
_YEAR_STEPS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000)
_MARK_WIDTH = 5.5  # a number in a circle, on a phone
_COLUMN, _WIDEST_COLUMN = 0.84, 6  # of its period's width; and in percent


class Volume(NamedTuple):
    interval: Interval
    counts: dict[str, int]  # documents by period, in order, for the periods that have any


class Column(NamedTuple):
    period: str
    documents: int
    left: float
    width: float


class Mark(NamedTuple):
    middle: float
    row: int


def volume_of(subset: Subset) -> Volume:
    (found,) = subset.histograms("year", [()])
    interval: Interval = "year"
    if found and int(max(found)[:4]) - int(min(found)[:4]) < _DAILY_YEARS:
        (found,) = subset.histograms("day", [()])
        interval = _fitting(sorted(found))
    counts = Counter[str]()
    for day in sorted(found):
        counts[period_of(day, interval)] += found[day]
    return Volume(interval, dict(counts))


def _fitting(days: list[str]) -> Interval:
    """A date that is only a year or a month counts as its first day, and is drawn no finer."""
    if all(day.endswith("-01-01") for day in days):
        return "year"
    interval = interval_for(days[0], days[-1])
    return "month" if interval == "day" and all(day.endswith("-01") for day in days) else interval


class Chart:
    """Of a volume with at least one period. Periods without documents keep their room."""

    def __init__(self, volume: Volume, events: Sequence[Event]) -> None:
        interval, counts = volume
        first, last = days_of(min(counts), "from")[0], days_of(max(counts), "to")[1]
        self._start, self._end = _number(first), _number(last) + 1
        periods = periods_between(first, last, interval, date.max.year)
        width = min(_COLUMN * 100 / len(periods), _WIDEST_COLUMN)
        self.columns = [
            Column(period, documents, round(self._middle(period, period) - width / 2, 3), width)
            for period, documents in counts.items()
        ]
        self.peak = max(self.columns, key=lambda column: column.documents)
        self.ticks = {label: self._middle(at, at) for at, label in _ticks(periods).items()}
        self.marks: list[Mark] = []
        for event in events:
            middle = self._middle(event.from_, event.to)
            taken = {mark.row for mark in self.marks if abs(mark.middle - middle) < _MARK_WIDTH}
            self.marks.append(Mark(middle, min(set(range(len(taken) + 1)) - taken)))
        self.rows = max((mark.row + 1 for mark in self.marks), default=0)

    def _middle(self, first: str, last: str) -> float:
        day = (_number(days_of(first, "from")[0]) + _number(days_of(last, "to")[1]) + 1) / 2
        return round(100 * min(max((day - self._start) / (self._end - self._start), 0), 1), 3)


def _ticks(periods: list[str]) -> dict[str, str]:
    """A few periods, each with its label: round years, if the span has several."""
    starts = {period: period[:4] for period in periods if period[4:] in ("", "-01")}
    if len(starts) < _FEWEST_YEARS:
        step = ceil(len(periods) / _TICKS)
        return {period: period for period in periods[step // 2 :: step]}
    step = next(step for step in _YEAR_STEPS if len(starts) <= step * _YEAR_TICKS)
    return {period: year for period, year in starts.items() if int(year) % step == 0}


def _number(day: str) -> int:
    return date.fromisoformat(day).toordinal()
