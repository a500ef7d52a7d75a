"""Numbers and truth values, as tables and filters write them."""

import math
import re

WHOLE = re.compile(r"(0|-?[1-9][0-9]{0,17})(\.0+)?")
_FRACTION = re.compile(r"-?[0-9]{1,16}\.[0-9]{1,20}")
_EXPONENT = re.compile(r"-?[0-9]\.[0-9]{1,16}[Ee][+-][0-9]{1,2}")
_NUMBER = re.compile(r"[-+]?(?:[0-9]{1,40}(?:\.[0-9]+)?|\.[0-9]+)(?:[Ee][+-]?[0-9]{1,3})?")
_WORDS = {"true": True, "True": True, "TRUE": True, "false": False, "False": False, "FALSE": False}


def scalar_of(text: str) -> str | int | float | bool:
    """Only where nothing is lost: 007 and 1.10 stay as they are written."""
    if whole := WHOLE.fullmatch(text):
        return int(whole[1])
    if (_FRACTION.fullmatch(text) and repr(float(text)) == text) or _EXPONENT.fullmatch(text):
        return float(text)
    return _WORDS.get(text, text)


def number_of(value: object) -> int | float | None:
    """What it is worth in a comparison. Here 007 and 1.10 are numbers too."""
    text = str(value).strip()
    if whole := WHOLE.fullmatch(text):
        return int(whole[1])
    return float(text) if _NUMBER.fullmatch(text) and math.isfinite(float(text)) else None
