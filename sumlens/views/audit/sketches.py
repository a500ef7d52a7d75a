"""Short sketches of texts, by which copies are found without comparing every pair.

A sketch is a MinHash of a text's runs of three words. One hash function fills all its bins (Li,
Owen and Zhang, 2012), and a bin keeps one byte (Li and König, 2010). MinHash libraries take a
document's shingles one by one; here a whole corpus is a few array operations.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from xxhash import xxh3_64_intdigest

from sumlens.analysis.arrays import Bytes, Hashes, Ints, Mask, mix
from sumlens.analysis.corpus import Corpus
from sumlens.analysis.vocabulary import text_hashes

_SHINGLE = 3
_BINS = 256  # a resemblance is then estimated to about 0.03
_FEWEST_SHINGLES = 12  # in a shorter text, one other word can be another meaning
_RESEMBLANCE = 0.62  # of their shingles. One word in twenty changed leaves about 0.75
# Two texts are compared if one band agrees: 998 times in 1,000 at a resemblance of 0.75.
_BANDS, _BAND_BINS = 16, 4
# Far apart, since in a short text neighbouring bins borrow the same value.
_BAND_PLACES = np.arange(_BANDS * _BAND_BINS).reshape(_BAND_BINS, _BANDS) * (_BINS // 64)
_EMPTY = np.iinfo(np.uint64).max


class Sketches(NamedTuple):
    """By document."""

    bins: Bytes  # 0 for an empty one
    bands: Ints
    usable: Mask


def exact_keys(corpus: Corpus) -> list[int]:
    """By document: the same for texts that differ only in white space."""
    tokens = text_hashes(corpus.forms).take(corpus.form_ids)
    bounds = pairwise(corpus.doc_starts.tolist())
    return [xxh3_64_intdigest(tokens[start:end].tobytes()) >> 1 for start, end in bounds]


def sketch(corpus: Corpus) -> Sketches:
    words, docs = corpus.token_hashes[corpus.is_word], corpus.doc_of[corpus.is_word]
    count = max(len(words) - _SHINGLE + 1, 0)
    shingles = words[:count]
    for step in range(1, _SHINGLE):
        shingles = mix(shingles, words[step : step + count])
    inside = docs[:count] == docs[_SHINGLE - 1 :]
    shingles, docs = shingles[inside], docs[:count][inside]
    least = np.full((len(corpus.doc_ids), _BINS), _EMPTY, np.uint64)
    np.minimum.at(least.ravel(), docs * _BINS + (shingles >> 56).view(np.int64), shingles)
    filled = least != _EMPTY
    bins = ((least >> 16) % 255 + 1).astype(np.uint8) * filled
    return Sketches(bins, _bands(least, filled), filled.sum(axis=1) >= _FEWEST_SHINGLES)


def _bands(least: Hashes, filled: Mask) -> Ints:
    """An empty bin borrows from the next filled one, round the end (Shrivastava and Li, 2014)."""
    own = np.where(filled, np.arange(_BINS, dtype=np.int16), _BINS)
    following = np.minimum.accumulate(own[:, ::-1], axis=1)[:, ::-1]
    lenders = np.where(following < _BINS, following, following[:, :1]) % _BINS
    keys = np.tile(np.arange(1, _BANDS + 1, dtype=np.uint64), (len(least), 1))
    for places in _BAND_PLACES:
        keys = mix(keys, np.take_along_axis(least, lenders[:, places], axis=1))
    return keys.view(np.int64)


def are_near(one: bytes, other: bytes) -> bool:
    first, second = np.frombuffer(one, np.uint8), np.frombuffer(other, np.uint8)
    either = np.count_nonzero(first | second)
    return bool(either - np.count_nonzero(first != second) >= _RESEMBLANCE * either)
