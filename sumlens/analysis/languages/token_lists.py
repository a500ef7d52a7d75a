"""The lists by which text is cut into tokens and sentences, from each language's `tokens.toml`.

All languages' lists apply to every text, since a phrase in a query has no language.
"""

from sumlens.analysis.languages.folders import LANGUAGES, settings

_FILES = [settings(language, "tokens.toml") for language in LANGUAGES]


def _of_all(kind: str) -> frozenset[str]:
    return frozenset(word for lists in _FILES for word in lists.get(kind, "").split())


# These two keep their periods, so they hold no ordinary word: "sat." would swallow a sentence end.
TITLES = _of_all("titles")  # they end no sentence: "Dr.", "e.g."
ABBREVIATIONS = TITLES | _of_all("abbreviations")
# These two are also words, so their periods stay apart.
BEFORE_NUMBERS = _of_all("before_numbers")  # "No. 5"
IN_CITATIONS = _of_all("in_citations")  # "et al.", "op. cit."
ELISIONS = _of_all("elisions")  # with their apostrophe they are tokens: "l'Union"
PARTICLES = _of_all("particles")  # they are tokens, though written onto a noun: "변화는"
NO_PARTICLES = _of_all("no_particles")  # endings of words that only seem to have one: "민주주의"
