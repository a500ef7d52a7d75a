"""A subset's documents counted by field, and its phrases over time."""

from typing import Annotated

import msgspec
from msgspec import Meta

from sumlens.errors import InvalidInput
from sumlens.model.periods import Interval
from sumlens.model.view import Tally
from sumlens.store.query.clauses import written_phrase_query
from sumlens.store.subsets.aggregations import Timeline, facet_aggs, facet_counts, timeline
from sumlens.store.subsets.searched import SearchedSubset

_Interval = Annotated[
    Interval | None, Meta(description="Of the periods. Default: by the dates' span.")
]


class FacetsOptions(msgspec.Struct, kw_only=True):
    field: Annotated[
        list[str], Meta(max_length=50, description="A field to count. Default: the first 50.")
    ] = []
    size: Annotated[int, Meta(ge=1, le=1000, description="Values for each field.")] = 10
    contains: Annotated[
        str, Meta(max_length=200, description="Only values that hold this text, in any case.")
    ] = ""
    interval: _Interval = None


class FacetValue(msgspec.Struct):
    value: str
    count: int


class PeriodCount(msgspec.Struct):
    period: str
    count: int


class Histogram(msgspec.Struct, omit_defaults=True):
    interval: Interval
    periods: list[PeriodCount]
    older_versions: int = 0  # of web pages: they count here, but not in the total
    recaptured: bool = False  # some document counts in several periods


class Facets(Tally, omit_defaults=True):
    facets: dict[str, list[FacetValue]]
    histogram: Histogram | None
    undated_excluded: int | None = None
    captures: str | None = None
    older_versions: int = 0  # of web pages: they match, but are left out of the total


class TrendsOptions(msgspec.Struct, kw_only=True):
    term: Annotated[
        list[str],
        Meta(
            max_length=20,
            description="A phrase to follow. Default: each `phrase`, which then does not filter.",
        ),
    ] = []
    interval: _Interval = None


class Trend(msgspec.Struct):
    phrase: str
    counts: list[int]  # by period, like the shares
    shares: list[float]


class Trends(Tally, omit_defaults=True):
    interval: Interval
    periods: list[PeriodCount]
    trends: list[Trend]
    captures: str | None = None


def count_facets(subset: SearchedSubset, options: FacetsOptions) -> Facets:
    """The commonest values of each field, and the documents of each period, with exact counts."""
    names = options.field or [name for name in sorted(subset.layout.facets) if name != "url"][:50]
    fields = [subset.layout.facet(name, "field") for name in names]
    extent, dated = subset.extent, subset.over_time()
    # Without versions of web pages both have the same documents, so one search counts both.
    beside = None if extent.captures else facet_aggs(fields, options.size, options.contains)
    line = timeline(dated, options.interval, [], beside)
    counts = facet_counts(subset, fields, options.size, options.contains, line.beside)
    return Facets(
        extent.documents,
        {
            name: [FacetValue(*pair) for pair in pairs]
            for name, pairs in zip(names, counts, strict=True)
        },
        _histogram(subset, dated, line),
        extent.undated_excluded,
        extent.captures,
        subset.older_versions(),
    )


def _histogram(subset: SearchedSubset, dated: SearchedSubset, line: Timeline) -> Histogram | None:
    if not line.periods:
        return None
    histogram = Histogram(line.interval, list(map(PeriodCount, line.periods, line.totals)))
    if subset.extent.captures:
        with_a_day = dated.narrowed(subset.layout.dates("interval").exists())
        histogram.older_versions = dated.size() - subset.extent.documents
        histogram.recaptured = sum(line.totals) > with_a_day.size()
    return histogram


def count_trends(subset: SearchedSubset, options: TrendsOptions) -> Trends:
    """How many documents of each period have each phrase, and what share of the period that is."""
    terms = options.term or subset.selection.phrases
    if not terms:
        raise InvalidInput("No phrase is given.", "Give one or more as `term`.", "term")
    if not options.term:
        subset = subset.choosing(phrase=terms[: subset.query.leading])
    dated = subset.over_time()
    queries = [written_phrase_query(subset.layout, term, "term") for term in terms]
    line = timeline(dated, options.interval, queries)
    trends = [
        Trend(
            term, counts, [n / max(total, 1) for n, total in zip(counts, line.totals, strict=True)]
        )
        for term, counts in zip(terms, line.counts, strict=True)
    ]
    periods = list(map(PeriodCount, line.periods, line.totals))
    return Trends(dated.extent.documents, line.interval, periods, trends, dated.extent.captures)
