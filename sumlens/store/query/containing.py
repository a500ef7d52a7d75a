"""Match the values that hold a text, in any letter case. The text is never read as a pattern."""

import re
from collections import defaultdict
from functools import cache

from sumlens.errors import InvalidInput

_LONGEST_PATTERN = 1000  # OpenSearch's default for index.max_regex_length
_CASED = 0x1F000  # no later code point has another case
_PIECE = re.compile("[sS]{2}|.", re.DOTALL)  # ß in capitals is SS


def holds(value: str, text: str) -> bool:
    return _caseless(text) in _caseless(value)


def pattern_holding(text: str) -> str:
    """In Lucene's syntax, which has no flag for case before OpenSearch 3."""
    pattern = f".*{''.join(map(_in_any_case, _PIECE.findall(text)))}.*"
    if len(pattern.encode("utf-16-le")) // 2 > _LONGEST_PATTERN:
        raise InvalidInput("The text to find is too long.", "Give a part of it.", "contains")
    return pattern


def _in_any_case(piece: str) -> str:
    caseless = _caseless(piece)
    letters = _letters().get(caseless)
    if not letters:
        return piece if piece.isalnum() else f"\\{piece}"
    if len(caseless) == 1:
        return f"[{letters}]"
    return f"([{letters}]|{''.join(map(_in_any_case, caseless))})"


def _caseless(text: str) -> str:
    """The Turkish dotted and dotless i are taken for the plain one."""
    return text.upper().casefold().replace("i\u0307", "i")


@cache
def _letters() -> dict[str, str]:
    """The letters that have another case, by their caseless form."""
    letters: dict[str, str] = defaultdict(str)
    for letter in map(chr, range(_CASED)):
        if letter.lower() != letter or letter.upper() != letter:
            letters[_caseless(letter)] += letter
    return letters
