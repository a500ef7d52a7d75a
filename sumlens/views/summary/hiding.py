"""Step 4: hide what a person would not list: templates, dates, clauses and pieces of phrases."""

from collections.abc import Callable
from functools import cached_property
from math import log, log1p

import numpy as np
from msgspec.structs import replace

from sumlens.analysis.arrays import Floats, Mask, each, offsets
from sumlens.analysis.corpus import Flag, Phrase
from sumlens.analysis.languages.lexicon import lexicon
from sumlens.analysis.matching import Spans
from sumlens.text.boilerplate import Boilerplate, Rule
from sumlens.text.noun_phrases import NounPhrases, tagged
from sumlens.views.summary.candidate import Candidate, Hidden, by_votes, words_of_each
from sumlens.views.summary.models import Reason
from sumlens.views.summary.ngrams import Ngrams

_Why = tuple[Reason, Rule | None]

_MOSTLY = 0.5
_WHOLE_SHARE = 0.15  # "law enforcement" mostly goes on to a noun; "U.S. District" always does
# A first sentence is worth about as much as twenty uses, and the fourth half of that.
_LEAD_WEIGHT, _LEAD_SENTENCES = 3, 3


class Hiding:
    def __init__(self, ngrams: Ngrams) -> None:
        corpus, content = ngrams.evidence.corpus, ngrams.content
        self._evidence, self._content = ngrams.evidence, ngrams.stream
        self.shape = NounPhrases(corpus, content)
        self._check_grammar = ngrams.stopwords.default  # without function words there is none
        dated = corpus.listed(lambda lexicon: lexicon.calendar | lexicon.relative)
        self._substance_before = offsets(content & ~dated & ~corpus.has(Flag.NUMBER))
        nouns = tagged(corpus, "NOUN", "PROPN") & ~dated | tagged(corpus, "NNS")  # "waiting times"
        self._goes_on = np.append(nouns & content, False)
        self._goes_on[corpus.sentence_starts] = False

    @cached_property
    def boilerplate(self) -> Boilerplate:
        return Boilerplate(self._evidence.corpus)

    def hide(
        self, glued: list[Candidate], foresee: Callable[[list[Candidate]], None]
    ) -> tuple[list[Candidate], list[Hidden]]:
        """Distinct whole phrases, the commonest in the evidence first, and those hidden.

        Finding boilerplate takes longest, so `foresee` is told before it what may be shown.
        """
        glued = list({candidate.words: candidate for candidate in reversed(glued)}.values())
        origins = [Candidate(c.base, c.base_votes, c.history[0].before) for c in glued if c.history]
        spans = self._evidence.find(words_of_each(glued + origins))
        judged, reasons = (
            self._weighed(glued + origins, spans),
            self._reasons(glued + origins, spans),
        )
        foresee(_sorted_out(judged, len(glued), reasons)[0])
        for place, rule in enumerate(self.boilerplate.rules(spans)):
            if rule:
                reasons[place] = "boilerplate", rule
        return _sorted_out(judged, len(glued), reasons)

    def _reasons(self, candidates: list[Candidate], spans: Spans) -> list[_Why | None]:
        """By candidate: whether its own words hide it."""
        bare = self._substance_before[spans.end] == self._substance_before[spans.start]
        verdicts: list[tuple[Reason, Mask]] = [("date or number", spans.share(bare) >= _MOSTLY)]
        if self._check_grammar:
            verdicts += [
                ("not a noun phrase", spans.share(self.shape.hold(spans)) < _MOSTLY),
                ("fragment", spans.share(~self._goes_on[spans.end]) < _WHOLE_SHARE),
            ]
        verdicts.append(("date or number", each(_ends_in_date, words_of_each(candidates))))
        return [
            next(((reason, None) for reason, holds in verdicts if holds[place]), None)
            for place in range(len(candidates))
        ]

    def _weighed(self, candidates: list[Candidate], spans: Spans) -> list[Candidate]:
        columns = spans.votes(self._evidence.voters), spans.counts(), self._prominence(spans)
        return [
            replace(candidate, votes=votes, salience=self._salience(candidate, uses) + prominence)
            for candidate, votes, uses, prominence in zip(
                candidates, *(column.tolist() for column in columns), strict=True
            )
        ]

    def _prominence(self, spans: Spans) -> Floats:
        """By owner: what a document opens with is its subject, and names come up in passing."""
        corpus = self._evidence.corpus
        places = corpus.sentence_numbers[corpus.sentence_of[spans.start]]
        lead = np.zeros(spans.owner_count)
        np.maximum.at(lead, spans.owner, _LEAD_WEIGHT / (1 + places / _LEAD_SENTENCES))
        return lead - spans.share(tagged(corpus, "PROPN")[spans.end - 1])

    def _salience(self, candidate: Candidate, uses: int) -> float:
        """High for a compact phrase, often repeated, whose words the documents dwell on."""
        index, counts = self._evidence.corpus.word_index, self._content.word_counts
        dwelling = sum(log1p(counts[index[word]]) for word in candidate.base) / len(candidate.base)
        stopwords = sum(not counts[index[word]] for word in candidate.words)
        return log(uses) + dwelling - stopwords


def _ends_in_date(words: Phrase) -> bool:
    """As in "told CNN on Monday", which is tagged just as a name is."""
    return words[-2:-1] in (("on",), ("in",)) and words[-1] in lexicon("en").calendar


def _sorted_out(
    judged: list[Candidate], glued_count: int, reasons: list[_Why | None]
) -> tuple[list[Candidate], list[Hidden]]:
    """`judged` has the glued phrases, then the origin of each that grew.

    An origin stands in for its phrase if that is hidden.
    """
    origins = (
        None if why else c for c, why in list(zip(judged, reasons, strict=True))[glued_count:]
    )
    shown, hidden = [], []
    for candidate, why in zip(judged[:glued_count], reasons, strict=False):
        origin = next(origins) if candidate.history else None
        if not why:
            shown.append(replace(candidate, unglued=origin))
            continue
        hidden.append(Hidden(candidate, *why))
        shown += filter(None, [origin])
    hidden.sort(key=lambda entry: by_votes(entry.candidate))
    return sorted(shown, key=by_votes), hidden
