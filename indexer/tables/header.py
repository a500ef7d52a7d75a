"""A grid of cells, as in a CSV file or a sheet: find its header, and name the cells below."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

from sumlens.indexer.items import Failure, Noted, Skipped
from sumlens.indexer.options import ReadOptions
from sumlens.indexer.streams.source import Source
from sumlens.indexer.tables.cells import tidy_row
from sumlens.indexer.tables.columns import (
    NoColumns,
    find_columns,
    flagged,
    folded,
    roles_named,
    unused,
)
from sumlens.indexer.tables.rows import Entry
from sumlens.indexer.tables.surveys import survey_header
from sumlens.iterating import in_batches, until_error

TOP_ROWS = 30  # the header is among them
MOST_COLUMNS = 16_384  # as in Excel
_TOP_CHARACTERS = 1_000_000
_TITLES_OF_A_LIST = 2  # above a lone column, nothing but its place tells a title from a cell


class Line(NamedTuple):
    place: str
    cells: Sequence[Any]


class Header(NamedTuple):
    likeness: tuple[int, ...]  # empty if no row names a text column
    at: int


def filled(cells: Sequence[Any]) -> list[str]:
    return [text for cell in cells if cell is not None and (text := str(cell).strip())]


def find_header(top: Sequence[Sequence[Any]], options: ReadOptions) -> Header:
    """Of rows that are not empty, the first with the most column names. Titles may precede it."""
    rows = [filled(cells) for cells in top]
    widest = max(map(len, rows), default=0)
    best = Header((), next((at for at, row in enumerate(rows) if 2 * len(row) > widest), 0))
    text_name = folded(options.text_field or "text")
    below_table = False
    for at, row in enumerate(rows):
        roles = roles_named(row, options)
        exact = any(folded(cell) == text_name for cell in row if len(cell) < 500)
        title = len(row) == 1 and min(map(len, rows[at + 1 :]), default=0) > 1
        # A cell may well say "comment", so a row that could be data needs a second name.
        numeric = any(cell[0].isdigit() for cell in row)
        data = (below_table and options.text_field not in row) or (at > 0 and numeric)
        if "text" in roles and (exact or not title) and (len(roles) > 1 or not data):
            likeness = (len(roles), exact, len(row) > 1)
            if likeness > best.likeness:
                best = Header(likeness, at)
            if len(row) > 1 and len(row) >= widest - 1 and (exact or len(row) > 2):
                break
        if widest == 1:
            below_table |= at >= _TITLES_OF_A_LIST or (bool(best.likeness) and at > best.at)
        elif len(row) == widest:  # "Exported on, 2020" is as wide as a table of two columns
            below_table |= widest > 2 or not (numeric or row[0].endswith(":"))
    return best


def rows_of_grid(source: Source, grid: Iterator[Line], aligned: bool) -> Iterator[Entry]:
    """Raises `NoColumns`. Unless cells are `aligned`, one too many means that all may be astray."""
    with until_error(line for line in grid if filled(line.cells)) as lines:
        yield from _rows(source, lines, aligned)


def _rows(source: Source, lines: Iterator[Line], aligned: bool) -> Iterator[Entry]:
    top = next(in_batches(lines, _characters, TOP_ROWS, _TOP_CHARACTERS), [])
    if not top:
        return
    rows = [line.cells for line in top]
    survey = survey_header(rows, flagged(source.options).values())
    first = survey.at if survey else find_header(rows, source.options).at
    end = first + (survey.rows if survey else 1)
    header = rows[first:end]
    yield from [Noted("row above the header left out")] * first
    yield from [Noted("further header row of a survey left out")] * (len(header) - 1)
    names = column_names(survey.names if survey else header[0])
    columns = find_columns(names, source.options)
    for line in chain(top[end:], lines):
        if len(names) > 1 and line.cells in header:  # of files that were joined
            yield Skipped("repeated header")
        elif not aligned and filled(line.cells[len(names) :]):
            reason = (
                f"It has {len(line.cells)} cells, but the header has {len(names)}. "
                "Put quotes around a cell that holds the separator."
            )
            yield Failure(source.name, line.place, reason)
        else:
            if aligned and len(line.cells) > len(names):
                names = column_names([*names, *[None] * (len(line.cells) - len(names))])
            yield tidy_row(dict(zip(names, line.cells, strict=False)), columns, line.place)


def column_names(cells: Sequence[Any]) -> list[str]:
    """Without padding, and each one distinct."""
    if len(cells) > MOST_COLUMNS:
        raise NoColumns(f"It has over {MOST_COLUMNS:,} columns. Leave some out.")
    names: dict[str, None] = {}
    for number, cell in enumerate(cells, 1):
        name = " ".join(str("" if cell is None else cell).replace("\ufeff", "").split())
        names[unused(name or f"column_{number}", names)] = None
    return list(names)


def _characters(line: Line) -> int:
    return sum(map(len, filled(line.cells)))
