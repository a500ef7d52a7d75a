"""Stems, by which the plural and the singular of a phrase are one thing."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
import Stemmer

from sumlens.analysis.arrays import Hashes
from sumlens.analysis.corpus import Corpus
from sumlens.analysis.lexicon import DEFAULT_LANGUAGE, read_as
from sumlens.analysis.vocabulary import text_hashes

Stemming = Callable[[Sequence[str]], list[str]]


def stemmer_for(corpus: Corpus) -> Stemming:
    """A word is stemmed in the language that has most of its uses, or else in the commonest."""
    counts = Counter(map(read_as, corpus.languages))
    commonest, *others = sorted(counts, key=lambda code: (-counts[code], code)) or [
        DEFAULT_LANGUAGE
    ]
    usual = _snowball(commonest)
    if not others:
        return usual
    foreign: dict[str, Stemming] = {}
    uses = np.bincount(corpus.word_ids, minlength=len(corpus.words))
    for language in others:
        own = np.bincount(corpus.word_ids[corpus.read_in(language)], minlength=len(uses))
        words = map(corpus.words.__getitem__, np.flatnonzero(2 * own > uses).tolist())
        foreign |= dict.fromkeys(words, _snowball(language))

    def stems(words: Sequence[str]) -> list[str]:
        pairs = zip(words, usual(words), strict=True)
        return [foreign[word]([word])[0] if word in foreign else stem for word, stem in pairs]

    return stems


def _snowball(language: str) -> Stemming:
    """Without a stemmer, words are their own stems."""
    try:
        return Stemmer.Stemmer(language, 0).stemWords  # type: ignore[no-any-return]
    except KeyError:
        return list


def stem_hashes(corpus: Corpus) -> Hashes:
    """By word id: a hash of its stem."""
    return text_hashes(stemmer_for(corpus)(corpus.words))
