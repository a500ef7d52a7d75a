"""The header of a survey tool's export, which takes two or three rows."""

import re
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from sumlens.indexer.tables.columns import folded

_IMPORT_ID = re.compile(r"""\{\s*["']ImportId["']""")  # Qualtrics
_OPEN_ENDED = "Open-Ended Response"  # SurveyMonkey
# In an answer, each of these holds a number or a date.
_BOOKKEEPING = frozenset(
    "startdate enddate recordeddate respondentid collectorid duration(inseconds) progress".split()
)


class SurveyHeader(NamedTuple):
    at: int
    rows: int
    names: list[str]


def survey_header(top: Sequence[Sequence[Any]], wanted: Collection[str]) -> SurveyHeader | None:
    """A column that is `wanted` by its question, in the second row, gets that for its name."""
    rows = [["" if cell is None else str(cell).strip() for cell in cells] for cells in top]
    for at, names in enumerate(rows[:-1]):
        second, third = rows[at + 1], rows[at + 2] if at + 2 < len(rows) else []
        if _has_import_ids(second):
            return SurveyHeader(at, 2, names)
        if _has_import_ids(third) or _are_labels(names, second):
            return SurveyHeader(at, 2 + _has_import_ids(third), _named(names, second, wanted))
    return None


def _has_import_ids(row: list[str]) -> bool:
    cells = list(filter(None, row))
    return bool(cells) and all(map(_IMPORT_ID.match, cells))


def _are_labels(names: list[str], row: list[str]) -> bool:
    pairs = [(folded(name[:500]), cell) for name, cell in zip(names, row, strict=False)]
    kept = [cell for name, cell in pairs if name in _BOOKKEEPING]
    if any(character.isdigit() for cell in kept for character in cell):
        return False
    if _OPEN_ENDED in row:
        return len(row) == 1 or sum(map(bool, names)) > 1  # or `names` is a title
    keys = {name for name, _ in pairs}
    repeated = any(name in _BOOKKEEPING and name == folded(cell) for name, cell in pairs)
    return (
        (repeated and row != names)
        or ({"responseid", "recordeddate"} <= keys and all(kept))
        or ({"respondentid", "collectorid"} <= keys and not any(kept))
        or pairs[:2] == [("v1", "ResponseID"), ("v2", "ResponseSet")]
    )


def _named(names: list[str], labels: list[str], wanted: Collection[str]) -> list[str]:
    """A question with several boxes is named only above the first."""
    asked = set(map(folded, wanted)) - set(map(folded, names))
    width = max(len(names), len(labels))
    named, question = [], ""
    for name, label in zip(names + [""] * width, (labels + [""] * width)[:width], strict=False):
        question = name or question
        if folded(label) in asked:
            named.append(label)
        else:
            named.append(name or (label and f"{question} - {label}"))
    return named
