"""Read a date as it is written, without guessing."""

import re
from datetime import date, datetime

_PARTIAL = re.compile(r"[12]\d{3}(-(0[1-9]|1[0-2]))?")
# Parsed against both defaults, a part that the text lacks shows as a difference.
_DEFAULTS = datetime(2000, 1, 1), datetime(2004, 3, 2)


def read_date(value: object) -> str | None:
    """ISO 8601 at the precision given, or None if the value is no date or could be two."""
    text = value.isoformat() if isinstance(value, date) else str(value).strip()
    if _PARTIAL.fullmatch(text):
        return text
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return _spelled_out(text) if len(text) < 80 else None
    return moment.date().isoformat() if len(text) <= 10 else moment.isoformat()


def _spelled_out(text: str) -> str | None:
    from dateutil.parser import parse

    year_first = bool(re.match(r"\d{4}\D", text))
    try:
        one = parse(text, default=_DEFAULTS[0], ignoretz=True)
        other = parse(text, default=_DEFAULTS[1], ignoretz=True, dayfirst=not year_first)
    except (ValueError, ArithmeticError):
        return None
    if (one.year, one.month) != (other.year, other.month):
        return None
    return one.date().isoformat()[: 10 if one.day == other.day else 7]
