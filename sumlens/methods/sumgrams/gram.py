"""A phrase on its way from n-gram to sumgram."""

from dataclasses import dataclass, field
from typing import NamedTuple

from sumlens.analysis.corpus import Phrase
from sumlens.methods.sumgrams.models import Annotator, Reason

# Without `raw`, gluing must not bury a theme: "gulf coast" under a rarer "texas gulf coast".
_GLUED_SHARE = 0.4
_GLUED_VOTES = 2
# Across a preposition lies another thing, unless the two are hardly ever apart.
_JOINED_SHARE = 0.75
_JOINED_VOTES = 3


class Step(NamedTuple):
    before: Phrase
    annotator: Annotator
    after: Phrase


@dataclass(eq=False)
class Gram:
    base: Phrase  # content words only
    base_votes: int  # in the evidence, like the next two; never shown
    words: Phrase
    votes: int = 0
    occurrences: int = 0
    steps: list[Step] = field(default_factory=list)
    grown: tuple[int, int] = (0, 0)  # words that the window added, left and right
    salience: float = 0  # decides between phrases of equal count for the last places
    count: int = 0  # exact; it decides merging
    score: float = 0  # against another subset
    hidden: Reason | None = None

    unglued: "Gram | None" = None  # the spelling that it grew from, if that could be shown

    def become(self, words: Phrase, annotator: Annotator) -> None:
        if words != self.words:
            self.steps.append(Step(self.words, annotator, words))
            self.words = words

    def survives_as(self, votes: int, adds_stopword: bool) -> bool:
        if adds_stopword:
            return votes >= max(_JOINED_VOTES, _JOINED_SHARE * self.base_votes)
        return keeps_theme(votes, self.base_votes)


def keeps_theme(glued_count: int, base_count: int) -> bool:
    return glued_count >= max(_GLUED_VOTES, _GLUED_SHARE * base_count)


def in_order(part: Phrase, whole: Phrase) -> bool:
    """Whether the whole has the part's words in order, adjacent or not."""
    remaining = iter(whole)
    return all(word in remaining for word in part)
