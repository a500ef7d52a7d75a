"""Tag tokens with their part of speech, in each language whose folder has weights.

A linear model over hashed features of a token and its neighbours, with no tag history, so tagging
is a few gathers. Scores are integers: a tag cannot depend on the order of a sum.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sumlens.analysis.arrays import Bytes, Mask
from sumlens.analysis.languages.folders import DATA, LANGUAGES, settings
from sumlens.analysis.tagging.features import (
    CERTAIN_BITS,
    FEATURE_BITS,
    LEXICON_BITS,
    OFFSETS,
    Block,
    Keys,
    Letters,
    Table,
    block_spans,
    word_keys,
)

# A tag id indexes all three tuples. Ids are stored in indexes: append, and never reorder.
# fmt: off
PENN: tuple[str, ...] = (
    "",      "NN",    "NNS",   "NNP",   "NNPS",  "JJ",    "JJR",   "JJS",
    "VB",    "VBD",   "VBG",   "VBN",   "VBP",   "VBZ",   "MD",    "VB",
    "VBD",   "VBG",   "VBN",   "VBP",   "VBZ",   "RB",    "RBR",   "RBS",
    "RB",    "TO",    "POS",   "RP",    "IN",    "IN",    "WRB",   "CC",
    "DT",    "PDT",   "WDT",   "DT",    "WDT",   "WP",    "PRP",   "PRP$",
    "EX",    "NN",    "CD",    "UH",    "FW",    "ADD",   "SYM",   "$",
    ".",     ",",     ":",     "``",    "''",    "-LRB-", "-RRB-", "HYPH",
    "NFP",   "NN",    "NNS",   "NNP",   "JJ",    "NN",    "NNS",   "NNP",
    "JJ",
)
COARSE: tuple[str, ...] = (
    "",      "NOUN",  "NOUN",  "PROPN", "PROPN", "ADJ",   "ADJ",   "ADJ",
    "VERB",  "VERB",  "VERB",  "VERB",  "VERB",  "VERB",  "AUX",   "AUX",
    "AUX",   "AUX",   "AUX",   "AUX",   "AUX",   "ADV",   "ADV",   "ADV",
    "PART",  "PART",  "PART",  "ADP",   "ADP",   "SCONJ", "SCONJ", "CCONJ",
    "DET",   "DET",   "DET",   "PRON",  "PRON",  "PRON",  "PRON",  "PRON",
    "PRON",  "PRON",  "NUM",   "INTJ",  "X",     "X",     "SYM",   "SYM",
    "PUNCT", "PUNCT", "PUNCT", "PUNCT", "PUNCT", "PUNCT", "PUNCT", "PUNCT",
    "PUNCT", "NOUN",  "NOUN",  "PROPN", "ADJ",   "NOUN",  "NOUN",  "PROPN",
    "ADJ",
)
# Nouns and adjectives in the genitive, or in any other case than that and the nominative.
CASES: tuple[str, ...] = ("",) * 57 + ("Gen",) * 4 + ("Obl",) * 4
# fmt: on
WEIGHTS = "tagger.npz"
_loading = Lock()
_AT_ONCE = 300  # with more, one feature at a time stays in the processor's cache


def tag(
    forms: Sequence[str],
    form_ids: NDArray[np.int32],
    sentence_start: Mask,
    wanted: Mask | None = None,
    language: str = "en",
) -> Bytes:
    """The tag id of each token. A tag depends on the token's own sentence alone.

    `form_ids` gives each token's place in `forms`; `sentence_start` marks each sentence's first.
    Only a token that is not `wanted` may get 0.
    """
    return _built_in(language).tag(forms, form_ids, sentence_start, wanted)


def known(forms: Sequence[str]) -> Mask:
    """Which forms the tagger met in training, in any case: some 80,000 English words and names."""
    return _built_in("en").known(forms)


@cache
def has_tagger(language: str) -> bool:
    return language in LANGUAGES and (DATA / language / WEIGHTS).is_file()


def letters_of(language: str) -> Letters:
    spelling = settings(language, "tagger.toml")
    return Letters(tuple(spelling.get("inflections", "").split()), spelling.get("accents", True))


class Model:
    """The arrays that training writes, unpacked for lookup. Read-only, so threads may share it."""

    def __init__(self, arrays: Mapping[str, NDArray[Any]], letters: Letters) -> None:
        self._letters, self._guesses = letters, None
        if "guess_keys" in arrays:
            self._guesses = Table(arrays["guess_keys"], arrays["guess_entries"], LEXICON_BITS)
        self._lexicon = Table(arrays["lexicon_keys"], arrays["lexicon_entries"], LEXICON_BITS)
        self._certain = Table(arrays["certain_keys"], arrays["certain_tags"], CERTAIN_BITS)
        keys = arrays["feature_keys"]
        rows = np.arange(1, len(keys) + 1, dtype=np.uint32)
        self._rows = Table(keys, rows, FEATURE_BITS)
        # Row 0 stays empty for unknown features. Each column scores one of the language's tags.
        self._tags = arrays.get("tags", np.arange(1, arrays["weight_columns"].max() + 2))
        self._weights = np.zeros((len(keys) + 1, len(self._tags)), np.int8)
        cells = np.repeat(rows * self._weights.shape[1], arrays["weight_counts"])
        cells += arrays["weight_columns"]
        self._weights.ravel()[cells] = arrays["weight_values"]

    def tag(
        self,
        forms: Sequence[str],
        form_ids: NDArray[np.int32],
        sentence_start: Mask,
        wanted: Mask | None = None,
    ) -> Bytes:
        if len(form_ids) != len(sentence_start):
            raise ValueError("form_ids and sentence_start must have one item for each token")
        tags = np.empty(len(form_ids), np.uint8)
        for span in block_spans(sentence_start):
            block = Block(forms, form_ids[span], sentence_start[span], self._letters)
            tags[span] = self._tag_block(block, True if wanted is None else wanted[span])
        return tags

    def known(self, forms: Sequence[str]) -> Mask:
        return self._lexicon[word_keys(forms, self._letters)] > 0

    def _tag_block(self, block: Block, wanted: Mask | bool) -> Keys:
        # About half of all tokens are words with one possible tag, and need no scores.
        tags = self._certain[block.cased_word][block.types]
        unsure = np.flatnonzero((tags == 0) & wanted)
        of_types, of_tokens = block.features(self._lexicon, self._guesses, unsure)
        keys = list(of_tokens)
        scores = np.zeros((len(unsure), self._weights.shape[1]), np.int16)
        for offset, by_type in zip(OFFSETS, of_types, strict=True):
            types = block.around(unsure, offset)
            if len(unsure) <= by_type.shape[1]:  # fewer tokens to score than types
                keys += list(by_type.take(types, axis=1))
            else:
                scores += self._summed(self._rows[by_type]).take(types, axis=0)
        scores += self._summed(self._rows[np.array(keys)])
        tags[unsure] = self._tags.take(scores.argmax(axis=1))
        return tags

    def _summed(self, rows: Keys) -> NDArray[np.int16]:
        """The scores of each column of feature rows."""
        if rows.shape[1] <= _AT_ONCE:
            total: NDArray[np.int16] = self._weights.take(rows, axis=0).sum(axis=0, dtype=np.int16)
            return total
        total = np.zeros((rows.shape[1], self._weights.shape[1]), np.int16)
        for row in rows:
            total += self._weights.take(row, axis=0)
        return total


def load(language: str = "en") -> None:
    """Unpack a model before it is needed. Most of that can run beside other work."""
    _built_in(language)


def _built_in(language: str) -> Model:
    with _loading:  # or two threads would each unpack it
        return _unpacked(language)


@cache
def _unpacked(language: str) -> Model:
    with (DATA / language / WEIGHTS).open("rb") as file, np.load(file) as arrays:
        return Model(dict(arrays), letters_of(language))
