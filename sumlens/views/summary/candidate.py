"""A phrase on its way from n-gram to sumgram. Each step returns new ones."""

from collections.abc import Iterator
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from sumlens.analysis.corpus import Phrase
from sumlens.text.boilerplate import Rule
from sumlens.views.summary.models import Annotator, Reason

# Without `raw`, gluing must not bury a theme: "gulf coast" under a rarer "texas gulf coast".
_GLUED_SHARE = 0.4
_GLUED_VOTES = 2
# Across a preposition lies another thing, unless the two are hardly ever apart.
_JOINED_SHARE = 0.75
_JOINED_VOTES = 3


class Gluing(NamedTuple):
    before: Phrase
    annotator: Annotator
    after: Phrase


class Candidate(msgspec.Struct, frozen=True):
    base: Phrase  # the n-gram: content words only
    base_votes: int  # in the evidence, like `votes`; never shown
    words: Phrase
    history: tuple[Gluing, ...] = ()
    votes: int = 0
    original_votes: int = 0  # with copies of one text as one
    forms: float = 1  # the votes of all its case forms, for each of its own
    salience: float = 0  # decides between phrases that are otherwise equal
    promise: float = 0  # how well it is likely to rank, before it is counted
    count: int = 0  # exact
    score: float = 0  # unless it is ranked by count
    variants: tuple[Phrase, ...] = ()  # the spellings merged into it
    case_forms: tuple[Phrase, ...] = ()  # those of them that are the same words, declined

    def earlier_spellings(self) -> Iterator["Candidate"]:
        for place, gluing in enumerate(self.history):
            yield replace(self, words=gluing.before, history=self.history[:place])

    def glued(self, words: Phrase, annotator: Annotator) -> "Candidate":
        if words == self.words:
            return self
        history = (*self.history, Gluing(self.words, annotator, words))
        return replace(self, words=words, history=history)

    def survives_as(self, votes: int, adds_stopword: bool) -> bool:
        if adds_stopword:
            return votes >= max(_JOINED_VOTES, _JOINED_SHARE * self.base_votes)
        return votes >= max(_GLUED_VOTES, _GLUED_SHARE * self.base_votes)


class Hidden(NamedTuple):
    candidate: Candidate
    reason: Reason
    rule: Rule | None = None


def words_of_each(candidates: list[Candidate]) -> list[Phrase]:
    return [candidate.words for candidate in candidates]


def by_promise(candidate: Candidate) -> tuple[float, float, Phrase]:
    return -candidate.promise, -candidate.salience, candidate.words
