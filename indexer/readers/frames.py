"""A pandas data frame or series, read by the rules of a CSV file."""

import csv
import io
import re
import sys
import tempfile
from collections.abc import Iterator
from typing import Any, Protocol

from sumlens.errors import InvalidInput
from sumlens.indexer.items import Failure, Item
from sumlens.indexer.options import ReadOptions
from sumlens.indexer.readers.delimited import LONGEST_ROW
from sumlens.indexer.streams.source import Expansion, Source
from sumlens.indexer.tables.cells import tidy_row
from sumlens.indexer.tables.columns import Columns, NoColumns, find_columns
from sumlens.indexer.tables.header import column_names, filled
from sumlens.indexer.tables.rows import Entry, read_rows

_NAME = "documents"


class Frame(Protocol):
    """A data frame or series, to a type checker that need not know pandas."""

    @property
    def iloc(self) -> Any: ...


def is_frame(value: object) -> bool:
    pandas = sys.modules.get("pandas")  # whoever has a frame has imported it
    return pandas is not None and isinstance(value, pandas.DataFrame | pandas.Series)


def read_frame(frame: Any, options: ReadOptions) -> Iterator[Item]:
    """A series holds texts. An index counts as a column if it has a name."""
    if frame.ndim == 1:
        frame = frame.to_frame(options.text_field or "text")
    named = [at for at, name in enumerate(frame.index.names) if name not in (None, *frame.columns)]
    frame = frame.reset_index(named) if named else frame
    labels = (" ".join(filled(each)) if isinstance(each, tuple) else each for each in frame.columns)
    try:
        names = column_names(list(labels))
        columns = find_columns(names, options)
    except NoColumns as error:
        fix = re.sub(r"--(\w+)-field(=-)?", _as_keyword, str(error))
        raise InvalidInput("The data frame cannot be read.", fix, _NAME) from None
    return _items(frame, names, columns, options)


def _as_keyword(flag: re.Match[str]) -> str:
    return f"{flag[1]}_field" + '="-"' * bool(flag[2])


def _items(frame: Any, names: list[str], columns: Columns, options: ReadOptions) -> Iterator[Item]:
    # pandas spells each cell, so a value of any type is what it would be in a saved table.
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as saved:
        frame.to_csv(saved, header=False, index=False, quoting=csv.QUOTE_ALL, lineterminator="\n")
        saved.seek(0)
        source = Source(io.BytesIO(), b"", _NAME, "", ".csv", Expansion(), options)
        yield from read_rows(source, _rows(csv.reader(saved), names, columns))


def _rows(grid: Iterator[list[str]], names: list[str], columns: Columns) -> Iterator[Entry]:
    at = -1
    try:
        for at, cells in enumerate(grid):
            if filled(cells):
                yield tidy_row(dict(zip(names, cells, strict=True)), columns, f"#{at}")
    except csv.Error:
        reason = f"It has over {LONGEST_ROW:,} characters, and reading stopped there. Split it."
        yield Failure(_NAME, f"#{at + 1}", reason)
