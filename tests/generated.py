"""Seeded documents whose sentences and function words are known without Sumlens."""

import random
from collections import Counter
from typing import NamedTuple

from sklearn.feature_extraction.text import CountVectorizer

# "die" and "war" are content in English and function words in German.
FUNCTION_WORDS = {
    "en": "the of in and a for with".split(),
    "es": "el de la en y con".split(),
    "de": "die der war und mit in".split(),
}
_NAMES = (
    "Federal Emergency Management Agency|Corpus Christi|São Paulo|Angela Merkel|H1N1 vaccine|"
    "National Hurricane Center|Buenos Aires|Red Cross|Port Arthur Water Supply Control Board"
).split("|")
_PHRASES = {
    "en": "the Gulf of Mexico|inches of rain|heavy rain|war crimes|rain inches|die young|"
    "emergency management|a storm surge|storm surge warning|inches and rain|the civil war",
    "es": "el cambio climático|la tasa de interés|tasa en interés|fuerte lluvia|la guerra civil",
    "de": "die Regierung|war crimes|der starke Regen|große Koalition|Bank der Länder",
}
_WORDS = "river bridge farmer harbor school market engine garden doctor island tower wheat".split()


class Generated(NamedTuple):
    id: str
    language: str
    sentences: list[str]
    group: int

    def record(self):
        text = " ".join(f"{sentence}." for sentence in self.sentences)
        return {"id": self.id, "text": text, "language": self.language, "group": self.group}


def generate(count, seed, sentences=6):
    rng = random.Random(seed)
    documents = []
    for number in range(count):
        language = rng.choice(["en", "en", "en", "es", "de"])
        written = [_sentence(rng, language) for _ in range(rng.randint(1, sentences))]
        documents.append(Generated(f"doc-{number}", language, written, rng.randrange(4)))
    return documents


def _sentence(rng, language):
    pieces = []
    for _ in range(rng.randint(2, 6)):
        pool = rng.choice([_NAMES, _PHRASES[language].split("|"), _WORDS])
        pieces.append(rng.choices(pool, [1 / (2 + rank) for rank in range(len(pool))])[0])
        pieces.append(rng.choice([" ", " ", ", ", f" {rng.choice(FUNCTION_WORDS[language])} "]))
    text = "".join(pieces[:-1])
    return text[0].upper() + text[1:]


def phrase_counts(documents, longest=10):
    """How many documents have each run of tokens within a sentence."""
    analyze = _analyzer((1, longest), None)
    return Counter(
        ngram
        for document in documents
        for ngram in {n for sentence in document.sentences for n in analyze(sentence)}
    )


def base_counts(documents, size, added=(), default=True):
    """How many documents have each n-gram, stopwords ignored, between punctuation marks."""
    analyzers = {
        language: _analyzer((size, size), [*added, *(words if default else ())] or None)
        for language, words in FUNCTION_WORDS.items()
    }
    return Counter(
        ngram
        for document in documents
        for ngram in {
            ngram
            for run in ",".join(document.sentences).split(",")
            for ngram in analyzers[document.language](run)
        }
    )


def _analyzer(sizes, stop_words):
    return CountVectorizer(
        ngram_range=sizes, stop_words=stop_words, token_pattern=r"\w+|,", preprocessor=str.casefold
    ).build_analyzer()
