"""CSV and TSV, with commas, semicolons, tabs or bars between the cells."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import IO

from sumlens.indexer.items import Item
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
# Each quotation opens before a word and closes after one, so the line leaves no cell open.
_PAIRED_QUOTES = re.compile(r'(?:[^"]*+(?<!\S)"[^"\s][^"]*+(?<!\s)"(?!\w))+[^"]*+')
_DECLARED = re.compile(r'(?i)"?sep=(.)"?[,;\t]*(\n|$)')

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
            grid = _grid(lines, separator)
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
    """Feeds the parser, and stops a row that would fill the memory."""

    def __init__(self, text: IO[str]) -> None:
        self._text = text
        self._again: deque[str] = deque()
        self.row: list[str] = []
        self.characters = 0
        self.number = 1  # of the row's first line

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        line = self._again.popleft() if self._again else self._text.readline(LONGEST_ROW)
        if not line:
            raise StopIteration
        self.row.append(line)
        self.characters += len(line)
        if self.characters >= LONGEST_ROW or len(self.row) > _MOST_LINES:
            raise csv.Error
        return line

    def start_row(self) -> None:
        self.number += len(self.row)
        self.row, self.characters = [], 0

    def keep_first(self) -> str:
        """The row's other lines will be given again."""
        self._again.extendleft(reversed(self.row[1:]))
        del self.row[1:]
        return self.row[0]


def _grid(lines: _Lines, separator: str) -> Iterator[Line]:
    """It ends at a row with broken quotes, since nothing tells where the next one starts."""
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    widths: Counter[int] = Counter()
    width = 0
    while True:
        lines.start_row()
        try:
            cells, broken = next(rows), False
        except StopIteration:
            return
        except csv.Error:
            broken = True
            with suppress(csv.Error):  # the next line shows whether a cell goes on
                next((line for line in lines if not line.isspace()), None)
        if separator == "\t" and (broken or len(lines.row) > 1) and _are_rows(lines.row, width):
            cells = lines.keep_first().removesuffix("\n").split("\t")
        elif broken and _PAIRED_QUOTES.fullmatch(lines.row[0].replace(separator, " ")):
            line = lines.keep_first().removesuffix("\n")
            whole = csv.reader([line], delimiter=separator, skipinitialspace=True)
            cells = [line] if separator == _ONE_COLUMN else next(whole)
        elif broken:
            raise Unreadable(
                f"It is not read from line {lines.number} on. That row has a quote that is not "
                f"closed or not doubled, or over {LONGEST_ROW:,} characters. Put quotes around "
                'the cell, and write a quote inside it as "".'
            )
        if cells:
            widths[len(cells)] += 1
            width = max(width, len(cells), key=lambda usual: (widths[usual], usual))
        yield Line(f"line {lines.number}", cells)


def _are_rows(lines: list[str], width: int) -> bool:
    """Whether each is a whole row of TSV, which needs no quotes, so that any are part of a text."""
    written = (line for line in lines if not line.isspace())
    whole = (line.count("\t") + 1 == width and not line.startswith("\t") for line in written)
    return width > 1 and len(lines[0]) < LONGEST_ROW and all(whole)
