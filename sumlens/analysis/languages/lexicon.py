"""The closed word classes of each language."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from sumlens.analysis.tokenizer import fold

UNDETERMINED = "und"

_FOLDER = files(__package__) / "lexicons"
LANGUAGES = sorted(entry.name.removesuffix(".toml") for entry in _FOLDER.iterdir())


class Lexicon(NamedTuple):
    stopwords: frozenset[str] = frozenset()
    connectors: frozenset[str] = frozenset()  # stopwords that may stand inside a noun phrase
    calendar: frozenset[str] = frozenset()  # months, weekdays and units of time
    relative: frozenset[str] = frozenset()  # "last", "two": with a calendar word, a bare date
    reporting: frozenset[str] = frozenset()  # verbs of saying
    measures: frozenset[str] = frozenset()  # "a number of", "kind of"
    vague: frozenset[str] = frozenset()  # nouns that name nothing: "thing"
    offices: frozenset[str] = frozenset()  # they stand before a person's name: "senator"


def reads_as_english(language: str) -> bool:
    """Text too short to tell, such as a bare name, is treated as English."""
    return language in ("en", UNDETERMINED)


@cache
def lexicon(language: str) -> Lexicon:
    name = "en" if reads_as_english(language) else language
    text = (_FOLDER / f"{name}.toml").read_text("utf-8") if name in LANGUAGES else ""
    lists = tomllib.loads(text)
    for kind in ("stopwords", "connectors"):
        lists[kind] = lists.get(kind, "") + " &"
    return Lexicon(**{kind: frozenset(map(fold, words.split())) for kind, words in lists.items()})


@cache
def stopwords_of_any_language() -> frozenset[str]:
    return frozenset().union(*(lexicon(language).stopwords for language in LANGUAGES))
