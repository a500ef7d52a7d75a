"""A result as rows: for the terminal, CSV, notebooks and pandas."""

from collections.abc import Sequence
from typing import NamedTuple

from sumlens.errors import InvalidInput


class Table(NamedTuple):
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[object]]
    shown: int | None = None  # how many columns fit on a screen; with 0 it is only exported

    def on_screen(self) -> "Table":
        rows = [row[: self.shown] for row in self.rows] if self.shown != 0 else []
        return Table(self.title, self.columns[: self.shown], rows)


def numbered(tables: Sequence[Table], number: int) -> Table:
    if not isinstance(number, int) or not 1 <= number <= len(tables):
        known = "; ".join(f"{at} for {table.title}" for at, table in enumerate(tables, 1))
        raise InvalidInput(f"There is no table {number!r}.", f"Give {known}.", "table")
    return tables[number - 1]


def cell_text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    return f"{value:,}" if type(value) is int else "" if value is None else str(value)
