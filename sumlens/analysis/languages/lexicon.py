"""The closed word classes of each language."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from sumlens.analysis.tokenizer import fold, words_of

UNDETERMINED = "und"

DATA = files(__package__) / "data"  # a folder for each language, named by its code
LANGUAGES = sorted(folder.name for folder in DATA.iterdir() if folder.is_dir())


class Lexicon(NamedTuple):
    stopwords: frozenset[str] = frozenset()
    connectors: frozenset[str] = frozenset()  # stopwords that may stand inside a noun phrase
    calendar: frozenset[str] = frozenset()  # months, weekdays and units of time
    relative: frozenset[str] = frozenset()  # "last", "two": with a calendar word, a bare date
    reporting: frozenset[str] = frozenset()  # verbs of saying
    measures: frozenset[str] = frozenset()  # "a number of", "kind of"
    vague: frozenset[str] = frozenset()  # nouns that name nothing: "thing"
    offices: frozenset[str] = frozenset()  # they stand before a person's name: "senator"
    verb_endings: frozenset[str] = frozenset()  # hardly any word but a verb has them
    participles: frozenset[str] = frozenset()  # before a noun they describe it: "developing"
    labels: frozenset[str] = frozenset()  # a page puts them before its text: "CLOSE", "FILE PHOTO"
    greetings: frozenset[str] = frozenset()  # they open an address to listeners: "dear"
    audiences: frozenset[str] = frozenset()  # they end one, as offices do: "colleagues"
    personal: frozenset[str] = frozenset()  # pronouns between a writer and readers: "your"
    pitches: frozenset[str] = frozenset()  # phrases in which a site speaks of itself: "sign up"
    credits: frozenset[str] = frozenset()  # phrases about a text's writers: "is the author of"


def reads_as_english(language: str) -> bool:
    """Text too short to tell, such as a bare name, is treated as English."""
    return language in ("en", UNDETERMINED)


@cache
def lexicon(language: str) -> Lexicon:
    name = "en" if reads_as_english(language) else language
    text = (DATA / name / "lexicon.toml").read_text("utf-8") if name in LANGUAGES else ""
    lists = tomllib.loads(text)
    for kind in ("stopwords", "connectors"):
        lists[kind] = lists.get(kind, "") + " &"
    return Lexicon(**{kind: _entries(listed) for kind, listed in lists.items()})


def _entries(listed: str | list[str]) -> frozenset[str]:
    """Words are listed in one string, and phrases in an array."""
    if isinstance(listed, str):
        return frozenset(map(fold, listed.split()))
    return frozenset(" ".join(words_of(phrase)) for phrase in listed)


@cache
def stopwords_of_any_language() -> frozenset[str]:
    return frozenset().union(*(lexicon(language).stopwords for language in LANGUAGES))
