"""Exact counts of a subset's documents by facet value and by period."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple, Protocol, TypeVar

from sumlens.errors import InvalidInput
from sumlens.model.periods import (
    ALL_TIME,
    Interval,
    day_after,
    days_of,
    interval_for,
    period_of,
    periods_between,
)
from sumlens.model.selection import Selection
from sumlens.model.subset import Histogram
from sumlens.store.client.cluster import Json, total
from sumlens.store.query.clauses import all_of, counts_once, days_query
from sumlens.store.query.containing import holds, pattern_holding
from sumlens.store.query.layout import Field, Layout, inner, read_buckets

T = TypeVar("T")

_ALL_VALUES = 1_000_000_000
_TRUTH_VALUES = 2
_YEARS = {"calendar_interval": "year", "format": "yyyy", "min_doc_count": 1}
_MOST_BUCKETS = 60_000  # OpenSearch allows 65,535 in one answer


class Aggregable(Protocol):
    """What the counts need of a subset."""

    layout: Layout
    period: tuple[str, str]
    selection: Selection

    def search(self, body: Json) -> Json: ...

    def searches(self, bodies: list[Json], narrower: list[Json]) -> list[Json]: ...

    def fact(self, name: str, read: Callable[[], T]) -> T: ...


def facet_aggs(
    fields: list[Field], size: int, contains: str = "", shard_size: int | None = None
) -> Json:
    include = {"include": pattern_holding(contains)} if contains else {}
    terms = {"size": max(size, _TRUTH_VALUES), "shard_size": shard_size or 10 * size + 2000}
    return {str(at): _by_value(field, terms, include) for at, field in enumerate(fields)}


def facet_counts(
    subset: Aggregable,
    fields: list[Field],
    size: int,
    contains: str = "",
    answer: Json | None = None,
) -> list[list[tuple[str, int]]]:
    """The commonest values of each field that hold a text. Those of a date field are its years.

    Another search may have brought the `answer` to their `facet_aggs`.
    """

    def ask(aggs: Json) -> Json:
        return dict(subset.search({"size": 0, "aggs": aggs})["aggregations"]) if aggs else {}

    answer = answer or ask(facet_aggs(fields, size, contains))
    found = {str(at): answer[str(at)] for at in range(len(fields))}
    # Each shard reports only its own commonest values, so a value may lack a shard's part or be
    # missed. Where that can be, the shards report them all; the answer stays as small.
    unsure = [at for at, each in found.items() if inner(each).get("doc_count_error_upper_bound")]
    if unsure:
        thorough = facet_aggs(fields, size, contains, _ALL_VALUES)
        found |= ask({at: thorough[at] for at in unsure})
    held = (
        [p for p in read_buckets(each) if not contains or holds(p[0], contains)]
        for each in found.values()
    )
    return [sorted(pairs, key=lambda pair: -pair[1])[:size] for pairs in held]


def _by_value(field: Field, terms: Json, include: Json) -> Json:
    """Only keywords take a pattern. Years and truth values are few, so they all come back."""
    if field.kind == "date":
        return field.buckets("date_histogram", _YEARS)
    if include and field.kind == "number":
        raise InvalidInput(
            "`contains` cannot look in a field that is held only as numbers.",
            "Choose its values with `range`.",
            "contains",
        )
    return field.buckets("terms", terms | include if field.kind == "keyword" else terms)


def day_span(subset: Aggregable) -> tuple[str, str] | None:
    """The first and last day that the subset has within its period."""
    day = subset.layout.day
    if day is None:
        return None
    aggs = {
        edge: day.around({edge: {"field": day.path, "format": "strict_date"}})
        for edge in ("min", "max")
    }
    found = subset.search({"size": 0, "aggs": aggs})["aggregations"]
    first, last = (inner(found[edge]).get("value_as_string") for edge in aggs)
    if not first or not last:
        return None
    # Someone else's index may hold years that have no four digits.
    first = first if first[:4].isdigit() else ALL_TIME[0]
    last = last if last[:4].isdigit() else ALL_TIME[1]
    return max(first, subset.period[0]), min(last, subset.period[1])


class Timeline(NamedTuple):
    interval: Interval
    periods: list[str]
    totals: list[int]  # by period
    counts: list[list[int]]  # by query, then by period
    beside: Json | None = None  # the answers to other aggregations of the same search


def timeline(
    subset: Aggregable, interval: Interval | None, queries: list[Json], beside: Json | None = None
) -> Timeline:
    """A document counts in each period in which it has a day, clipped to the subset's own."""
    span = subset.fact("span", lambda: day_span(subset))
    if span is None or subset.layout.day is None:
        return Timeline(interval or "year", [], [], [[] for _ in queries])
    interval = interval or interval_for(*span)
    periods = periods_between(*span, interval, _MOST_BUCKETS // (len(queries) + 1) + 1)
    if len(periods) * (len(queries) + 1) > _MOST_BUCKETS:
        raise InvalidInput(
            f"The dates span too many {interval}s.",
            "Choose a longer interval, or narrow the subset with `from` and `to`.",
            "interval",
        )
    once = counts_once(subset.layout, subset.selection)
    bounds = [days_of(period, "interval") for period in periods]
    by_period = _ranges(
        subset.layout.day,
        [(span[0] if once else max(first, span[0]), min(last, span[1])) for first, last in bounds],
    )
    series = {"filters": {"filters": [all_of([]), *queries]}, "aggs": {"periods": by_period}}
    found = subset.search({"size": 0, "aggs": {"series": series} | (beside or {})})["aggregations"]
    read = _newcomers if once else _counts
    totals, *counts = (read(each["periods"]) for each in found["series"]["buckets"])
    return Timeline(interval, periods, totals, counts, found if beside else None)


def histograms(subset: Aggregable, interval: Interval, queries: list[Json]) -> list[Histogram]:
    """A document counts once, on its first day within the subset's period."""
    day = subset.layout.day
    if day is None:
        return [{} for _ in queries]
    dated = [all_of([query, days_query(day, *subset.period)]) for query in queries]
    periods = {"calendar_interval": interval, "format": "strict_date", "min_doc_count": 1}
    body = _aggregating(day.buckets("date_histogram", periods))
    answers = subset.searches([body] * len(dated), dated)
    first, last = period_of(subset.period[0], interval), subset.period[1]
    buckets = (read_buckets(answer["aggregations"]["periods"]) for answer in answers)
    found = [{key: n for key, n in own if first <= key <= last} for own in buckets]
    # Where documents have several days, as recrawled pages do, those counted them each time.
    again = [at for at, answer in enumerate(answers) if sum(found[at].values()) > total(answer)]
    ends = [[days_of(period_of(key, interval), "interval")[1] for key in found[at]] for at in again]
    bodies = [_aggregating(_ranges(day, [(subset.period[0], end) for end in own])) for own in ends]
    for at, answer in zip(again, subset.searches(bodies, [dated[at] for at in again]), strict=True):
        counts = zip(found[at], _newcomers(answer["aggregations"]["periods"]), strict=True)
        found[at] = {key: count for key, count in counts if count}
    return found


def _aggregating(periods: Json) -> Json:
    return {"size": 0, "track_total_hits": True, "aggs": {"periods": periods}}


def _ranges(day: Field, spans: list[tuple[str, str]]) -> Json:
    """A bucket for each first and last day. They must be in order."""
    ranges = [
        {"from": first} | ({"to": end} if (end := day_after(last)) else {}) for first, last in spans
    ]
    return day.buckets("date_range", {"format": "strict_date", "ranges": ranges})


def _counts(answer: Json) -> list[int]:
    return [count for _, count in read_buckets(answer)]


def _newcomers(answer: Json) -> list[int]:
    """Of ranges that start on one day: the documents that each has beyond the one before."""
    return [later - earlier for earlier, later in pairwise([0, *_counts(answer)])]
