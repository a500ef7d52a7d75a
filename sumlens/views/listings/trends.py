"""Phrases counted in each period."""

from sumlens.model.table import Table
from sumlens.model.view import Listing
from sumlens.store.subsets.facets import Trends, TrendsOptions, count_trends


def tables(result: Trends) -> list[Table]:
    rows = [
        (trend.phrase, period.period, count, period.count, share)
        for trend in result.trends
        for period, count, share in zip(result.periods, trend.counts, trend.shares, strict=True)
    ]
    return [Table("Trends", ("Phrase", "Period", "Documents", "Of", "Share"), rows)]


VIEW = Listing(TrendsOptions, Trends, count_trends, tables, example={"term": ["flood wall"]})
