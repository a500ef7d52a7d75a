"""Stems, by which the plural and the singular of a phrase are one thing."""

from collections import Counter
from collections.abc import Callable, Sequence

import Stemmer

from sumlens.analysis.arrays import Hashes
from sumlens.analysis.corpus import Corpus, text_hashes
from sumlens.analysis.languages.lexicon import read_as


def stemmer_for(corpus: Corpus) -> Callable[[Sequence[str]], list[str]]:
    """The Snowball stemmer of the commonest language. Without one, words are their own stems."""
    counts = Counter(map(read_as, corpus.languages))
    language = max(sorted(counts), key=counts.__getitem__, default="en")
    try:
        return Stemmer.Stemmer(language, 0).stemWords  # type: ignore[no-any-return]
    except KeyError:
        return list


def stem_hashes(corpus: Corpus) -> Hashes:
    """By word id: a hash of its stem."""
    return text_hashes(stemmer_for(corpus)(corpus.words))
