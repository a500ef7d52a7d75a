"""A table as CSV that is safe to open in a spreadsheet."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence

from sumlens.model.table import Table

# Where the list separator is a semicolon or a tab, a spreadsheet starts a new cell there too.
_FORMULA = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@＝＋－＠])")
_LONGEST_TITLE = 60  # with a collection's name, well within any file system's limit


def to_csv(table: Table) -> bytes:
    return b"".join(csv_pieces([table]))


def csv_pieces(parts: Iterable[Table]) -> Iterator[bytes]:
    """One table from its parts. It has a byte-order mark, without which Excel misreads UTF-8."""
    for at, part in enumerate(parts):
        if not at:
            yield codecs.BOM_UTF8 + _lines([part.columns])
        yield _lines(part.rows)


def _lines(rows: Iterable[Sequence[object]]) -> bytes:
    lines = io.StringIO()
    csv.writer(lines).writerows(
        [_FORMULA.sub(r"\1'", cell) if isinstance(cell, str) else cell for cell in row]
        for row in rows
    )
    return lines.getvalue().encode()


def file_name(collection: str, route: str, title: str) -> str:
    """Only ASCII letters, digits, - and _, so that it needs no quoting in a header or a shell."""
    topic = title.partition("(")[0][:_LONGEST_TITLE].lower()  # a count may follow in brackets
    words = re.findall(r"[a-z0-9_]+", f"sumlens {collection} {route} {topic * (topic != route)}")
    return "-".join(words) + ".csv"
