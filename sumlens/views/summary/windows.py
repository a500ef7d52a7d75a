"""Step 3: glue by moving window."""

from collections import defaultdict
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
_SIDES = np.array([(1, 1), (1, 0), (0, 1)])  # whether words are added on the left, and on the right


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
        going = np.ones((len(self.candidates), len(_SIDES)), bool)
        for size in range(1, self.reach + 1):
            going &= (self.grown[:, None] + size * _SIDES <= self.reach).all(axis=2)
            owners, sides = going.nonzero()
            if not len(owners):
                break
            found = self.extensions(owners, _SIDES[sides], size)
            # What failed cannot succeed further out.
            going[owners, sides] = [trial in found for trial in range(len(owners))]
            usable = defaultdict(list)
            for trial, extension in found.items():
                if extension.usable:
                    usable[int(owners[trial])].append(extension)
            for owner, extensions in usable.items():
                best = max(extensions, key=lambda e: (bool(e.left and e.right), e.rate))
                if len(best.words) >= len(longest.get(owner, best).words):
                    longest[owner] = best
        return longest

    def extensions(self, owners: Ints, sides: Ints, size: int) -> dict[int, Extension]:
        """By trial, which is a phrase and its sides: the commonest extension, if common enough."""
        corpus, (left, right) = self.corpus, size * sides.T
        spans = self.spans.of_owners(owners)
        start, end = spans.start - left[spans.owner], spans.end + right[spans.owner]
        fits = (end - start <= self.options.max_ngram) & (start >= 0) & (end <= len(corpus))
        fits &= corpus.run_of.take(start, mode="clip") == corpus.run_of.take(end - 1, mode="clip")
        wider = spans._replace(start=start, end=end).where(fits)
        voting = self.voters[corpus.sentence_of[wider.start]]
        sentences = self.sentences[owners]
        needed = np.ceil(sentences * self.options.mvg_window_min_proper_noun_rate - 1e-9)
        least = np.maximum(needed.astype(np.int64), _LEAST_SENTENCES)
        winners, agreeing = elect_words(corpus, wider, corpus.sentence_of, voting, least)

        usable = np.ones(len(owners), bool)
        if self.shape:
            usable = agreeing.share(self.shape.hold(agreeing)) >= 0.5
            edges = np.array([agreeing.start, agreeing.end - size])[..., None] + np.arange(size)
            has_stopword = ~corpus.is_content[edges].all(axis=2) & (sides[agreeing.owner].T > 0)
            joined = (agreeing.share(has_stopword[0] | has_stopword[1]) >= 0.5).tolist()
            votes = agreeing.votes(self.evidence.voters).tolist()
            for trial in np.flatnonzero(usable).tolist():
                candidate = self.candidates[owners[trial]]
                usable[trial] = candidate.survives_as(votes[trial], joined[trial])
        return {
            at: Extension(words, left[at], right[at], agreed / sentences[at], usable[at])
            for at, (words, agreed) in winners.items()
        }
