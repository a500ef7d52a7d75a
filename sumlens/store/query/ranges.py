"""Query DSL for `range`, which is written FIELD:LOW..HIGH."""

from collections import defaultdict
from collections.abc import Sequence

from sumlens.errors import InvalidInput
from sumlens.model.scalars import number_of
from sumlens.store.client.cluster import Json
from sumlens.store.query.layout import Field, Layout

_HOW = "Write it as FIELD:LOW..HIGH, such as stars:4..5. Either number may be left out."


def range_queries(layout: Layout, ranges: Sequence[str]) -> list[Json]:
    """One for each field that is named. As with filters, a field's ranges are alternatives."""
    by_field: dict[Field, list[Json]] = defaultdict(list)
    for written in ranges:
        name, _, span = written.rpartition(":")  # a field's name may hold colons
        low, dots, high = span.partition("..")
        if not name or not dots:
            raise InvalidInput(f"{written[:80]!r} is not a range.", _HOW, "range")
        field = layout.numeric(name, "range")
        given = {"gte": low, "lte": high}
        edges = {edge: number_in(end, "range") for edge, end in given.items() if end.strip()}
        if len(edges) == 2 and edges["gte"] > edges["lte"]:
            raise InvalidInput(
                f"The range {written[:80]!r} starts after it ends.", "Swap its numbers.", "range"
            )
        by_field[field].append(field.query("range", edges) if edges else field.exists())
    return [{"bool": {"should": queries}} for queries in by_field.values()]


def number_in(value: object, parameter: str) -> int | float:
    if (number := number_of(value)) is None:
        raise InvalidInput(
            f"{str(value)[:40]!r} is not a number.",
            "Write it as 12, -3 or 4.5, with no unit and no mark between thousands.",
            parameter,
        )
    return number
