"""Documents as tf-idf vectors of stems."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from sumlens.analysis.arrays import (
    Floats,
    Ints,
    after,
    before,
    group_hashes,
    groups_of,
    run_heads,
    sums_by,
)
from sumlens.analysis.corpus import Flag
from sumlens.text.noun_phrases import tagged
from sumlens.views.clusters.reading import Reading

# What a word is worth beside a noun.
_ADJECTIVE, _OTHER_WORD = 0.7, 0.4
_BESIDE_SEARCH = 2  # a neighbour tells the search's sense: "zebra mussel", "zebra finch"
_RARITY_POWER = 0.3  # the words of a large group are common, and full idf would break it up
_REPEAT_POWER = 1.4  # of 1 + log(uses): what even a snippet repeats is its subject


class Vectors(NamedTuple):
    rows: csr_array  # documents by stems
    tokens: Ints  # those that were counted
    stems: Ints  # the column of each of those


def vectors_of(reading: Reading) -> Vectors:
    """Rows have unit length with the stems that no other document has, which are then left out."""
    corpus, count = reading.corpus, len(reading.corpus.doc_ids)
    tokens = np.flatnonzero(reading.telling)
    order, heads = group_hashes(reading.stems[corpus.word_ids[tokens]])
    stem_of = groups_of(order, heads)
    worth = sums_by(stem_of, _worth(reading)[tokens]) / np.bincount(stem_of)

    docs = corpus.doc_of[tokens[order]]
    cells = np.flatnonzero(heads | run_heads(docs))
    docs, stems, uses = docs[cells], stem_of[order[cells]], np.diff(cells, append=len(tokens))
    holders = np.bincount(stems)
    worth *= np.log((count + 1) / holders) ** _RARITY_POWER
    weights = (1 + np.log(uses)) ** _REPEAT_POWER * worth[stems]
    weights /= np.sqrt(sums_by(docs, weights**2))[docs]

    shared = holders > 1
    column, kept, counted = shared.cumsum() - 1, shared[stems], shared[stem_of]
    shape = count, int(shared.sum())
    rows = csr_array((weights[kept], (docs[kept], column[stems[kept]])), shape, np.float32)
    return Vectors(rows, tokens[counted], column[stem_of[counted]])


def _worth(reading: Reading) -> Floats:
    """By token. In a language without a tagger, every word counts as a noun."""
    corpus = reading.corpus
    noun = tagged(corpus, "NOUN", "PROPN", "") & ~corpus.has(Flag.NUMBER)
    worth = np.where(noun, 1, np.where(tagged(corpus, "ADJ"), _ADJECTIVE, _OTHER_WORD))
    worth[before(reading.searched) | after(reading.searched)] *= _BESIDE_SEARCH
    return worth
