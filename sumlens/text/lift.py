"""Lift: how many times more often the evidence has a phrase than so much other text would."""

from collections.abc import Sequence

import numpy as np

from sumlens.analysis.arrays import Floats
from sumlens.analysis.corpus import Phrase
from sumlens.analysis.matching import all_words
from sumlens.model.subset import Background
from sumlens.text.evidence import Evidence

_LEAST_LOG_LIFT = 0.05  # where nothing stands out, as in most of a collection, counts decide
_UNSEEN = 2  # documents added to a count in the collection, so that a rare one is not overrated
_COMMON = 0.1  # of documents: from here, a sample tells how often they repeat a phrase
_SATURATED = 0.9  # of documents: from here, their share no longer tells how common a phrase is


def log_lifts(evidence: Evidence, phrases: Sequence[Phrase]) -> Floats:
    """By phrase, against the whole collection."""
    background, corpus = evidence.subset.background(), evidence.corpus
    share = evidence.find(phrases).votes(corpus.doc_of) / len(corpus.doc_ids)
    holders = held_share(background, background.count(phrases))
    uses = np.zeros(len(phrases))
    if (holders > _COMMON).any():
        sample = background.sample().uncached()
        uses = all_words(sample).find(phrases).counts() / len(sample.doc_ids)
    return log_lift(evidence, share, holders, uses)


def held_share(background: Background, counts: Sequence[int]) -> Floats:
    shares: Floats = (np.array(counts) + _UNSEEN) / (background.extent.documents + _UNSEEN)
    return shares


def log_lift(evidence: Evidence, share: Floats, holders: Floats, uses: Floats) -> Floats:
    """`share` and `holders` are the shares of documents with a phrase, here and in the collection.

    `uses` is how often a document of the collection has it.
    """
    corpus, extent = evidence.corpus, evidence.subset.background().extent
    length = len(corpus) / max(len(corpus.doc_ids), 1) * extent.documents / max(extent.tokens, 1)
    # As if uses fell at random: a share p of documents means -log(1 - p) uses in each.
    rate = -np.log1p(-np.minimum(holders, _SATURATED))
    rate = np.where(holders > _COMMON, np.maximum(uses, rate), rate)
    expected = -np.expm1(-rate * length)
    return np.maximum(np.log(share / np.maximum(expected, 1e-12)), _LEAST_LOG_LIFT)
