"""Days, months and years, as the buckets of a timeline."""

import re
from calendar import monthrange
from datetime import date, timedelta
from typing import Literal, get_args

from sumlens.errors import InvalidInput

Interval = Literal["day", "month", "year"]
INTERVALS: dict[str, Interval] = {name: name for name in get_args(Interval)}
ALL_TIME = (date.min.isoformat(), date.max.isoformat())
_PERIOD = re.compile(r"(\d{4})(?:-(\d\d?)(?:-(\d\d?))?)?", re.ASCII)
_LENGTHS = {"day": 10, "month": 7, "year": 4}


def interval_for(first_day: str, last_day: str) -> Interval:
    """The finest that gives no more than about a hundred buckets."""
    days = (date.fromisoformat(last_day) - date.fromisoformat(first_day)).days
    return "day" if days <= 92 else "month" if days <= 8 * 366 else "year"


def day_of(written: str) -> str:
    """Of an ISO date or time. A year or a month counts as its first day."""
    return f"{written}-01-01"[:10]


def period_of(day: str, interval: Interval) -> str:
    return day[: _LENGTHS[interval]]


def days_of(period: str, parameter: str) -> tuple[str, str]:
    """The first and last day of a year, month or day."""
    try:
        if not (parts := _PERIOD.fullmatch(period.strip())):
            raise ValueError(period)
        year, first_month, last_month = int(parts[1]), int(parts[2] or 1), int(parts[2] or 12)
        first = date(year, first_month, int(parts[3] or 1))
        last = date(year, last_month, int(parts[3] or monthrange(year, last_month)[1]))
    except ValueError:
        raise InvalidInput(
            f"{period[:40]!r} is not a date.",
            "Give a year, month or day: 2017, 2017-08 or 2017-08-25.",
            parameter,
        ) from None
    return first.isoformat(), last.isoformat()


def day_after(day: str) -> str | None:
    return None if day == ALL_TIME[1] else (date.fromisoformat(day) + timedelta(1)).isoformat()


def periods_between(first_day: str, last_day: str, interval: Interval, most: int) -> list[str]:
    periods: list[str] = []
    day: str | None = first_day
    while day and day <= last_day and len(periods) < most:
        periods.append(period_of(day, interval))
        day = day_after(days_of(periods[-1], "interval")[1])
    return periods
