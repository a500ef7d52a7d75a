"""Boilerplate, told by the evidence of the documents themselves. There is no list of sites."""

import numpy as np

from sumlens.analysis.arrays import Mask
from sumlens.analysis.corpus import Corpus
from sumlens.analysis.matching import Spans
from sumlens.text.boilerplate.labels import SIGNS, Rule, Uses
from sumlens.text.boilerplate.templates import Marks, Templates, inserted
from sumlens.text.prose import Prose

__all__ = ["Boilerplate", "Rule"]

_CLEAN_SHARE = 0.4  # of a phrase's documents, that must use it in their own text
_FREE_SHARE = 0.15  # the same at the head of an insert, where real names stand too


class Boilerplate:
    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.prose = Prose(corpus)
        self._templates = Templates(self.prose)
        self.tokens = _covered(corpus, self._templates.marks)
        self.sentences = self.prose.count(self.tokens) > 0

    def sentences_of(self, prose: Prose) -> Mask:
        """The sentences of any corpus that hold a template of this one."""
        if prose.corpus is self.corpus:
            return self.sentences
        return prose.count(_covered(prose.corpus, self._templates.marks_in(prose))) > 0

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
        varied = clean.where(corpus.first_of_its_kind[corpus.sentence_of[clean.start]])
        uses, witnesses = Uses(self.prose, self._templates.masked, varied), self._holders(varied)
        return self._in_templates(spans, clean) | {
            rule: (witnesses >= fewest) & holds(uses) for rule, holds, fewest in SIGNS
        }

    def _in_templates(self, spans: Spans, clean: Spans) -> dict[Rule, Mask]:
        """Few documents have it outside templates. The kind that holds it most names the rule."""
        marks, holders = self._templates.marks, self._holders(spans)
        hidden = self._holders(clean) < _CLEAN_SHARE * holders
        near_insert = inserted(marks.inserts, len(self.corpus), spared=0)
        free = self._holders(clean.where(~near_insert[clean.end - 1]))
        hidden |= (free < _FREE_SHARE * holders) & bool(len(marks.inserts))
        sentences = self.corpus.sentence_of[spans.start]
        places = marks.repeated[sentences], marks.framed[sentences], near_insert[spans.end - 1]
        kind = np.argmax(list(map(spans.share, places)), axis=0)
        rules: tuple[Rule, ...] = "repeated sentence", "byline", "teaser"
        return {rule: hidden & (kind == place) for place, rule in enumerate(rules)}

    def _holders(self, spans: Spans) -> np.ndarray:
        return spans.votes(self.corpus.doc_of)


def _covered(corpus: Corpus, marks: Marks) -> Mask:
    """By token."""
    whole = marks.repeated | marks.framed
    return whole.take(corpus.sentence_of) | inserted(marks.inserts, len(corpus))
