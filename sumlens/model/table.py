"""A result as rows, for the terminal and for CSV."""

from collections.abc import Sequence
from typing import NamedTuple

from sumlens.errors import InvalidInput


class Table(NamedTuple):
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[object]]
    printed: bool = True  # false for one that is too long for a terminal


def numbered(tables: Sequence[Table], number: int) -> Table:
    if number > len(tables):
        raise InvalidInput(f"There is no table {number}.", f"Give 1 to {len(tables)}.", "table")
    return tables[number - 1]
