"""Tell the language of a document."""

from functools import lru_cache

import pycld2
import regex

from sumlens.analysis.lexicon import LANGUAGES, UNDETERMINED, lexicon
from sumlens.analysis.tokenizer import words_of

_LOOKED_AT = 1500
_SHORT = 200
# CLD2 rejects control characters and noncharacters.
_REJECTED = regex.compile(r"\p{C}+")
_ISO_CODES = {"iw": "he", "jw": "jv", "nn": "no", "zh-Hant": "zh"}
_SAME_AS = {"nb": "no", "nn": "no", "fil": "tl"}
# ISO 639's codes for no one language, then codes that in users' data mean a missing value.
_NO_LANGUAGE = frozenset("mul mis zxx art  na nan nil unk".split())
_PRIVATE_USE = regex.compile(r"q[a-t][a-z]|x-.*").fullmatch
_LONGEST_TAG = 64


def language_code(value: str) -> str | None:
    """Sumlens's code for a language tag or locale: "en" for "eng", "EN" and "en_US.UTF-8".

    None if the value names no language.
    """
    if value in LANGUAGES:
        return value
    return _code_of_tag(value) if 2 <= len(value) <= _LONGEST_TAG else None


@lru_cache(maxsize=1024)
def _code_of_tag(value: str) -> str | None:
    from langcodes import Language

    try:
        tag = Language.get(value.strip().partition(".")[0])
    except ValueError:
        return None
    code = tag.prefer_macrolanguage().language
    if not code or code in _NO_LANGUAGE or _PRIVATE_USE(code):
        return None
    return _SAME_AS.get(code, code) if Language.make(code).is_valid() else None


def detect_language(text: str) -> str:
    """An ISO 639 code, or "und". It depends on this text alone."""
    start = max(0, (len(text) - _LOOKED_AT) // 2)  # the edges of a page are often chrome
    middle = " ".join(text[start : start + _LOOKED_AT].splitlines())
    if not middle.isprintable():
        middle = _REJECTED.sub(" ", middle)
    reliable, _, guesses = pycld2.detect(middle, isPlainText=True)
    code: str = _ISO_CODES.get(guesses[0][1], guesses[0][1])
    detected = code if reliable and code.isalpha() and code != "un" else UNDETERMINED
    if detected in LANGUAGES or (detected != UNDETERMINED and len(middle) > _SHORT):
        return detected
    # On a headline CLD2 often abstains, or takes Spanish for Galician. Function words decide.
    words = set(words_of(middle))
    votes = {name: len(words & lexicon(name).stopwords) for name in ("en", *LANGUAGES)}
    best = max(votes, key=votes.__getitem__)
    if votes[best] >= 2:
        return best
    # A few English words and a name pass for Scots, and would then get no stopwords or tags.
    return UNDETERMINED if votes["en"] and middle.isascii() else detected
