"""Months and the halves of the day in the main languages, as dateparser knows them."""

import re
from functools import cache, lru_cache
from typing import Any

_LANGUAGES = tuple(
    "en de fr es it pt nl pl ru uk tr sv da nb fi cs sk el hu ro bg ca id ar he hi ja zh ko".split()
)
_NUMBERS = re.compile(r"\d+")


@lru_cache(1 << 15)
def read_day(text: str) -> str | None:
    """ISO 8601 for a year, a month's name and perhaps a day. Nothing is filled in."""
    numbers = sorted(map(int, _NUMBERS.findall(text)))
    if not 1 <= len(numbers) <= 2 or not any(map(str.isalpha, text)):
        return None
    # Written so, it is Croatian for October. In Polish it is November.
    languages = ("hr",) if ". listopada" in text else _LANGUAGES
    try:
        found = _parser(languages).get_date_data(text)
    except (ValueError, OverflowError):
        return None
    day = found.date_obj
    if day and found.period == "day" and numbers == [day.day, day.year]:
        return str(day.date())
    if day and found.period == "month" and numbers == [day.year]:
        return str(day.date())[:7]
    return None


@cache
def _parser(languages: tuple[str, ...]) -> Any:
    from dateparser.date import DateDataParser

    settings: Any = {"PARSERS": ["absolute-time"], "REQUIRE_PARTS": ["month", "year"]}
    return DateDataParser(languages=list(languages), settings=settings)


def half_of_day(word: str) -> str | None:
    """Whether the word means "am" or "pm"."""
    return _halves().get(_bare(word))


@cache
def _halves() -> dict[str, str]:
    from dateparser.languages.loader import default_loader

    locales = list(default_loader.get_locales(languages=list(_LANGUAGES)))
    return {_bare(w): half for each in locales for half in ("am", "pm") for w in each.info[half]}


def _bare(word: str) -> str:
    return re.sub(r"[\s.,]", "", word).lower()
