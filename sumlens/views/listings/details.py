"""A listed document's details as cells of a table."""

from collections.abc import Mapping, Sequence
from typing import Any

from sumlens.model.document import cells_of

_OWN = {"title": "Title", "date": "Date", "url": "URL"}


def with_details(first: Sequence[str], fields: Sequence[str]) -> list[str]:
    """The names of the columns. Fields keep those by which filters know them, if they are free."""
    own = [*first, *_OWN.values()]
    return own + [name + " (field)" * (name in own) for name in fields if name not in _OWN]


def detail_cells(details: Mapping[str, Any], fields: Sequence[str]) -> list[object]:
    return list(map(cells_of(details).get, dict.fromkeys((*_OWN, *fields))))
