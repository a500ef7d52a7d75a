"""Find paragraphs in text, and sentences in tokens."""

from itertools import pairwise

import numpy as np

from sumlens.analysis.arrays import Mask, before, run_sums
from sumlens.analysis.corpus import Corpus, Flag
from sumlens.analysis.tokenizer import TITLES

END_MARKS = frozenset(". ! ? … ... .... 。 ！ ？ ｡ ؟ ۔ । ։ ።".split())
CLOSERS = frozenset("\" ” “ ’ ' '' ) ] » « › 」 』 ）".split())
_NEED_NO_SPACE = frozenset("。！？｡")
_CONTINUERS = frozenset(",;:，、")
_LINE_ENDS = (*END_MARKS, *CLOSERS, ":")
_BEFORE_NUMBERS = "no nos art fig sec ch mar jun jul núm pág abs".split()
_DOTTED_ORDINALS = frozenset("de da no fi cs sk pl hu hr tr".split())
_WRAP_WIDTHS = range(30, 133)


def paragraphs(text: str) -> list[str]:
    """Each line is a paragraph, unless its break only wraps a longer one."""
    lines = [line.strip() for line in text.splitlines()]
    width = _wrap_width(lines)
    blocks = [lines[:1]]
    for line, following in pairwise(lines):
        if line and following and _wraps(line, following, width):
            blocks[-1].append(following)
        elif following:
            blocks.append([following])
    return [" ".join(block) for block in blocks]


def _wrap_width(lines: list[str]) -> int | None:
    """The width that the text was wrapped at, if many lines break in the middle of a sentence."""
    broken = sorted(
        len(line)
        for line, following in pairwise(lines)
        if following[:1].islower() and line and not line.endswith(_LINE_ENDS)
    )
    if not broken or 5 * len(broken) < sum(map(bool, lines)):
        return None
    width = broken[len(broken) * 3 // 4]
    return width if width in _WRAP_WIDTHS else None


def _wraps(line: str, following: str, width: int | None) -> bool:
    if width is not None and len(line) + len(following.partition(" ")[0]) >= 0.85 * width:
        return True
    if line.endswith(_LINE_ENDS):
        return False
    return line.endswith(",") or (following[0].islower() and len(line) >= _WRAP_WIDTHS.start)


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
    lower = corpus.forms_where(lambda form: form[0].islower())
    lower &= (run_sums(capital, corpus.doc_starts) > 0)[corpus.doc_of]
    opens = ~(end_mark | closer | lower | corpus.marks(_CONTINUERS))
    starts = past_closers(end_mark) & opens & (space | (capital & before(period)))
    starts |= past_closers(corpus.marks(_NEED_NO_SPACE)) & opens

    numbered = before(period & before(corpus.among(_BEFORE_NUMBERS))) & number
    short = corpus.token_lengths <= 2
    ordinal = number & short & (paragraph | corpus.written_in(_DOTTED_ORDINALS.__contains__))
    starts &= ~(numbered | before(period & before(ordinal)))

    # "in the U.S. The next day": only a capitalised function word shows that a sentence ended.
    dotted = corpus.forms_where(lambda form: form[-1] == ".")
    abbreviation = dotted & corpus.is_word & ~corpus.among(TITLES)
    starts |= past_closers(abbreviation) & capital & listed_stop & ~dotted
    return np.logical_or(starts, paragraph)
