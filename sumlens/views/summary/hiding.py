"""Step 4: hide what a person would not list: templates, dates, clauses and pieces of phrases."""

from collections.abc import Callable
from functools import cached_property
from math import log, log1p

import numpy as np
from msgspec.structs import replace

from sumlens.analysis.arrays import Floats, Mask, offsets
from sumlens.analysis.corpus import Flag, Phrase
from sumlens.analysis.matching import Spans
from sumlens.analysis.search_terms import unaccented
from sumlens.analysis.stems import stemmer_for
from sumlens.text.boilerplate import Boilerplate, Rule
from sumlens.text.noun_phrases import NounPhrases, tagged
from sumlens.text.wholeness import Wholeness
from sumlens.views.summary.candidate import Candidate, Hidden, by_promise, words_of_each
from sumlens.views.summary.models import Reason
from sumlens.views.summary.ngrams import Ngrams

_Why = tuple[Reason, Rule | None]
Promise = Callable[[list[Candidate], Spans], list[float]]

_MOSTLY = 0.5
_WHOLE_SHARE = 0.15  # "law enforcement" mostly goes on to a noun; "U.S. District" always does
# A first sentence is worth about as much as twenty uses, and the fourth half of that.
_LEAD_WEIGHT, _LEAD_SENTENCES = 3, 3


class Hiding:
    def __init__(self, ngrams: Ngrams, fewest_witnesses: int) -> None:
        corpus, content = ngrams.evidence.corpus, ngrams.content
        self.fewest_witnesses = fewest_witnesses
        self._evidence, self._content = ngrams.evidence, ngrams.stream
        self._core = ngrams.core
        self.shape = NounPhrases(corpus, content)
        self.stem = stemmer_for(corpus)
        self._stems: dict[Phrase, Phrase] = {}
        self._check_grammar = ngrams.stopwords.default  # without function words there is none
        dated = corpus.listed(lambda lexicon: lexicon.calendar | lexicon.relative)
        self._substance_before = offsets(content & ~dated & ~corpus.has(Flag.NUMBER))
        self.wholeness = Wholeness(corpus, content)

    @cached_property
    def boilerplate(self) -> Boilerplate:
        return Boilerplate(self._evidence.corpus, self._evidence.passages)

    def hide(
        self, glued: list[Candidate], promise: Promise, foresee: Callable[[list[Candidate]], None]
    ) -> tuple[list[Candidate], list[Hidden]]:
        """Every whole spelling that gluing passed, the most promising first, and those hidden.

        Finding boilerplate takes longest, so `foresee` is told before it what may be shown.
        """
        passed = [*glued, *(earlier for each in glued for earlier in each.earlier_spellings())]
        spellings = list({candidate.words: candidate for candidate in reversed(passed)}.values())
        spans = self._evidence.find(words_of_each(spellings))
        inflected = spans
        if self._evidence.inflections.present:
            inflected = self._evidence.find_inflected(words_of_each(spellings))
        spellings = self._weighed(spellings, spans, inflected)
        promises = promise(spellings, spans)
        spellings = [replace(c, promise=p) for c, p in zip(spellings, promises, strict=True)]
        reasons = self._reasons(inflected)

        def showable() -> list[Candidate]:
            pairs = zip(spellings, reasons, strict=True)
            return sorted((c for c, why in pairs if c.promise and not why), key=by_promise)

        foresee(showable())
        for place, rule in enumerate(self.boilerplate.rules(spans)):
            if rule:
                reasons[place] = "boilerplate", rule
        finals = set(words_of_each(glued))
        pairs = zip(spellings, reasons, strict=True)
        hidden = [Hidden(c, *why) for c, why in pairs if why and c.words in finals]
        return showable(), sorted(hidden, key=lambda entry: by_promise(entry.candidate))

    def could_show(self, spans: Spans) -> Mask:
        """By span: it is a noun phrase, and more than a date."""
        return ~self._bare(spans) & (self.shape.hold(spans) | (not self._check_grammar))

    def stems(self, candidate: Candidate) -> Phrase:
        """Those of its `core`, without accents, and with hyphenated words taken apart."""
        if candidate.words not in self._stems:
            parts = " ".join(self._core(candidate)).replace("-", " ").split()
            self._stems[candidate.words] = tuple(map(unaccented, self.stem(parts)))
        return self._stems[candidate.words]

    def _bare(self, spans: Spans) -> Mask:
        bare: Mask = self._substance_before[spans.end] == self._substance_before[spans.start]
        return bare

    def _ends_in_date(self, spans: Spans) -> Mask:
        """By span: "told CNN on Monday" and "rain Monday" do, but "Black Friday" is a name."""
        corpus, last = self._evidence.corpus, spans.end - 1
        dates = corpus.listed(lambda lexicon: lexicon.calendar) & tagged(corpus, "PROPN")
        return dates[last] & (last > spans.start) & ~corpus.has(Flag.CAPITAL)[last - 1]

    def _reasons(self, spans: Spans) -> list[_Why | None]:
        """By candidate: whether its own words hide it."""
        verdicts: list[tuple[Reason, Mask]] = [
            ("date or number", spans.share(self._bare(spans)) >= _MOSTLY)
        ]
        if self._check_grammar:
            whole = ~np.logical_or(*self.wholeness.cuts(spans))
            # An office that mostly comes with its holder's name is a piece of that name.
            least = np.where(
                spans.share(self.wholeness.offices[spans.end - 1]) > 0, _MOSTLY, _WHOLE_SHARE
            )
            verdicts += [
                ("not a noun phrase", spans.share(self.shape.hold(spans)) < _MOSTLY),
                ("fragment", spans.share(whole) < least),
            ]
        verdicts.append(("date or number", spans.share(self._ends_in_date(spans)) >= _MOSTLY))
        return [
            next(((reason, None) for reason, holds in verdicts if holds[place]), None)
            for place in range(spans.owner_count)
        ]

    def _weighed(
        self, candidates: list[Candidate], spans: Spans, inflected: Spans
    ) -> list[Candidate]:
        evidence = self._evidence
        originals = spans.where(evidence.originals[evidence.corpus.doc_of[spans.start]])
        own_votes = spans.votes(evidence.voters)
        columns = (
            own_votes,
            inflected.votes(evidence.voters) / np.maximum(own_votes, 1),
            originals.votes(evidence.voters),
            spans.counts(),
            self._prominence(spans),
        )
        return [
            replace(
                c,
                votes=votes,
                forms=forms,
                original_votes=own,
                salience=self._salience(c, uses) + lead,
            )
            for c, votes, forms, own, uses, lead in zip(
                candidates, *(column.tolist() for column in columns), strict=True
            )
        ]

    def _prominence(self, spans: Spans) -> Floats:
        """By owner: what a document opens with is its subject, and names come up in passing."""
        corpus = self._evidence.corpus
        places = corpus.source_sentences[corpus.sentence_of[spans.start]]
        lead = np.zeros(spans.owner_count)
        np.maximum.at(lead, spans.owner, _LEAD_WEIGHT / (1 + places / _LEAD_SENTENCES))
        return lead - spans.share(tagged(corpus, "PROPN")[spans.end - 1])

    def _salience(self, candidate: Candidate, uses: int) -> float:
        """High for a compact phrase, often repeated, whose words the documents dwell on."""
        index, counts = self._evidence.corpus.word_index, self._content.word_counts
        dwelling = sum(log1p(counts[index[word]]) for word in candidate.base) / len(candidate.base)
        stopwords = sum(not counts[index[word]] for word in candidate.words)
        return log(uses) + dwelling - stopwords
