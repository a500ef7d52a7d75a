"""A subset's documents counted by field and by period."""

from sumlens.model.table import Table
from sumlens.model.view import Listing
from sumlens.store.subsets.facets import Facets, FacetsOptions, count_facets


def tables(result: Facets) -> list[Table]:
    values = [(name, v.value, v.count) for name, listed in result.facets.items() for v in listed]
    periods = [(p.period, p.count) for p in result.histogram.periods] if result.histogram else []
    return [
        Table("Facets", ("Field", "Value", "Documents"), values),
        Table("Dates", ("Period", "Documents"), periods),
    ]


VIEW = Listing(FacetsOptions, Facets, count_facets, tables)
