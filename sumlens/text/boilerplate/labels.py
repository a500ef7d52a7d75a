"""Signs that a phrase is a label or a credit, read from what surrounds its uses.

Each takes the uses of some phrases, and says by phrase whether the sign holds.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from sumlens.analysis.arrays import Hashes, Ints, Mask
from sumlens.analysis.corpus import Flag
from sumlens.analysis.matching import Spans
from sumlens.text.boilerplate.templates import PASSAGE
from sumlens.text.noun_phrases import tagged
from sumlens.text.prose import Prose
from sumlens.text.voting import tally

Rule = Literal[
    "repeated sentence",
    "byline",
    "teaser",
    "pitch",
    "credit",
    "lead-in",
    "greeting",
    "outside prose",
    "stands alone",
    "label in capitals",
    "fixed opening",
    "fixed neighbours",
    "before a colon",
    "heads a formula",
]

_FIXED_SHARE = 0.7  # of a phrase's uses; the rest allows for a label that is also an expression
_PROSE_SHARE = 0.25  # of a phrase's documents: a real subject is in the prose of more than this
_MAIN_SHARE = 0.2  # of a document: a sentence this long is part of what it has to say
_NEIGHBOURS = 2  # words on each side; one, such as "the", is often the same by grammar alone
_FORMULA_WORDS, _FORMULA_TOKENS = 2, 5  # likewise, with room for marks between them
_COLONS = frozenset(": | / - – — --".split())
_SOFT_MARKS = frozenset(", ; ； ، \" “ ” ' ‘ ’ `` '' « » „ 、 ，".split())


class Uses:
    """Where some phrases stand in their sentences. Arrays are by span."""

    def __init__(self, prose: Prose, masked: Hashes, spans: Spans) -> None:
        self.prose, self.corpus, self.spans, self._masked = prose, prose.corpus, spans, masked
        self.sentence = self.corpus.sentence_of[spans.start]
        self.first, self.last = prose.first[self.sentence], prose.last[self.sentence]
        self.left = np.maximum(spans.start - 1, 0)
        self.right = np.minimum(spans.end, len(self.corpus) - 1)

    @cached_property
    def closed(self) -> Mask:
        closed: Mask = (self.spans.end > self.last) | self.is_mark(self.right)
        return closed

    @cached_property
    def following(self) -> tuple[Ints, Ints]:
        """A row of the next tokens in its document, and how many tokens that has left."""
        corpus, spans = self.corpus, self.spans
        stop = corpus.doc_starts[corpus.doc_of[spans.start] + 1]
        tokens = np.minimum(spans.end[:, None] + np.arange(_FORMULA_TOKENS), stop[:, None] - 1)
        return tokens, stop - spans.end

    @cached_property
    def named_in_prose(self) -> Mask:
        """Prose has set phrases around names too: "the West Bank and East Jerusalem"."""
        proper = tagged(self.corpus, "PROPN")
        named: Mask = proper[self.spans.start] & proper[self.spans.end - 1]
        return named & self.prose.running[self.sentence] & ~self.prose.at_edge[self.sentence]

    def is_mark(self, tokens: Ints) -> Mask:
        """Punctuation other than the commas and quotes that names often stand between."""
        return ~self.corpus.is_word[tokens] & ~self.corpus.written_as(tokens, _SOFT_MARKS)

    def usually(self, holds: Mask) -> Mask:
        return self.spans.share(holds) >= _FIXED_SHARE

    def usually_alike(self, stretches: Spans, voting: Mask | None = None) -> Mask:
        """By phrase: these stretches mostly have the same words, numbers and dates aside."""
        # By sentence alone, the captions of one gallery would outvote every other document.
        by_sentence = self._alike(stretches, self.corpus.sentence_of, voting)
        kept = by_sentence[stretches.owner]
        if not kept.any():
            return by_sentence
        voting = None if voting is None else voting[kept]
        return by_sentence & self._alike(stretches.where(kept), self.corpus.doc_of, voting)

    def _alike(self, stretches: Spans, voters: Ints, voting: Mask | None) -> Mask:
        counted = tally(stretches, self._masked.take, voters, voting)
        commonest = np.zeros(stretches.owner_count, np.int64)
        np.maximum.at(commonest, stretches.owner[counted.firsts], counted.votes)
        return commonest >= _FIXED_SHARE * stretches.votes(voters)


def outside_prose(uses: Uses) -> Mask:
    """Documents of prose have it only in their captions, credits and menus: "Photo: Ann Lee"."""
    corpus, spans, used = uses.corpus, uses.spans, uses.prose.expected[uses.sentence]
    return spans.where(used).votes(corpus.doc_of) < _PROSE_SHARE * spans.votes(corpus.doc_of)


def stands_alone(uses: Uses) -> Mask:
    """Marks set it off from its sentence: "The dam broke (file photo) at noon"."""
    opened = (uses.spans.start == uses.first) | uses.is_mark(uses.left)
    return uses.usually(opened & uses.closed)


def fixed_opening(uses: Uses) -> Mask:
    """It ends the same opening words each time: "Print this page Police closed the road"."""
    next_opens = uses.corpus.flags[uses.right] & (Flag.CAPITAL | Flag.HEADLINE) == Flag.CAPITAL
    ends = uses.usually(uses.closed | next_opens)
    openings = uses.spans._replace(start=np.maximum(uses.first, uses.spans.start - PASSAGE))
    return ends & uses.usually_alike(openings.where(ends[openings.owner]))


def fixed_neighbours(uses: Uses) -> Mask:
    """It stands between the same words each time: "click here for more stories like this"."""
    corpus, spans = uses.corpus, uses.spans
    frames = spans._replace(
        start=np.maximum(spans.start - _NEIGHBOURS, uses.first),
        end=np.minimum(spans.end + _NEIGHBOURS, uses.last + 1),
    )
    # Short notices written to a formula, such as recalls, have nothing else to say.
    length = np.diff(corpus.doc_starts)[corpus.doc_of[spans.start]]
    main = uses.prose.running[uses.sentence] & (uses.last - uses.first >= _MAIN_SHARE * length)
    return uses.usually_alike(frames) & ~uses.usually(main) & ~uses.usually(uses.named_in_prose)


def label_in_capitals(uses: Uses) -> Mask:
    """It straddles a label in capitals and its text: "WATCH Storm" in "MUST WATCH Storm hits"."""
    corpus, spans = uses.corpus, uses.spans
    both = Flag.CAPITAL | Flag.STOP
    found: Mask = (corpus.flags[uses.left] & both == both) & (uses.left < spans.start)
    tokens = np.array([uses.left[found], spans.start[found], spans.end[found] - 1])
    forms = corpus.forms
    found[found] = [
        forms[outer][1:].isupper() and forms[head].isupper() and not forms[tail].isupper()
        for outer, head, tail in corpus.form_ids[tokens].T.tolist()
    ]
    return uses.usually(found)


def before_a_colon(uses: Uses) -> Mask:
    """A colon, a dash or a slash follows it: "Related story: ..."."""
    tokens, remaining = uses.following
    return uses.usually(uses.corpus.written_as(tokens[:, 0], _COLONS) & (remaining > 0))


def heads_a_formula(uses: Uses) -> Mask:
    """A mark and then the same two words follow it: "Ann Lee, Valley Courier"."""
    is_word, spans = uses.corpus.is_word, uses.spans
    tokens, remaining = uses.following
    length = (np.cumsum(is_word[tokens], axis=1) < _FORMULA_WORDS).sum(axis=1) + 1
    marked = ~is_word[tokens[:, 0]] & (length <= remaining)
    marked &= uses.corpus.is_content[
        tokens[np.arange(len(tokens)), np.minimum(length, _FORMULA_TOKENS) - 1]
    ]
    return uses.usually_alike(spans._replace(end=spans.end + length * marked), marked)


class Sign(NamedTuple):
    rule: Rule
    holds: Callable[[Uses], Mask]
    fewest_documents: int  # the likelier a sign is by chance, the more must show it


SIGNS = (
    Sign("outside prose", outside_prose, 2),
    Sign("stands alone", stands_alone, 3),
    Sign("label in capitals", label_in_capitals, 3),
    Sign("fixed opening", fixed_opening, 3),
    Sign("fixed neighbours", fixed_neighbours, 3),
    Sign("before a colon", before_a_colon, 8),
    Sign("heads a formula", heads_a_formula, 8),
)
