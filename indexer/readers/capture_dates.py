"""When a record of a web archive was captured."""

import re
from contextlib import suppress
from email.utils import parsedate_to_datetime

from sumlens.indexer.tables.dates import read_capture

_STAMP = re.compile(r"(\d{8})(\d{2,6})\d{0,3}")  # as ARC writes it, at times with milliseconds
_PERIOD = re.compile(r"(\d{4})(?:-?(0[1-9]|1[0-2]))?")
_EARLIEST, _LATEST = "1980", "2100"  # a time outside these is from a clock that was never set


def capture_time(written: str) -> str | None:
    """In UTC, to the second. None unless it names a day that can be right."""
    stamp = _STAMP.fullmatch(written)
    time = (
        None if period_of(written) else read_capture("T".join(stamp.groups()) if stamp else written)
    )
    return time if time and _EARLIEST < time < _LATEST else None


def period_of(written: str) -> str:
    """The year or month, if that is all that is written."""
    found = _PERIOD.fullmatch(written)
    return "-".join(filter(None, found.groups())) if found and _EARLIEST < written < _LATEST else ""


def server_time(http_date: str, period: str) -> str | None:
    """The time of the response, unless it lies outside the period that the crawler gave."""
    with suppress(ValueError, OverflowError):
        time = capture_time(parsedate_to_datetime(http_date).isoformat())
        return time if time and time.startswith(period) else None
    return None
