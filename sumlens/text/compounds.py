"""Words that are a phrase in themselves, in languages that write one so: "Klimaschutzgesetz"."""

import numpy as np

from sumlens.analysis.arrays import Mask, distinct
from sumlens.analysis.corpus import Corpus
from sumlens.text.noun_phrases import tagged

# In letters. A long word is a compound by its length alone; a shorter one must show its parts.
_SHORTEST, _SHORTEST_NAME, _SURELY = 10, 13, 16  # "Deutschland" is no phrase
_SHORTEST_PART = 4
_SURE_HEAD = 7  # a shorter ending may be a noun by chance, as "Lieder" is in "Mitglieder"


def compounds(corpus: Corpus) -> Mask:
    """The nouns that are very long, have a hyphen, or end in another noun of the corpus."""
    nouns = corpus.where(lambda lexicon: lexicon.writes_compounds)
    if not nouns.any():
        return nouns
    nouns &= tagged(corpus, "NOUN", "PROPN") & corpus.is_content
    heads, content = _words(corpus, nouns), _words(corpus, corpus.is_content)

    def has_parts(word: str, cut: int) -> bool:
        first, head = word[:cut], word[cut:]
        if first in corpus.word_index:  # a function word is only a prefix: "Heraus-forderung"
            sure = first in content
        else:
            sure = len(head) >= _SURE_HEAD or first[:-1] in content  # "Arbeit-s-markt"
        return head[0] == "-" or (head in heads and sure)

    def is_compound(word: str) -> bool:
        cuts = range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1)
        return len(word) >= _SURELY or any(has_parts(word, cut) for cut in cuts)

    nouns &= corpus.token_lengths >= np.where(tagged(corpus, "PROPN"), _SHORTEST_NAME, _SHORTEST)
    return nouns & corpus.among(filter(is_compound, _words(corpus, nouns)))


def _words(corpus: Corpus, tokens: Mask) -> set[str]:
    return set(map(corpus.words.__getitem__, distinct(corpus.word_ids[tokens]).tolist()))
