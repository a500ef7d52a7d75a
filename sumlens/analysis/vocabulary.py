"""The words that a corpus's forms fold to, and their hashes."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import compress, count

import numpy as np
from xxhash import xxh3_64_intdigest

from sumlens.analysis.arrays import Hashes, Ints, Mask, gaps, offsets, run_sums
from sumlens.analysis.tokenizer import LONGEST_WORD, fold

PUNCTUATION = 0  # the word id of every token that is not a word

_UNUSUAL_BYTES = bytes(not bytes([byte]).isalnum() and byte != ord(" ") for byte in range(256))
_fold_often = lru_cache(50_000)(fold)


@dataclass(eq=False)
class Vocabulary:
    words: list[str]
    index: dict[str, int]
    form_words: Ints  # by form id, as is `handles`
    handles: Mask

    @classmethod
    def of(cls, forms: list[str]) -> "Vocabulary":
        # Most forms only need lowering, which is quickest done to all at once.
        lowered = " ".join([*forms, ""]).encode().lower()
        folded = lowered.decode().split(" ")[:-1]
        letters = np.frombuffer(lowered, np.uint8)
        starts = np.append(0, np.flatnonzero(letters == ord(" ")) + 1)
        unusual = run_sums(np.frombuffer(lowered.translate(_UNUSUAL_BYTES), bool), starts) > 0
        for place in np.flatnonzero(unusual | (gaps(starts) > LONGEST_WORD)).tolist():
            form = forms[place]
            folded[place] = _fold_often(form) if len(form) <= LONGEST_WORD else ""
        index = {"": PUNCTUATION}
        form_words = np.array([index.setdefault(word, len(index)) for word in folded], np.int64)
        handles = (letters.take(starts[:-1]) == ord("@")) & (form_words != PUNCTUATION)
        return cls(list(index), index, form_words, handles)

    def of_forms(self, used: Mask) -> "Vocabulary":
        """That of some of its forms, which is quicker than folding them again."""
        form_words = self.form_words.compress(used)
        kept = np.zeros(len(self.words), bool)
        kept[PUNCTUATION] = kept[form_words] = True
        words = list(compress(self.words, kept.tolist()))
        index = dict(zip(words, count()))
        part = Vocabulary(words, index, offsets(kept).take(form_words), self.handles[used])
        part.hashes = self.hashes.compress(kept)
        return part

    @cached_property
    def marks(self) -> list[int]:
        """The ids of the forms that are no words."""
        return np.flatnonzero(self.form_words == PUNCTUATION).tolist()

    @cached_property
    def hashes(self) -> Hashes:
        return text_hashes(self.words)


def text_hashes(words: list[str]) -> Hashes:
    return np.fromiter(map(xxh3_64_intdigest, map(str.encode, words)), np.uint64, len(words))
