"""Boilerplate, told by the evidence of the documents themselves. There is no list of sites."""

import numpy as np

from sumlens.analysis.arrays import Floats, Mask
from sumlens.analysis.corpus import Corpus
from sumlens.analysis.matching import Spans
from sumlens.text.boilerplate.labels import SIGNS, Rule, Uses
from sumlens.text.boilerplate.notices import Notices, notices
from sumlens.text.boilerplate.templates import Marks, Templates, inserted
from sumlens.text.passages import Passages
from sumlens.text.prose import Prose

__all__ = ["Boilerplate", "Rule"]

_CLEAN_SHARE = 0.4  # of a phrase's documents, that must use it in their own text
_FREE_SHARE = 0.15  # the same at the head of an insert, where real names stand too


class Boilerplate:
    def __init__(self, corpus: Corpus, passages: Passages | None = None) -> None:
        self.corpus = corpus
        self.prose = prose = Prose(corpus)
        self._prose = {corpus: prose}
        self._templates = Templates(prose)
        if passages:
            self._templates.spare(prose, (passages.strength > 0) & prose.expected)
        self._notices = notices(prose)
        in_sentences = _covered(corpus, self._templates.marks, self._notices)
        self.sentences = _marked(prose, in_sentences)
        self._near_insert = inserted(self._templates.marks.inserts, len(corpus), spared=0)
        self.tokens = in_sentences
        self.tokens[prose.lead_ins.tokens(corpus)] = True

    def prose_of(self, corpus: Corpus) -> Prose:
        if corpus not in self._prose:
            self._prose[corpus] = Prose(corpus)
        return self._prose[corpus]

    def sentences_of(self, prose: Prose) -> Mask:
        """The sentences of any corpus that hold a notice, or a template of this one."""
        if prose.corpus is self.corpus:
            return self.sentences
        marks = self._templates.marks_in(prose)
        return _marked(prose, _covered(prose.corpus, marks, notices(prose)))

    def own_share(self, spans: Spans) -> Floats:
        """By owner: the share of its documents that have it in their own text."""
        own = ~(self.tokens[spans.end - 1] | self._near_insert[spans.end - 1])
        own &= self.prose.expected[self.corpus.sentence_of[spans.start]]
        shares: Floats = self._holders(spans.where(own)) / np.maximum(self._holders(spans), 1)
        return shares

    def hides(self, spans: Spans) -> Mask:
        """By owner: whether the phrase comes from templates, captions and the like."""
        hidden: Mask = np.any(list(self._verdicts(spans).values()), axis=0)
        return hidden

    def rules(self, spans: Spans) -> list[Rule | None]:
        """By owner: the first rule that hides it."""
        fired: list[Rule | None] = [None] * spans.owner_count
        for rule, holds in reversed(self._verdicts(spans).items()):
            for owner in np.flatnonzero(holds).tolist():
                fired[owner] = rule
        return fired

    def _verdicts(self, spans: Spans) -> dict[Rule, Mask]:
        corpus = self.corpus
        clean = spans.where(~self.tokens[spans.end - 1])
        # Copies of one story say nothing about how a phrase's surroundings vary.
        sentences = corpus.sentence_of[clean.start]
        varied = clean.where(corpus.first_of_its_kind[sentences] & ~self.prose.remarks[sentences])
        uses, witnesses = Uses(self.prose, self._templates.masked, varied), self._holders(varied)
        return self._in_templates(spans, clean) | {
            rule: (witnesses >= fewest) & holds(uses) for rule, holds, fewest in SIGNS
        }

    def _in_templates(self, spans: Spans, clean: Spans) -> dict[Rule, Mask]:
        """Few documents have it outside templates. The kind that holds it most names the rule."""
        marks, holders = self._templates.marks, self._holders(spans)
        hidden = self._holders(clean) < _CLEAN_SHARE * holders
        free = self._holders(clean.where(~self._near_insert[clean.end - 1]))
        hidden |= (free < _FREE_SHARE * holders) & bool(len(marks.inserts))
        sentences = self.corpus.sentence_of[spans.start]
        lead_ins = self.prose.lead_ins
        places: dict[Rule, Mask] = {
            "repeated sentence": marks.repeated[sentences],
            "byline": marks.framed[sentences],
            "teaser": self._near_insert[spans.end - 1],
            "pitch": self._notices.pitches[sentences],
            "credit": self._notices.credits[sentences],
            "lead-in": spans.end <= lead_ins.text_start[sentences],
            "greeting": spans.end <= lead_ins.greeting_end[sentences],
        }
        kind = np.argmax(list(map(spans.share, places.values())), axis=0)
        return {rule: hidden & (kind == place) for place, rule in enumerate(places)}

    def _holders(self, spans: Spans) -> np.ndarray:
        return spans.votes(self.corpus.doc_of)


def _covered(corpus: Corpus, marks: Marks, found: Notices) -> Mask:
    """By token."""
    whole = marks.repeated | marks.framed | found.pitches | found.credits
    return whole.take(corpus.sentence_of) | inserted(marks.inserts, len(corpus))


def _marked(prose: Prose, covered: Mask) -> Mask:
    """By sentence: it has such a token, or does nothing but greet."""
    return np.logical_or(prose.count(covered) > 0, prose.lead_ins.greeting_end > prose.last)
