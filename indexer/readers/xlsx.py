"""Excel workbooks: every visible sheet that has a text column."""

import re
import tempfile
import warnings
from array import array
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import count
from typing import IO, Any
from xml.etree.ElementTree import iterparse

from openpyxl.reader.excel import ExcelReader
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

from sumlens.indexer.items import Failure, Item, Skipped
from sumlens.indexer.streams.source import Source, Unreadable
from sumlens.indexer.tables.columns import NoColumns, NoText
from sumlens.indexer.tables.header import Line, rows_of_grid
from sumlens.indexer.tables.records import Row
from sumlens.indexer.tables.rows import Entry, read_rows

_MOST_ROWS = 1 << 20  # as in Excel
_LARGEST_PART = 30_000_000  # of those that openpyxl parses whole
_PARSED_WHOLE = re.compile(r"(?i)(styles|workbook|types\])\.xml$|\.rels$")
_ESCAPE = re.compile(r"_x(00[0-9A-Fa-f]{2})_")
_STRING, _RUN, _TEXT = (f"{{{SHEET_MAIN_NS}}}{tag}" for tag in ("si", "r", "t"))


def read_xlsx(source: Source) -> Iterator[Item]:
    if source.head.startswith(b"\xd0\xcf\x11\xe0"):
        raise Unreadable("It is an old or encrypted workbook. Save it as plain xlsx or CSV.")
    with source.seekable() as file, tempfile.TemporaryFile() as strings:
        with _parsing("It"):
            reader = _Reader(file, strings)
        with closing(reader.archive):
            parts = reader.archive.infolist()
            # zipfile gives no more than the size that a part declares.
            source.expansion.add(sum(part.file_size for part in parts))
            for part in parts:
                if part.file_size > _LARGEST_PART and _PARSED_WHOLE.search(part.filename):
                    raise Unreadable(f"Its part {part.filename} is too large. Save it as CSV.")
            with _parsing("It"):
                reader.read()
            yield from _read_sheets(source, reader.wb.worksheets)


def _read_sheets(source: Source, sheets: list[Any]) -> Iterator[Item]:
    without_text: list[Failure] = []
    has_rows = False

    def entries(sheet: Any) -> Iterator[Entry]:
        nonlocal has_rows
        try:
            for entry in rows_of_grid(source, _grid(sheet), aligned=True):
                has_rows |= isinstance(entry, Row)
                yield entry
        except NoText as error:
            without_text.append(Failure(source.name, f"sheet {sheet.title}", str(error)))
        except NoColumns as error:
            yield Failure(source.name, f"sheet {sheet.title}", str(error))

    shown = [sheet for sheet in sheets if sheet.sheet_state == "visible"]
    yield from read_rows(source, *map(entries, shown))
    yield from [Skipped("hidden sheet")] * (len(sheets) - len(shown))
    for failure in without_text:
        yield Skipped("sheet without a text column") if has_rows else failure


def _grid(sheet: Any) -> Iterator[Line]:
    sheet.reset_dimensions()  # some programs declare too few rows
    rows = sheet.iter_rows()
    for number in count(1):
        place = f"sheet {sheet.title}, row {number}"
        with _parsing(f"From {place} on, it"):
            if (row := next(rows, None)) is None:
                return
            cells = [_value(cell) for cell in row]
        if number > _MOST_ROWS:
            raise Unreadable(f"A sheet has over {_MOST_ROWS:,} rows. Save it as CSV.")
        yield Line(place, cells)


def _value(cell: Any) -> Any:
    value = cell.value
    if isinstance(value, str):
        return _ESCAPE.sub(lambda found: chr(int(found[1], 16)), value)
    if type(value) is int and re.fullmatch("00+", cell.number_format):  # a postcode, say
        return str(value).zfill(len(cell.number_format))
    return value


@contextmanager
def _parsing(subject: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions
            yield
    except Unreadable:
        raise
    except Exception as error:  # noqa: BLE001 - openpyxl lets any error of a damaged file through
        cause = str(error.__cause__ or error)[:200]
        raise Unreadable(f"{subject} cannot be read as xlsx ({cause}). Save it again.") from None


class _Strings:
    """The strings that cells refer to by number, on disk. They are most of a workbook of texts."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._starts = array("Q", [0])

    def append(self, text: str) -> None:
        self._starts.append(self._starts[-1] + self._file.write(text.encode()))

    def __getitem__(self, number: int) -> str:
        self._file.seek(self._starts[number])
        return self._file.read(self._starts[number + 1] - self._starts[number]).decode()


class _Reader(ExcelReader):
    def __init__(self, file: IO[bytes], strings: IO[bytes]) -> None:
        super().__init__(file, read_only=True, data_only=True, keep_links=False)
        self._strings: Any = _Strings(strings)

    def read_strings(self) -> None:
        self.shared_strings = self._strings
        package: Any = self.package
        if (part := package.find(SHARED_STRINGS)) is None:
            return
        with self.archive.open(part.PartName[1:]) as stream:
            events = iterparse(stream, ("start", "end"))
            _, root = next(events)
            for event, node in events:
                if event == "end" and node.tag == _STRING:
                    pieces = [*node.findall(_TEXT), *node.findall(f"{_RUN}/{_TEXT}")]
                    self._strings.append("".join(piece.text or "" for piece in pieces))
                    root.clear()
