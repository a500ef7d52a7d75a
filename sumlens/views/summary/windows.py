"""Step 3: glue by moving window."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from sumlens.analysis.arrays import Ints, Mask
from sumlens.analysis.corpus import Phrase
from sumlens.text.evidence import Evidence
from sumlens.text.noun_phrases import NounPhrases
from sumlens.text.prose import Prose
from sumlens.text.voting import elect_words
from sumlens.views.summary.candidate import Candidate
from sumlens.views.summary.models import SummaryOptions

_LEAST_SENTENCES = 2  # one sentence alone is no evidence


class Extension(NamedTuple):
    words: Phrase
    left: int
    right: int
    rate: float  # among the distinct sentences that hold the phrase
    usable: bool


def glue_windows(
    candidates: list[Candidate],
    evidence: Evidence,
    options: SummaryOptions,
    shape: NounPhrases | None,
) -> list[Candidate]:
    """Extend each phrase by the words that usually surround it.

    Given a `shape`, only noun phrases are taken. One side may then have to wait for the other,
    so a phrase that grew gets another turn.
    """
    glued, grown = list(candidates), np.zeros((len(candidates), 2), np.int64)
    growing = [] if options.no_mvg_window_glue_split_ngrams else list(range(len(glued)))
    # A copied sentence votes once, but people who give one short answer each do.
    voters = evidence.corpus.first_of_its_kind | (
        Prose(evidence.corpus).remarks if shape else False
    )
    while growing:
        some = [glued[at] for at in growing]
        window = Window(some, grown[growing], evidence, options, shape, voters)
        longest = {growing[owner]: best for owner, best in window.longest_extensions().items()}
        for at, extension in longest.items():
            glued[at] = glued[at].glued(extension.words, "mvg_window")
            grown[at] += extension.left, extension.right
        growing = list(longest) if shape else []
    return glued


class Window:
    def __init__(
        self,
        candidates: list[Candidate],
        grown: Ints,  # by candidate: the words added so far, left and right
        evidence: Evidence,
        options: SummaryOptions,
        shape: NounPhrases | None,
        voters: Mask,  # by sentence
    ) -> None:
        self.candidates, self.evidence, self.options, self.shape = (
            candidates,
            evidence,
            options,
            shape,
        )
        self.corpus = corpus = evidence.corpus
        self.spans = evidence.find([candidate.words for candidate in candidates])
        self.voters = voters
        voting = voters[corpus.sentence_of[self.spans.start]]
        self.sentences = self.spans.where(voting).votes(corpus.sentence_of)
        self.reach = (options.max_ngram - options.base_ngram) // 2
        self.grown = grown

    def longest_extensions(self) -> dict[int, Extension]:
        longest: dict[int, Extension] = {}
        lefts: Iterable[int] = range(len(self.candidates))
        rights = lefts
        for size in range(1, self.reach + 1):
            # A side that failed cannot succeed further out, nor as half of both sides.
            lefts, rights = self.extensions(lefts, size, 0), self.extensions(rights, 0, size)
            sides = self.extensions(lefts.keys() & rights.keys(), size, size), lefts, rights
            for owner in lefts.keys() | rights.keys():
                usable = [side[owner] for side in sides if owner in side and side[owner].usable]
                best = max(usable, key=lambda e: (bool(e.left and e.right), e.rate), default=None)
                if best and len(best.words) >= len(longest.get(owner, best).words):
                    longest[owner] = best
        return longest

    def extensions(self, owners: Iterable[int], left: int, right: int) -> dict[int, Extension]:
        """Each phrase's commonest extension by so many words, if it is common enough."""
        corpus = self.corpus
        asked = np.zeros(len(self.candidates), bool)
        asked[list(owners)] = True
        asked &= (self.grown + np.array([left, right]) <= self.reach).all(axis=1)
        if not asked.any():
            return {}
        spans = self.spans.where(asked[self.spans.owner])
        wider = spans._replace(start=spans.start - left, end=spans.end + right)
        fits = wider.end - wider.start <= self.options.max_ngram
        wider = wider.where(fits & (wider.start >= 0) & (wider.end <= len(corpus)))
        wider = wider.where(corpus.run_of[wider.start] == corpus.run_of[wider.end - 1])
        voting = self.voters[corpus.sentence_of[wider.start]]
        needed = np.ceil(self.sentences * self.options.mvg_window_min_proper_noun_rate - 1e-9)
        least = np.maximum(needed.astype(np.int64), _LEAST_SENTENCES)
        winners, agreeing = elect_words(corpus, wider, corpus.sentence_of, voting, least)

        usable = np.ones(len(self.candidates), bool)
        if self.shape:
            votes = agreeing.votes(self.evidence.voters)
            usable = agreeing.share(self.shape.hold(agreeing)) >= 0.5
            added = np.array([*range(left), *range(-right, 0)])
            tokens = np.where(added < 0, agreeing.end[:, None], agreeing.start[:, None]) + added
            joined = agreeing.share(~corpus.is_content[tokens].all(axis=1)) >= 0.5
            for owner in winners:
                usable[owner] &= self.candidates[owner].survives_as(votes[owner], joined[owner])
        return {
            owner: Extension(words, left, right, sentences / self.sentences[owner], usable[owner])
            for owner, (words, sentences) in winners.items()
        }
