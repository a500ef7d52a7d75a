"""Tell a whole phrase from a piece of a longer one."""

import numpy as np

from sumlens.analysis.arrays import Ints, Mask, before, offsets
from sumlens.analysis.corpus import Corpus, Flag
from sumlens.analysis.matching import Spans
from sumlens.text.noun_phrases import WordOrder, tagged

_OFFICE_WORDS = 4  # before a name: "Secretary of Homeland Security"


class Wholeness:
    def __init__(self, corpus: Corpus, content: Mask) -> None:
        order = WordOrder(corpus, content)
        dated = corpus.listed(lambda lexicon: lexicon.calendar | lexicon.relative)
        nouns = tagged(corpus, "NOUN", "PROPN") & ~dated | tagged(corpus, "NNS")  # "waiting times"
        # Where adjectives follow, it is one of them that goes on: "Guerre mondiale".
        goes_on = np.where(order.applies, order.trailing & before(order.nouns), nouns & content)
        self._goes_on = np.append(goes_on, False)
        self._goes_on[corpus.sentence_starts] = False
        name = tagged(corpus, "PROPN") & content & ~dated & ~corpus.has(Flag.HEADLINE)
        in_name = name & before(name) & ~corpus.has(Flag.SENTENCE)
        self._in_name = np.append(np.where(order.applies, order.in_name, in_name), False)
        self.offices = corpus.listed(lambda lexicon: lexicon.offices)
        self._offices_before = offsets(self.offices)

    def cuts(self, spans: Spans) -> tuple[Mask, Mask]:
        """By span: whether it is a piece of a longer name, and whether a noun follows it."""
        cut_name = self._in_name.take(spans.start)
        longer = np.flatnonzero(cut_name & (spans.end - spans.start > 1))
        start = spans.start.take(longer)
        cut_name[longer] = ~self.has_office(np.maximum(start - _OFFICE_WORDS, 0), start)
        return cut_name | self._in_name.take(spans.end), self._goes_on.take(spans.end)

    def has_office(self, start: Ints, end: Ints) -> Mask:
        return self._offices_before[end] > self._offices_before[start]
