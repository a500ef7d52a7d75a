"""A listed document's details as cells of a table."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from sumlens.model.document import facet_value, leaves

_OWN = {"title": "Title", "date": "Date", "url": "URL"}


def with_details(first: Sequence[str], fields: Sequence[str]) -> list[str]:
    """The names of the columns. Fields keep those by which filters know them, if they are free."""
    own = [*first, *_OWN.values()]
    return own + [name + " (field)" * (name in own) for name in fields if name not in _OWN]


def detail_cells(details: Mapping[str, Any], fields: Sequence[str]) -> list[object]:
    values = defaultdict(list)
    for name, value in leaves("", dict(details)):
        if value is not None:
            values[name].append(value)
    return [_cell(values[name]) for name in dict.fromkeys((*_OWN, *fields))]


def _cell(values: list[object]) -> object:
    return "; ".join(map(facet_value, values)) if len(values) > 1 else next(iter(values), None)
