"""The passages in which a search's best hits speak of it, and how much each hit is about it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sumlens.analysis.arrays import Floats, Mask, before, distinct, gaps, sums_by
from sumlens.analysis.corpus import Corpus, Flag
from sumlens.analysis.lexicon import DEFAULT_LANGUAGE, lexicon
from sumlens.analysis.matching import Spans
from sumlens.analysis.search_terms import SearchTerm, find_terms
from sumlens.model.subset import Hits

_LEAD_SENTENCES = 3  # they say what a document is about, if its subject comes up early
_EARLY_SENTENCES = 2  # the third is worth a quarter of the first
_EARLY_TOKENS = 200  # about the first six sentences
# Added to a document's length and to its first match's place, or the shortest would always win.
_SHORT_DOCUMENT, _FIRST_SENTENCES = 200, 30
NEWS_TOKENS = 2000  # few reports are longer, and few speeches shorter
_TITLE_MATCHES = 3  # what a match in the title is worth
_FOLLOWING = 0.3  # of a matching sentence's strength; the next one often goes on with "It"


class Passages(NamedTuple):
    corpus: Corpus  # an excerpt of each hit
    aboutness: Floats  # by document, up to 1
    strength: Floats  # by sentence, up to 1: how much of the search it has
    in_lead: Floats  # by sentence, up to 1: it opens a document that is about the search
    leading: Floats  # by sentence, as `leading` gives for the whole document
    searched: Mask  # by token: it is a word of the search

    @property
    def closeness(self) -> Floats:
        """By sentence, up to 1: how surely it speaks of the search."""
        follows = np.append(0, self.strength[:-1]) * _FOLLOWING
        return np.maximum(np.where(self.strength > 0, self.strength, follows), self.in_lead)


def passages_of(hits: Hits, terms: Sequence[SearchTerm]) -> Passages | None:
    """None if no text has the words, as after a fuzzy search."""
    corpus, titled = hits
    matches = _without_function_words(corpus, find_terms(corpus, terms))
    if not len(matches.start) and not titled.any():
        return None
    strength = _strengths(corpus, matches)
    first = np.where(titled, 0, gaps(corpus.doc_starts))
    docs = corpus.doc_of[matches.start]
    np.minimum.at(first, docs, matches.start - corpus.doc_starts[docs])
    weight = sums_by(corpus.sentence_docs, strength**2, len(titled)) + _TITLE_MATCHES * titled
    aboutness = weight / (gaps(corpus.doc_starts) + _SHORT_DOCUMENT) / (first + _FIRST_SENTENCES)

    leads = (weight > 0) & (first < _EARLY_TOKENS)
    in_lead = (leads * _newslike(corpus))[corpus.sentence_docs]
    in_lead *= corpus.sentence_numbers < _LEAD_SENTENCES
    kept = (
        (in_lead >= _FOLLOWING)
        | (strength > 0)
        | before(strength > 0) & (corpus.sentence_numbers > 0)
    )
    searched = matches.covered(len(corpus))
    return Passages(
        corpus.excerpt(kept),
        aboutness[distinct(corpus.sentence_docs[kept])] / aboutness.max(),
        strength[kept],
        in_lead[kept],
        leading(corpus)[kept],
        searched[kept[corpus.sentence_of]],
    )


def _without_function_words(corpus: Corpus, matches: Spans) -> Spans:
    """A search has no language, so only its hits show that "des" in it is no term.

    Its parser has dropped the default language's function words, but for those that are meant.
    """
    lone = (matches.end - matches.start == 1) & (corpus.flags[matches.start] & Flag.STOP > 0)
    if lone.any():
        lone &= ~corpus.among(lexicon(DEFAULT_LANGUAGE).stopwords, matches.start)
    kept = (matches.share(lone) < 0.5)[matches.owner]
    return matches.where(kept) if kept.any() else matches


def leading(corpus: Corpus) -> Floats:
    """By sentence, up to 1: how much its place says that it states its document's subject."""
    early = 1 / (1 + corpus.sentence_numbers / _EARLY_SENTENCES) ** 2
    return early * _newslike(corpus)[corpus.sentence_docs]


def _newslike(corpus: Corpus) -> Floats:
    """By document, up to 1: how likely it is to open with its subject, and not with courtesies."""
    lengths = gaps(corpus.doc_starts)
    usual = np.median(lengths) if len(lengths) else 0  # a short speech is still a speech
    likelihoods: Floats = (NEWS_TOKENS / np.maximum(lengths, max(usual, NEWS_TOKENS))) ** 2
    return likelihoods


def _strengths(corpus: Corpus, matches: Spans) -> Floats:
    """By sentence: its share of the terms that its document has. Rarer terms weigh more."""
    total = len(corpus.sentence_docs)
    rarity = np.log1p(total / np.maximum(matches.votes(corpus.sentence_of), 1))

    def held(units: np.ndarray, count: int) -> Floats:
        pairs = distinct(matches.owner << 32 | units[matches.start])
        return sums_by(pairs & 0xFFFFFFFF, rarity[pairs >> 32], count)

    in_document = held(corpus.doc_of, len(corpus.doc_ids))[corpus.sentence_docs]
    return held(corpus.sentence_of, total) / np.maximum(in_document, 1e-9)
