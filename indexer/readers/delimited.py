"""CSV and TSV, with commas, semicolons, tabs or bars between the cells."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import IO

from sumlens.indexer.items import Failure, Item
from sumlens.indexer.options import ReadOptions
from sumlens.indexer.streams.decoding import DecodedText, head_text
from sumlens.indexer.streams.source import Source, Unreadable
from sumlens.indexer.tables.columns import NoColumns
from sumlens.indexer.tables.header import TOP_ROWS, Line, filled, find_header, rows_of_grid
from sumlens.indexer.tables.records import MAX_TEXT_CHARACTERS
from sumlens.indexer.tables.rows import read_rows

LONGEST_ROW = 2 * MAX_TEXT_CHARACTERS
_MOST_LINES = 500_000  # of one row
_ONE_COLUMN = "\x1f"  # splits nothing, so that commas in a lone column stay in its text
_DECLARED = re.compile(r'(?i)"?sep=(.)"?[,;\t]*(\n|$)')
_UNCLOSED = 'It has a quote that is not closed. Close it, and write a quote inside a cell as "".'
_TORN = "It seems to be a part of the row above, whose quote is not closed. Mend that one."

csv.field_size_limit(max(csv.field_size_limit(), LONGEST_ROW))


def read_delimited(source: Source) -> Iterator[Item]:
    if source.head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise Unreadable("It is a workbook or an archive, not text. Save it as CSV or xlsx.")
    head = head_text(source)
    declared = _DECLARED.match(head)
    separator = declared[1] if declared else _separator(head, source.options)
    with DecodedText(source) as text:
        lines = _Lines(text)
        if declared:
            next(lines)
        try:
            grid = _grid(source.name, lines, separator)
            yield from read_rows(source, rows_of_grid(source, grid, aligned=False))
        except NoColumns as error:
            raise Unreadable(error) from None
        yield from text.notes


def _separator(head: str, options: ReadOptions) -> str:
    """The one that gives the best header. csv.Sniffer is misled by the commas in prose."""
    lines = head.splitlines(keepends=True)

    def merit(separator: str) -> tuple[tuple[int, ...], int]:
        top: list[list[str]] = []
        with suppress(csv.Error):
            rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
            top.extend(islice(filter(filled, rows), TOP_ROWS))
        header = find_header(top, options)
        if not top or len(top[header.at]) == 1:
            return header.likeness, 0
        return header.likeness, Counter(map(len, top))[len(top[header.at])]

    return max((_ONE_COLUMN, "\t", ",", ";", "|"), key=merit)


class _Lines:
    """Feeds the parser, and can give the lines of a broken row again."""

    def __init__(self, text: IO[str]) -> None:
        self._pieces = iter(partial(text.readline, LONGEST_ROW), "")
        self._again: deque[str] = deque()
        self.row: list[str] = []
        self.characters = 0
        self.number = 1  # of the row's first line

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        line = self._again.popleft() if self._again else next(self._pieces)
        self.row.append(line)
        self.characters += len(line)
        while len(line) == LONGEST_ROW and not line.endswith("\n"):
            line = next(self._pieces, "")
            self.row[-1] = self.row[-1][:-1] + "\n"
        if self.characters >= LONGEST_ROW or len(self.row) > _MOST_LINES:
            raise csv.Error
        return line

    def start_row(self) -> None:
        self.number += len(self.row)
        self.row, self.characters = [], 0

    def keep_first(self) -> None:
        self._again.extendleft(reversed(self.row[1:]))
        del self.row[1:]


def _grid(name: str, lines: _Lines, separator: str) -> Iterator[Line | Failure]:
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    widths: Counter[int] = Counter()
    width, torn = 0, False
    while True:
        lines.start_row()
        place = f"line {lines.number}"
        try:
            cells = next(rows, None)
            if separator == "\t" and _are_rows(lines.row, width):
                raise csv.Error
        except csv.Error:
            lines.keep_first()  # an open quote must not swallow the rows after it
            if len(lines.row[0]) >= LONGEST_ROW:
                yield Failure(name, place, f"It is over {LONGEST_ROW:,} characters. Split it.")
                continue
            if (cells := _loosely(lines.row[0], separator)) is None:
                torn = True
                yield Failure(name, place, _UNCLOSED)
                continue
        if cells is None:
            return
        if torn and filled(cells):
            closes = "".join(lines.row).count('"') % 2
            rest = closes or len(cells) != width
            torn = bool(rest and not closes)
            if rest:
                yield Failure(name, place, _TORN)
                continue
        if cells:
            widths[len(cells)] += 1
            width = max(width, len(cells), key=lambda usual: (widths[usual], usual))
        yield Line(place, cells)


def _are_rows(lines: list[str], width: int) -> bool:
    """Whether stray quotes have joined several whole lines of TSV."""
    written = [line for line in lines if not line.isspace()]
    whole = (line.count("\t") + 1 == width and not line.startswith("\t") for line in written)
    return len(written) > 1 and width > 1 and all(whole)


def _loosely(line: str, separator: str) -> list[str] | None:
    """A line whose quotes break the rules, if they are paired or it is TSV, which needs none."""
    if separator in ("\t", _ONE_COLUMN):
        return line.removesuffix("\n").split(separator)
    if line.count('"') % 2:
        return None
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
