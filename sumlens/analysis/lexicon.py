"""The closed word classes of each language, and how it writes a phrase."""

import tomllib
from collections import Counter
from functools import cache
from typing import Any, NamedTuple

from sumlens.analysis.languages.folders import DATA, LANGUAGES, settings
from sumlens.analysis.tokenizer import fold, words_of

UNDETERMINED = "und"
DEFAULT_LANGUAGE = "en"  # of a search, of a server's notices, and of text too short to tell
_NOTICEABLE = 0.1  # of the documents; fewer seldom give a top phrase, and may be misjudged
_COMMON = tomllib.loads((DATA / "any.toml").read_text("utf-8"))


class Lexicon(NamedTuple):
    stopwords: frozenset[str] = frozenset()
    stop_phrases: frozenset[str] = frozenset()  # they do a stopword's job: "et al", "sin embargo"
    also_nouns: frozenset[str] = frozenset()  # stopwords unless they are tagged as nouns: "will"
    connectors: frozenset[str] = frozenset()  # stopwords that may stand inside a noun phrase
    name_connectors: frozenset[str] = frozenset()  # those that join one name: "Bank of England"
    asides: frozenset[str] = frozenset()  # adjectives that name no kind of thing: "various"
    courtesies: frozenset[str] = frozenset()  # titles that anyone has: "Mr."
    cues: frozenset[str] = frozenset()  # phrases that announce a summary: "in conclusion"
    calendar: frozenset[str] = frozenset()  # months, weekdays and units of time
    relative: frozenset[str] = frozenset()  # "last", "two": with a calendar word, a bare date
    reporting: frozenset[str] = frozenset()  # verbs of saying
    measures: frozenset[str] = frozenset()  # "a number of", "kind of"
    vague: frozenset[str] = frozenset()  # nouns that name nothing: "thing"
    circumstances: frozenset[str] = frozenset()  # they say when: "after", "amid"
    furniture: frozenset[str] = frozenset()  # what any web page says of itself: "homepage"
    offices: frozenset[str] = frozenset()  # they stand before a person's name: "senator"
    verb_endings: frozenset[str] = frozenset()  # hardly any word but a verb has them
    plural_endings: frozenset[str] = frozenset()  # they are added to the singular
    adjective_endings: frozenset[str] = frozenset()  # the dictionary form has none of them
    noun_endings: frozenset[str] = frozenset()  # if listed, no other noun shows its case
    participles: frozenset[str] = frozenset()  # before a noun they describe it: "developing"
    labels: frozenset[str] = frozenset()  # a page puts them before its text: "CLOSE", "FILE PHOTO"
    greetings: frozenset[str] = frozenset()  # they open an address to listeners: "dear"
    salutations: frozenset[str] = frozenset()  # those of them that greet whoever follows: "hi"
    farewells: frozenset[str] = frozenset()  # a comma and a letter's signature follow: "regards"
    audiences: frozenset[str] = frozenset()  # they end one, as offices do: "colleagues"
    personal: frozenset[str] = frozenset()  # pronouns between a writer and readers: "your"
    pitches: frozenset[str] = frozenset()  # phrases in which a site speaks of itself: "sign up"
    credits: frozenset[str] = frozenset()  # phrases about a text's writers: "is the author of"
    # What a page says in place of its content:
    not_found: frozenset[str] = frozenset()  # "the page you requested"
    errors: frozenset[str] = frozenset()  # "internal server error"
    logins: frozenset[str] = frozenset()  # "sign in to continue"
    cookies: frozenset[str] = frozenset()  # "we use cookies"
    robot_checks: frozenset[str] = frozenset()  # "checking your browser"
    parked: frozenset[str] = frozenset()  # "buy this domain"
    footers: frozenset[str] = frozenset()  # "all rights reserved"
    site_words: frozenset[str] = frozenset()  # the other words of such pages and of menus: "home"
    voices: frozenset[str] = frozenset()  # they show that a person speaks or is reported: "my"

    adjectives_follow: bool = False  # "banque centrale"
    declines: bool = False  # nouns have cases, and only a genitive or a name extends one
    writes_compounds: bool = False  # one word may be a phrase: "Klimaschutzgesetz"
    capitalizes_nouns: bool = False
    articles_open_names: bool = True  # a capital shows it: "en El Salvador", but not "Ihre Daten"
    dotted_ordinals: bool = False  # "am 3. Mai"
    writes_end_marks: bool = True

    @property
    def strings_nouns(self) -> bool:
        """Whether any noun may describe the next, as in "flood wall"."""
        return not (self.adjectives_follow or self.declines)


def read_as(language: str) -> str:
    """The language whose data applies."""
    return DEFAULT_LANGUAGE if language == UNDETERMINED else language


@cache
def lexicon(language: str) -> Lexicon:
    fields: dict[str, Any] = {
        kind: value if isinstance(value, bool) else _entries(value)
        for kind, value in settings(read_as(language), "lexicon.toml").items()
    }
    common = {kind: _entries(listed) | fields.get(kind, set()) for kind, listed in _COMMON.items()}
    return Lexicon(**fields | common)


def unlisted_languages(languages: list[str]) -> list[str]:
    """Given each document's language: those without word lists that more than a few are in."""
    counts = Counter(map(read_as, languages))
    common = (code for code, count in counts.items() if count >= _NOTICEABLE * len(languages))
    return sorted(code for code in common if code not in LANGUAGES)


def _entries(listed: str | list[str]) -> frozenset[str]:
    """Words are listed in one string, and phrases in an array."""
    if isinstance(listed, str):
        return frozenset(map(fold, listed.split()))
    return frozenset(" ".join(words_of(phrase)) for phrase in listed)


@cache
def stopwords_of_any_language() -> frozenset[str]:
    """Every word that may be a stopword somewhere."""
    lexicons = list(map(lexicon, LANGUAGES))
    in_phrases = (phrase.split() for each in lexicons for phrase in each.stop_phrases)
    return frozenset().union(*(each.stopwords for each in lexicons), *in_phrases)
