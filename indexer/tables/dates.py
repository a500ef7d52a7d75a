"""Read a date as it is written, without guessing."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone
from typing import Literal

from sumlens.indexer.tables.month_names import half_of_day, read_day

Order = Literal["day-first", "month-first"]

NOT_UNDERSTOOD = "date not understood"
EITHER_ORDER = (
    "date that could be day-first or month-first (give --date-order, or write 2017-08-25)"
)
SHORT_YEAR = "date with a two-digit year (write the year in full)"
SERIAL = "date that is a spreadsheet's day number (format the column as dates)"

YEAR = re.compile(r"(?<!\d)(1[5-9]|2[01])\d\d(?!\d)")
_PARTIAL = re.compile(r"[12]\d{3}(-(0[1-9]|1[0-2]))?")
_NUMBER = re.compile(r"(\d{9,19})(\.\d+)?")
_STAMP = re.compile(r"(1[89]|20)\d\d(0[1-9]|1[0-2])[0-3]\d[0-2]\d([0-5]\d){0,2}")
_YEAR_LAST = re.compile(r"(?<![\d:])(\d\d?)[./ -] ?(\d\d?)[./ -] ?(\d{4})(?!\d)")
_SHORT_YEAR = re.compile(
    r"(?i)(?<![\d:])(\d\d?[./ -](\d\d?|[a-z]{3,9})[./ -]|[a-z]{3,9}\.? \d\d?,? )'?\d\d(?![\d:])"
)
_EAST_ASIAN = re.compile(r"(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日일]")
_YEAR_FIRST = re.compile(r"(\d{4})[./ -]+(\d\d?)[./ -]+(\d\d?)")
_CLOCK = re.compile(
    r"(?<![\d.:+-])(\d\d?)(?::|\.(?=\d\d(?:\.\d\d)?(?![\d.]))| ?[h時时시] ?)(\d\d?)"
    r"(?:(?:[:.]|[分분] ?)(\d\d?))?(?!\d)"
)
_OFFSET = re.compile(r"([+-])(\d\d?):?(\d\d)?(?!\d)")
_UNIVERSAL = re.compile(r"(?i)\b(UTC|GMT|Greenwich Mean Time|Coordinated Universal Time)\b")
# Parsed against both defaults, a part that the text lacks shows as a difference.
_DEFAULTS = datetime(2000, 1, 1), datetime(2004, 3, 2, 1)
_LONGEST = 120


def read_date(value: object, order: Order | None = None) -> str | None:
    """ISO 8601 at the precision given, or None if the value is no date or could be two."""
    text = value.isoformat() if isinstance(value, date) else str(value).strip()
    if len(text) > _LONGEST:
        return None
    if _PARTIAL.fullmatch(text):
        return text
    if number := _NUMBER.fullmatch(text):
        return _from_digits(number[1])
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return _spelled_out(text, order)
    return moment.date().isoformat() if len(text) <= 10 else moment.isoformat()


def why_unread(text: str) -> str:
    """The remark for a date that `read_date` refused."""
    if possible_orders(text) and read_date(text, "day-first"):
        return EITHER_ORDER
    if re.fullmatch(r"[2-6]\d{4}(\.\d+)?", text):  # counted from 1900, or from 1904
        return SERIAL
    return SHORT_YEAR if _SHORT_YEAR.search(text[:_LONGEST]) else NOT_UNDERSTOOD


def possible_orders(text: str) -> tuple[Order, ...]:
    """One for 25/08/2017, two for 05/08/2017, none where the order does not matter."""
    found = _YEAR_LAST.search(text[:_LONGEST])
    if not found:
        return ()
    first, second = int(found[1]), int(found[2])
    if first == second or not 1 <= min(first, second) <= 12 or max(first, second) > 31:
        return ()
    if max(first, second) <= 12:
        return ("day-first", "month-first")
    return ("day-first",) if first > 12 else ("month-first",)


def read_capture(value: object) -> str | None:
    """An ISO timestamp in UTC, to the second."""
    if isinstance(value, str):
        with suppress(ValueError, OverflowError):
            moment = datetime.fromisoformat(value)
            moment = moment.astimezone(UTC) if moment.tzinfo else moment
            return moment.replace(tzinfo=None).isoformat(timespec="seconds") + "Z"
    return None


def _from_digits(digits: str) -> str | None:
    """A stamp such as 20170825103000, or Unix time in seconds down to nanoseconds."""
    if _STAMP.fullmatch(digits):
        if len(digits) == 10:  # an hour of some day, and a Unix time too
            return None
        with suppress(ValueError):
            stamp = datetime.strptime(digits.ljust(14, "0"), "%Y%m%d%H%M%S")
            return stamp.replace(tzinfo=UTC).isoformat()
        return None
    for per_second in (1, 10**3, 10**6, 10**9):
        # From 1973 to 2100, so that only one unit fits.
        if 10**8 <= (seconds := int(digits) // per_second) < 4_102_444_800:
            return datetime.fromtimestamp(seconds, UTC).isoformat()
    return None


def _spelled_out(text: str, order: Order | None) -> str | None:
    text = _EAST_ASIAN.sub(r"\1-\2-\3 ", text)
    if found := _YEAR_LAST.search(text):
        orders = possible_orders(text)
        if len(orders) == 2 and not order:
            return None
        order = orders[0] if len(orders) == 1 else order
        day, month = found.group(1, 2) if order == "day-first" else found.group(2, 1)
        text = f"{found[3]}-{month}-{day} {text[: found.start()]} {text[found.end() :]}"
    return _in_english(text) or (_in_any_language(text) if YEAR.search(text) else None)


def _in_english(text: str) -> str | None:
    from dateutil.parser import parse

    # dateutil reads GMT+0200 as two hours west, and fails on the name that JavaScript adds.
    text = re.sub(r"(GMT|UTC)(?=[+-]\d)|\(.*\)$", " ", text)
    year_first = bool(re.match(r"\d{4}\D", text))
    try:
        one = parse(text, default=_DEFAULTS[0], tzinfos=_offset)
        other = parse(text, default=_DEFAULTS[1], tzinfos=_offset, dayfirst=not year_first)
        whole = one.isoformat()
    except (ValueError, ArithmeticError):
        return None
    if (one.year, one.month) != (other.year, other.month) or whole[:4] not in text:
        return None
    if one.day != other.day:
        return whole[:7]
    return whole if one.hour == other.hour else whole[:10]


def _in_any_language(text: str) -> str | None:
    """The time is read apart, since a day comes again and again and is slow to read."""
    year = YEAR.search(text)
    clock = _CLOCK.search(text, year.end() if year else 0)
    if not clock:
        return read_day(text)
    before, after = text[: clock.start()], text[clock.end() :]
    between = re.split(r"\d", before)[-1]  # "at", in whichever language
    written = before.removesuffix(between)
    numeric = _YEAR_FIRST.fullmatch(written)
    day = "{}-{:0>2}-{:0>2}".format(*numeric.groups()) if numeric else read_day(written)
    hour, minute, second = (int(part or 0) for part in clock.groups())
    words = after.split()
    nearby = ["".join(words[:2]), *words[:1], *between.split()[-1:], between.strip()[-2:]]
    if 1 <= hour <= 12 and (half := next(filter(None, map(half_of_day, nearby)), None)):
        hour = hour % 12 + 12 * (half == "pm")
    try:
        moment = time(hour, minute, second, tzinfo=_zone(after))
        return datetime.combine(date.fromisoformat(day or ""), moment).isoformat()
    except ValueError:
        return None


def _zone(text: str) -> timezone | None:
    """With only a zone's name, the time stays as it is written."""
    if found := _OFFSET.search(text):
        offset = timedelta(hours=int(found[2]), minutes=int(found[3] or 0))
        return timezone(-offset if found[1] == "-" else offset)
    return UTC if _UNIVERSAL.search(text) else None


def _offset(name: str | None, seconds: int | None) -> int | None:
    """A zone's name alone gives none: CST and IST each stand for several."""
    return seconds
