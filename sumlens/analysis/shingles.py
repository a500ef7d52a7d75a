"""The terms by which a search engine counts a document's phrases and content-word bigrams.

Terms are separated by spaces. No word holds a mark that is used here.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from sumlens.analysis.arrays import Ints
from sumlens.analysis.corpus import Corpus, Flag, Phrase
from sumlens.analysis.lexicon import stopwords_of_any_language
from sumlens.analysis.matching import content_words

PUNCTUATION_MARK = "|"
SENTENCE_MARK = "¶"  # the analyzer drops it, which leaves a gap that no phrase can cross
_ADJACENT, _APART = "+", "~"  # stopwords stand between the words of a shingle that is apart


def word_terms(corpus: Corpus) -> Iterator[str]:
    """For each document, its words in order."""
    terms = np.array([PUNCTUATION_MARK, *corpus.words[1:], SENTENCE_MARK], object)
    sentences = np.flatnonzero(corpus.has(Flag.SENTENCE))
    term_ids = np.insert(corpus.word_ids, sentences, len(terms) - 1)
    doc_starts = corpus.doc_starts + np.searchsorted(sentences, corpus.doc_starts)
    return _joined(terms, term_ids, doc_starts, " ")


def shingle_terms(corpus: Corpus) -> Iterator[str]:
    """For each document, each pair of consecutive content words."""
    stream = content_words(corpus)
    firsts = stream.ngram_starts(2)
    pieces = np.array([*corpus.words, _ADJACENT, _APART, " "], object)
    apart = stream.tokens[firsts + 1] - stream.tokens[firsts] > 1
    columns = (
        stream.word_ids[firsts],
        len(corpus.words) + apart,
        stream.word_ids[firsts + 1],
        np.full(len(firsts), len(pieces) - 1),
    )
    doc_starts = len(columns) * np.searchsorted(stream.tokens[firsts], corpus.doc_starts)
    return _joined(pieces, np.column_stack(columns).ravel(), doc_starts, "")


def _joined(pieces: np.ndarray, ids: Ints, doc_starts: Ints, separator: str) -> Iterator[str]:
    for start, end in pairwise(doc_starts.tolist()):
        yield separator.join(pieces.take(ids[start:end]).tolist())


def phrase_terms(phrase: Phrase) -> str:
    return " ".join(word or PUNCTUATION_MARK for word in phrase)


def bigram_shingles(bigram: Phrase) -> list[str]:
    """A document has the bigram, stopwords ignored, if it has either of these."""
    return [_ADJACENT.join(bigram), _APART.join(bigram)]


def implied_shingles(phrase: Phrase) -> list[str]:
    """Shingles that every document with this phrase has, whatever its language."""
    unsure = stopwords_of_any_language()
    return [
        _ADJACENT.join(pair) for pair in pairwise(phrase) if all(pair) and unsure.isdisjoint(pair)
    ]
