"""The sentences that a digest may use, and the terms that they hold."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from sumlens.analysis.arrays import (
    Floats,
    Hashes,
    Ints,
    Mask,
    distinct,
    group_hashes,
    mix,
    ranges,
    run_heads,
    sums_by,
)
from sumlens.analysis.corpus import Corpus, Flag
from sumlens.analysis.stems import stem_hashes
from sumlens.analysis.tokenizer import UNSPACED
from sumlens.text.boilerplate import Boilerplate
from sumlens.text.kmeans import unit_rows
from sumlens.text.passages import Passages
from sumlens.text.prose import Prose

_MOST_CANDIDATES = 400
_READABLE_WORDS = 50
_LONGEST_TOKEN = 500  # a longer one is encoded data, not a word or an address
_MOST_DIMENSIONS = 1000
_QUERY_BOOST = 2  # for a sentence with the whole search
_ABOUTNESS_POWER = 0.6  # a hit that mentions the search in passing has little to say of it
_IN_PASSING = 0.55  # of the lean of the last sentence that it takes to fill the budget
_FEWEST_CONTENT_WORDS = 5
_LONG_TEXT = 100  # sentences
_LEAD_WORTH = 4
_REPEAT_WORTH = 0.3  # of a use after a document's first


class Uses(NamedTuple):
    """Which sentence has which term, each pair once. Terms are numbered in the order of hashes."""

    sentence: Ints
    term: Ints
    term_count: int

    @classmethod
    def of(cls, hashes: Hashes, sentences: Ints) -> "Uses":
        order, heads = group_hashes(hashes)
        term, sentence = np.cumsum(heads) - 1, sentences.take(order)
        once = run_heads(term, sentence)
        return cls(sentence[once], term[once], int(heads.sum()))

    def per_term(self, values: Floats | Mask) -> Floats:
        """The sum over each term's sentences."""
        return sums_by(self.term, values[self.sentence], self.term_count)

    def per_sentence(self, values: Floats, total: int) -> Floats:
        return sums_by(self.sentence, values[self.term], total)

    def among(self, sentences: Ints, total: int) -> "Uses":
        """With the sentences numbered by their place in that list."""
        places = np.full(total, -1)
        places[sentences] = np.arange(len(sentences))
        kept = places[self.sentence] >= 0
        return Uses(places[self.sentence[kept]], self.term[kept], self.term_count)


class Pool:
    """Arrays are by sentence of the corpus, unless they are said to be by candidate."""

    def __init__(
        self,
        corpus: Corpus,
        budget: int,
        ignored: Mask | None = None,
        passages: Passages | None = None,
    ) -> None:
        self.corpus, self.budget = corpus, budget
        boilerplate = Boilerplate(corpus, passages) if len(corpus.doc_ids) > 1 else None
        self.prose = prose = boilerplate.prose if boilerplate else Prose(corpus)
        self.total = len(prose.first)
        self.own = ~boilerplate.sentences if boilerplate else np.ones(self.total, bool)
        self.lengths = _lengths(prose)
        self.stems = stem_hashes(corpus).take(corpus.word_ids)
        # Every report has "said" and "Tuesday", and no summary needs them.
        routine = corpus.listed(lambda lexicon: lexicon.reporting | lexicon.calendar)
        routine = routine if ignored is None else routine | ignored
        self._content = content = corpus.is_content & self.own.take(corpus.sentence_of) & ~routine
        self.words = Uses.of(self.stems[content], corpus.sentence_of[content])

        self.on_query = np.zeros(self.total, bool)
        self.lean: Floats = np.ones(self.total)
        if passages:
            self.on_query = passages.strength > 0
            aboutness = passages.aboutness[corpus.sentence_docs] ** _ABOUTNESS_POWER
            self.lean = (1 + _QUERY_BOOST * passages.strength) * aboutness

    @cached_property
    def bigrams(self) -> Uses:
        corpus = self.corpus
        content, run = self._content, corpus.run_of
        firsts = np.flatnonzero((run[:-1] == run[1:]) & (content[:-1] | content[1:]))
        return Uses.of(mix(self.stems[firsts], self.stems[firsts + 1]), corpus.sentence_of[firsts])

    def support(self, uses: Uses) -> Floats:
        """By term: the share of documents that have it, each counting more if it is in the lead.

        With one or two documents, their sentences stand in for them.
        """
        corpus = self.corpus
        worth = (1 + _LEAD_WORTH / (1 + corpus.source_sentences)) * self.lean
        if len(corpus.doc_ids) < 3:
            sums = np.sqrt(uses.per_term(worth))
        else:
            first = run_heads(uses.term, corpus.sentence_docs[uses.sentence])
            sums = sums_by(
                uses.term, worth[uses.sentence] * np.where(first, 1, _REPEAT_WORTH), uses.term_count
            )
        shares: Floats = sums / max(sums.max(initial=0), 1e-9)
        return shares

    @cached_property
    def word_support(self) -> Floats:
        return self.support(self.words)

    @cached_property
    def candidates(self) -> Ints:
        """The most readable of the sentences that fit, and of those the most typical."""
        usable = self.own & self.corpus.first_of_its_kind & (self.lengths <= self.budget)
        usable &= self.prose.word_counts > 0
        usable &= self.prose.count(self.corpus.token_lengths > _LONGEST_TOKEN) == 0
        if (about := self._about_the_search(usable)).any():
            usable &= about
        # Common words would make "Let's make it happen" the most typical sentence of long texts.
        thin = self.prose.count(self._content) < _FEWEST_CONTENT_WORDS
        thin &= np.bincount(self.corpus.sentence_docs)[self.corpus.sentence_docs] > _LONG_TEXT
        awkward = np.maximum(self.prose.awkwardness(_READABLE_WORDS), thin)
        for limit in (0, 1, 3, 8):
            readable = usable & (awkward <= limit)
            if self.lengths[readable].sum() >= 3 * self.budget:
                break
        if self.lengths[readable & self.on_query].sum() < self.budget:
            readable |= usable & self.on_query & self.prose.running
        density = self.words.per_sentence(self.word_support, self.total) / (self.lengths + 5)
        ranked = np.flatnonzero(readable)
        ranked = ranked[np.argsort(-(density * self.lean)[ranked], kind="stable")]
        return np.sort(ranked[: _MOST_CANDIDATES + self.budget // 10])

    def _about_the_search(self, usable: Mask) -> Mask:
        """The sentences on the search, but for mentions in passing. None if they are too few."""
        lean = self.lean * (usable & self.on_query & self.prose.running)
        best = np.argsort(-lean, kind="stable")[: np.count_nonzero(lean)]
        filling = best[self.lengths[best].cumsum() >= self.budget]
        least = _IN_PASSING * float(lean[filling[:1]].min(initial=np.inf))
        return self.on_query & (self.lean >= least)

    def matrix(self, uses: Uses, weights: Floats, most: int) -> tuple[Floats, Floats]:
        """Candidates by the weightiest terms, as ones and zeros, and those terms' weights."""
        held = uses.among(self.candidates, self.total)
        terms = distinct(held.term)
        terms = terms[np.argsort(-weights[terms], kind="stable")[:most]]
        columns = np.full(uses.term_count, len(terms))
        columns[terms] = np.arange(len(terms))
        matrix = np.zeros((len(self.candidates), len(terms) + 1), np.float32)
        matrix[held.sentence, columns[held.term]] = 1
        return matrix[:, :-1], weights[terms].astype(np.float32)

    @cached_property
    def vectors(self) -> Floats:
        """By candidate: unit tf-idf vectors."""
        holders = self.words.per_term(np.ones(self.total))
        matrix, counts = self.matrix(self.words, holders, _MOST_DIMENSIONS)
        return unit_rows(matrix * np.log1p(self.total / counts))


def _lengths(prose: Prose) -> Ints:
    """By sentence: its words as a reader counts them, which is by spaces if its script has them."""
    corpus = prose.corpus
    opens_word = corpus.has(Flag.SPACE)
    opens_word[prose.lead_ins.text_start] = True
    opens_word[ranges(prose.first, prose.lead_ins.text_start - prose.first)] = False
    spaced = prose.count(opens_word)
    if not UNSPACED.search("".join(corpus.forms)):
        return spaced
    unspaced = prose.count(corpus.forms_where(UNSPACED.search)) > 0
    return np.where(unspaced, np.maximum(prose.word_counts, spaced), spaced)
