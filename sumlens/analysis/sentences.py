"""Find sentences in tokens."""

import numpy as np

from sumlens.analysis.arrays import Mask, after, before, gaps, run_sums
from sumlens.analysis.corpus import Corpus, Flag
from sumlens.analysis.languages.token_lists import BEFORE_NUMBERS, IN_CITATIONS, TITLES

END_MARKS = frozenset(". ! ? … ... .... 。 ！ ？ ｡ ؟ ۔ । ։ ።".split())
CLOSERS = frozenset("\" ” “ ’ ' '' ) ] » « › 」 』 ）".split())
_NEED_NO_SPACE = frozenset("。！？｡")
_CONTINUERS = frozenset(",;:，、")
_BRACKETS = frozenset("([")


def sentence_starts(corpus: Corpus, listed_stop: Mask) -> Mask:
    """The tokens that start a sentence. The corpus has its flags but SENTENCE, STOP, HEADLINE."""
    paragraph, space = corpus.has(Flag.PARAGRAPH), corpus.has(Flag.SPACE)
    capital, end_mark = corpus.has(Flag.CAPITAL), corpus.has(Flag.END_MARK)
    number = corpus.has(Flag.NUMBER)
    closer = corpus.marks(CLOSERS) & ~space

    def past_closers(mark: Mask) -> Mask:
        for _ in range(3):
            mark = mark | (closer & before(mark))
        return before(mark)

    period = corpus.marks({"."})
    lower = np.strings.islower(corpus.edges.first).take(corpus.form_ids)
    lower &= (run_sums(capital, corpus.doc_starts) > 0).repeat(gaps(corpus.doc_starts))
    opens = ~(end_mark | closer | lower | corpus.marks(_CONTINUERS))
    starts = past_closers(end_mark) & opens & (space | (capital & before(period)))
    starts |= past_closers(corpus.marks(_NEED_NO_SPACE)) & opens

    bracket = corpus.marks(_BRACKETS)
    numbered = before(period & before(corpus.among(BEFORE_NUMBERS)))
    numbered &= number | (bracket & after(number))
    cited = past_closers(period & before(corpus.among(IN_CITATIONS)))
    cited &= ~(capital | (~corpus.is_word & ~bracket & after(capital)))
    short = corpus.token_lengths <= 2
    ordinal = number & short & (paragraph | corpus.where(lambda lexicon: lexicon.dotted_ordinals))
    starts &= ~(numbered | cited | before(period & before(ordinal)))

    # "in the U.S. The next day": only a capitalised function word shows that a sentence ended.
    dotted = (corpus.edges.last == ".").take(corpus.form_ids)
    abbreviation = dotted & corpus.is_word & ~corpus.among(TITLES)
    starts |= past_closers(abbreviation) & capital & listed_stop & ~dotted
    return np.logical_or(starts, paragraph)
