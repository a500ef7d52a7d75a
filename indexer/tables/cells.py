"""One value for a cell, whichever format the table was saved in."""

import ast
import json
import re
from contextlib import suppress
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

from sumlens.indexer.tables.columns import Columns
from sumlens.indexer.tables.records import Row
from sumlens.model.scalars import WHOLE, scalar_of

_PYTHON_LIST = re.compile(r"""\[(('[^'\\\n]*'|"[^"\\\n]*")(, ?|(?=\])))+\]""")  # as pandas writes
_LONGEST_LIST = 100_000


def tidy_row(cells: dict[str, Any], columns: Columns, place: str) -> Row:
    """Empty cells are absent. Text is never taken for a number or a list where it has a role."""
    prose = {name for role, name in columns.items() if role in ("text", "title", "url")}
    fields = {}
    for name, cell in cells.items():
        value = _typed(cell)
        if isinstance(value, str) and name not in prose:
            parsed = _parsed(value)
            if name not in columns.values() or WHOLE.fullmatch(value):
                value = parsed
        if value not in (None, "", []):
            fields[name] = value
    return Row(fields, columns, place)


def _typed(cell: Any) -> Any:
    if isinstance(cell, bytes):
        cell = cell.decode(errors="backslashreplace")
    if isinstance(cell, str):
        return cell.replace("\r\n", "\n").strip()
    if isinstance(cell, Decimal):
        cell = int(cell) if abs(cell) < 2**63 and cell == int(cell) else float(cell)
    if isinstance(cell, float):
        if cell - cell != 0:  # NaN is how data frames write an empty cell
            return None
        return int(cell) if cell.is_integer() else cell
    if isinstance(cell, datetime) and cell.time() == time() and not cell.tzinfo:
        cell = cell.date()  # spreadsheets hold a day as its midnight
    return cell.isoformat() if isinstance(cell, date | time) else cell


def _parsed(text: str) -> Any:
    if text.startswith("[") and len(text) < _LONGEST_LIST:
        with suppress(ValueError, SyntaxError, RecursionError):
            return ast.literal_eval(text) if _PYTHON_LIST.fullmatch(text) else json.loads(text)
    return None if text == "NaN" else _typed(scalar_of(text))
