"""Mend words that were broken at a line's end: "infor-mation" joins, "long-term" does not."""

import re
from collections import Counter
from collections.abc import Iterable

BREAK = "\ufffe"  # stands for the hyphen and the end of the line

_BROKEN = re.compile(rf"(?<!\w)(\w*+){BREAK}(?=(\w*+))")
_WORD = re.compile(r"\w+")
_HYPHENATED = re.compile(r"(?<!\w)(\w++)[-‐](?=(\w++))")
_SHORTEST_PART = 3  # nearly any two letters are some word or name

Halves = tuple[str, str]


def mend_broken_words(text: str) -> str:
    """The spelling elsewhere in the text decides, or else which of the parts are English words."""
    broken: set[Halves] = set(_BROKEN.findall(text))
    if not broken:
        return text
    lowered = text.lower()
    solid, hyphenated = Counter(_WORD.findall(lowered)), Counter(_HYPHENATED.findall(lowered))
    compounds, unseen = set(), []
    for left, right in broken:
        apart = hyphenated[left.lower(), right.lower()]
        together = solid[(left + right).lower()]
        if apart > together or (not together and _cannot_be_one_word(left, right)):
            compounds.add((left, right))
        elif not together and min(len(left), len(right)) >= _SHORTEST_PART:
            unseen.append((left, right))
    if unseen:
        compounds.update(_english_compounds(unseen, text))
    return _BROKEN.sub(lambda found: found[1] + "-" * (found.groups() in compounds), text)


def _cannot_be_one_word(left: str, right: str) -> bool:
    """Such as "Anglo-Saxon", "COVID-19", "EU-wide" and "e-mail", but not a word in capitals."""
    if len(left) < 2 or left[-1].isdigit() or right[:1].isdigit():
        return True
    if left in ("Mc", "Mac"):
        return False
    return (left[-1].islower() and right[:1].isupper()) or (left.isupper() and right.islower())


def _english_compounds(pairs: list[Halves], text: str) -> Iterable[Halves]:
    """Those that are two words, and are no word when joined."""
    from sumlens.analysis.language_detection import detect_language
    from sumlens.analysis.tagging.tagger import known

    if detect_language(text.replace(BREAK, "")) != "en":
        return []
    words = known([word for left, right in pairs for word in (left, right, left + right)])
    rows = zip(pairs, words.reshape(-1, 3).tolist(), strict=True)
    return [pair for pair, (left, right, whole) in rows if left and right and not whole]
