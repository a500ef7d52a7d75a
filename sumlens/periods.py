"""Days, months and years, as the buckets of a timeline."""

from datetime import date
from typing import Literal

Interval = Literal["day", "month", "year"]
_LENGTHS = {"day": 10, "month": 7, "year": 4}


def interval_for(first_day: str, last_day: str) -> Interval:
    """The finest that gives no more than about a hundred buckets."""
    days = (date.fromisoformat(last_day) - date.fromisoformat(first_day)).days
    return "day" if days <= 92 else "month" if days <= 8 * 366 else "year"


def period_of(day: str, interval: Interval) -> str:
    return day[: _LENGTHS[interval]]
