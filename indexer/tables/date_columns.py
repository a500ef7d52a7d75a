"""Where no column is named as the date, find the one that holds dates."""

import re
from collections import defaultdict
from collections.abc import Iterable

from sumlens.indexer.tables.columns import folded
from sumlens.indexer.tables.dates import SHORT_YEAR, YEAR, read_date, why_unread

# Any id or amount could pass for a Unix time, and a version for a date with a short year.
_ABOUT_TIME = re.compile(
    r"(?i:date|time|created|posted|epoch|(\b|_)(sent|ts|at|utc|day)$)|[a-z]At$"
)
_NUMBER = re.compile(r"\d{8,19}(\.\d+)?")
_LONGEST = 120
_SHARE = 0.8  # people type "unknown" among their dates
# When an answer or message was sent, as survey tools and chats call it beside other dates.
_SENT = frozenset(
    """recordeddate completiontime submitdate datesubmitted submittedat ts timestampms zeitstempel
    horodateur marcatemporal carimbodedata/hora informazionicronologiche tijdstempel""".split()
)


def may_be_date(name: str, value: object) -> bool:
    """A quick look, which spares most columns the parsers."""
    if not isinstance(value, str | int | float) or name.startswith("date_as_written"):
        return False
    text = str(value)
    if not 6 <= len(text) <= _LONGEST:
        return False
    if _NUMBER.fullmatch(text):
        return bool(_ABOUT_TIME.search(name))
    if not isinstance(value, str) or "://" in text:
        return False
    return bool(YEAR.search(text) or (_ABOUT_TIME.search(name) and why_unread(text) == SHORT_YEAR))


def hold_dates(cells: Iterable[tuple[str, object]]) -> dict[str, bool]:
    """For each column that has a value among these."""
    columns = defaultdict(list)
    for name, value in cells:
        if value not in (None, ""):
            columns[name].append(value)
    return {name: _holds_dates(name, values) for name, values in columns.items()}


def _holds_dates(name: str, values: list[object]) -> bool:
    likely = [str(value) for value in values if may_be_date(name, value)]
    spare = len(likely) - _SHARE * len(values)
    for text in likely:
        if spare < 0:
            break
        spare -= not (read_date(text, "day-first") or _has_short_year(text))
    return spare >= 0


def _has_short_year(text: str) -> bool:
    return not YEAR.search(text) and why_unread(text) == SHORT_YEAR


def best_dates(verdicts: dict[str, bool]) -> list[str]:
    dated = [name for name, holds in verdicts.items() if holds]
    is_survey = any(folded(name) in ("respondentid", "responseid") for name in verdicts)
    sent = [name for name in dated if folded(name) in _SENT]
    return sent or [name for name in dated if is_survey and folded(name) == "enddate"] or dated
