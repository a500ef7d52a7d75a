"""One value for a cell, whichever format the table was saved in."""

import ast
import json
import re
from contextlib import suppress
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

from sumlens.indexer.columns import Columns
from sumlens.indexer.records import Row

_WHOLE = re.compile(r"(0|-?[1-9][0-9]{0,17})(\.0+)?")
_FRACTION = re.compile(r"-?[0-9]{1,16}\.[0-9]{1,20}")
_EXPONENT = re.compile(r"-?[0-9]\.[0-9]{1,16}[Ee][+-][0-9]{1,2}")
_PYTHON_LIST = re.compile(r"""\[(('[^'\\\n]*'|"[^"\\\n]*")(, ?|(?=\])))+\]""")  # as pandas writes
_WORDS = {"true": True, "True": True, "TRUE": True, "false": False, "False": False, "FALSE": False}
_LONGEST_LIST = 100_000


def tidy_row(cells: dict[str, Any], columns: Columns, place: str) -> Row:
    """Empty cells are absent. Text is never taken for a number or a list where it has a role."""
    prose = {name for role, name in columns.items() if role in ("text", "title", "url")}
    fields = {}
    for name, cell in cells.items():
        value = _typed(cell)
        if isinstance(value, str) and name not in prose:
            parsed = _parsed(value)
            if name not in columns.values() or _WHOLE.fullmatch(value):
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
    """Only where nothing is lost: 007 and 1.10 stay as they are written."""
    if whole := _WHOLE.fullmatch(text):
        return int(whole[1])
    if _FRACTION.fullmatch(text) and repr(float(text)) == text:
        return float(text)
    if _EXPONENT.fullmatch(text):
        return _typed(float(text))
    if text.startswith("[") and len(text) < _LONGEST_LIST:
        with suppress(ValueError, SyntaxError, RecursionError):
            return ast.literal_eval(text) if _PYTHON_LIST.fullmatch(text) else json.loads(text)
    return None if text == "NaN" else _WORDS.get(text, text)
