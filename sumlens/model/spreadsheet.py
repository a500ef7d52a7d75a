"""A table as CSV that is safe to open in a spreadsheet."""

import csv
import io
import re

from sumlens.model.table import Table

# Where the list separator is a semicolon or a tab, a spreadsheet starts a new cell there too.
_FORMULA = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@＝＋－＠])")


def to_csv(table: Table) -> bytes:
    """With a byte-order mark, without which Excel misreads UTF-8."""
    lines = io.StringIO()
    for row in (table.columns, *table.rows):
        csv.writer(lines).writerow(
            _FORMULA.sub(r"\1'", cell) if isinstance(cell, str) else cell for cell in row
        )
    return lines.getvalue().encode("utf-8-sig")
