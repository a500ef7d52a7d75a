"""The noun phrases of what was read, and how much each document dwells on each."""

from functools import cached_property

import numpy as np

from sumlens.analysis.arrays import (
    Floats,
    Ints,
    Mask,
    gaps,
    offsets,
    owners,
    ranges,
    run_heads,
    sums_by,
)
from sumlens.model.subset import Subset
from sumlens.text.evidence import Evidence
from sumlens.text.stopwords import Stopwords
from sumlens.views.events.bursts import Series
from sumlens.views.events.reading import Reading, has_posts
from sumlens.views.events.terms import Terms

_LEAD = 3  # what an opening sentence adds to a use
_FAR_FROM_SEARCH = 0.3  # a use in a sentence that lacks the search's words
_OUTSIDE_PROSE = 0.2  # one in a heading or a caption
_REPEAT_POWER = 0.65  # each further use in a document says less
_ABOUTNESS_POWER = 0.25  # gentle, or a few short hits would choose everything
_COPY = 0.3  # a repost, beside a post
_USUAL = 2  # a document dwells on a phrase that it has this many times as often as others do
_LONG_TEXT, _PASSAGE_TOKENS = 600, 100  # more than a report's opening, and about a paragraph


class Mentions(Terms):
    """A *mention* is all the uses of a term in one document."""

    def __init__(
        self,
        subset: Subset,
        reading: Reading,
        stopwords: Stopwords,
        sample: "Mentions | None" = None,
    ) -> None:
        """If the documents were chosen for their stories, `sample` tells what is usual."""
        self.reading, self.periods, self.passages = reading, reading.periods, reading.passages
        evidence = Evidence(subset, self.passages.corpus, stopwords, self.passages)
        super().__init__(evidence, has_posts(subset), sample)
        self._other_sample = sample
        spans, docs = self.spans, self.corpus.doc_of[self.spans.start]
        heads = run_heads(spans.owner, docs)
        self._term, self._doc = spans.owner[heads], docs[heads]
        self.holders = np.bincount(self._term, minlength=spans.owner_count)
        self._bounds = offsets(self.holders)
        self._uses = gaps(np.append(np.flatnonzero(heads), len(heads)))
        worth = np.maximum(self.passages.closeness, _FAR_FROM_SEARCH)
        worth *= 1 + _LEAD * self.passages.leading
        worth *= np.where(self.prose.running | self.posts, 1, _OUTSIDE_PROSE)
        summed = sums_by(owners(self._uses), worth[self.corpus.sentence_of[spans.start]])
        self._weight = summed**_REPEAT_POWER

    @cached_property
    def votes(self) -> Floats:
        """By document, up to 1: how much it says of the subset's subject."""
        votes: Floats = self.passages.aboutness**_ABOUTNESS_POWER
        return votes * np.where(self.evidence.originals, 1, _COPY)

    @cached_property
    def name_the_searched(self) -> Mask:
        """By term: a proper name whose title is a word of the search, as "Hurricane Maria"."""
        searched, spans = self.passages.searched, self.spans
        titled = searched[spans.start] & ~searched[spans.end - 1] & (spans.end - spans.start == 2)
        return self.are_names & (spans.share(titled) >= 0.5)

    @cached_property
    def usual(self) -> Floats:
        """By term: how much a document of the subset dwells on it, on average."""
        sample = self._other_sample or self
        dwelling = np.append(sums_by(sample._term, sample._weight, len(sample.hashes)), 1)
        usual: Floats = dwelling[sample.find(self.hashes)] / len(sample.periods)
        return usual

    @cached_property
    def _dwells(self) -> Mask:
        """By mention: it is more than a passing one. A long document has nearly everything."""
        sample, lengths = self._other_sample or self, gaps(self.corpus.doc_starts)
        rates = np.append(sample.spans.counts(), 0)[sample.find(self.hashes)] / len(sample.corpus)
        expected = rates[self._term] * lengths[self._doc]
        dwells: Mask = (self._uses >= np.floor(_USUAL * expected)) | (lengths <= _LONG_TEXT)[
            self._doc
        ]
        return dwells

    def series(self) -> Series:
        """The passages that have each term. A report or a post is one, and a long text several."""
        corpus, spans, lengths = self.corpus, self.spans, gaps(self.corpus.doc_starts)
        passages = np.where(lengths > _LONG_TEXT, lengths // _PASSAGE_TOKENS, 1)
        docs, mention = corpus.doc_of[spans.start], owners(self._uses)
        passage = (spans.start - corpus.doc_starts[docs]) * passages[docs] // lengths[docs]
        counts = np.bincount(mention[run_heads(mention, passage)])
        periods, drawn = self.periods[self._doc], self.reading.drawn
        heads = np.flatnonzero(run_heads(self._term, periods))
        return Series(
            self._term[heads],
            periods[heads],
            np.add.reduceat(counts, heads),
            gaps(np.append(heads, len(periods))),
            drawn + sums_by(self.periods, passages - 1.0, len(drawn)).astype(np.int64),
            # The passages of one document are neither independent nor all alike.
            np.sqrt(sums_by(self._term, counts**2.0) / sums_by(self._term, counts * 1.0)),
        )

    def weights(self, terms: Ints, first: Ints, last: Ints) -> Floats:
        """By term and document: how much it dwells on the term, if it is of the term's periods."""
        sizes = np.append(self.holders, 0)[terms]
        row, at = owners(sizes), ranges(self._bounds[terms], sizes)
        period = self.periods[self._doc[at]]
        inside = (first[row] <= period) & (period <= last[row])
        table = np.zeros((len(terms), len(self.periods)), np.float32)
        table[row, self._doc[at]] = self._weight[at] * inside * self._dwells[at]
        return table

    def totals(self, doc_weights: Floats) -> tuple[Floats, Ints]:
        """By term: how much the documents with a weight dwell on it, and how many have it."""
        at = np.flatnonzero((doc_weights > 0)[self._doc])
        terms, count = self._term[at], len(self.holders)
        dwelling = sums_by(terms, doc_weights[self._doc[at]] * self._weight[at], count)
        return dwelling, np.bincount(terms, minlength=count)
