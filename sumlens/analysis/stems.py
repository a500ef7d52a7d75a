"""Stems, by which the plural and the singular of a phrase are one thing."""

from collections import Counter
from collections.abc import Callable, Sequence

import Stemmer

from sumlens.analysis.arrays import Hashes
from sumlens.analysis.corpus import Corpus, text_hashes
from sumlens.analysis.languages.lexicon import reads_as_english


def stemmer_for(corpus: Corpus) -> Callable[[Sequence[str]], list[str]]:
    """The Snowball stemmer of the commonest language. Without one, words are their own stems."""
    counts = Counter("en" if reads_as_english(code) else code for code in corpus.languages)
    language = max(sorted(counts), key=counts.__getitem__, default="en")
    try:
        return Stemmer.Stemmer(language, 0).stemWords  # type: ignore[no-any-return]
    except KeyError:
        return list


def stem_hashes(corpus: Corpus) -> Hashes:
    """By word id: a hash of its stem."""
    return text_hashes(stemmer_for(corpus)(corpus.words))
