"""What most of a subset is about, and how near to that a document is.

The subject is the tf-idf centroid of a sample's distinct texts, with two changes. It is taken
again from the nearer half, so that stray pages do not pull it their way. Its weights are squared,
so that the subject's own words count for more than the many words of its genre.
"""

import numpy as np
from scipy.sparse import csr_array

from sumlens.analysis.arrays import Floats, Hashes, Mask, run_heads, sums_by
from sumlens.analysis.corpus import Corpus, Flag
from sumlens.analysis.search_terms import find_terms
from sumlens.text.evidence import Evidence
from sumlens.text.stopwords import Stopwords

_ROUNDS = 4  # the nearer half hardly changes after so many
_FEWEST_TEXTS = 5  # fewer have no majority to differ from
_NAMED_WORDS = 10
_KEPT_TERMS = 200  # of a page's version; they hold most of its vector's length
_TERM = np.dtype([("word", "<u4"), ("weight", "<f4")])


class Subject:
    def __init__(self, evidence: Evidence) -> None:
        corpus, texts = evidence.corpus, evidence.originals
        self._stopwords = evidence.stopwords
        counts = _counts(corpus, self._stopwords)
        holders = sums_by(counts.indices, texts.repeat(np.diff(counts.indptr)), counts.shape[1])
        self._order = np.argsort(corpus.word_hashes)
        self._hashes = corpus.word_hashes[self._order]
        self._rarest = float(np.log(texts.sum() + 1) + 1)
        self._idf = self._rarest - np.log(holders + 1)
        self._weights, self.usual = np.zeros(len(holders)), 0.0
        if texts.sum() >= _FEWEST_TEXTS:
            self._fit(_unit_rows(counts, self._idf)[_in_focus(evidence)], holders > 1)
        heaviest = np.argsort(-self._weights[self._order].round(9), kind="stable")[:_NAMED_WORDS]
        self.words = [corpus.words[word] for word in self._order[heaviest] if self._weights[word]]

    def _fit(self, vectors: csr_array, shared: Mask) -> None:
        core = np.ones(vectors.shape[0])
        for _ in range(_ROUNDS):
            weights = (core @ vectors * shared) ** 2
            self._weights = weights / (np.linalg.norm(weights) or 1)
            nearness = (vectors @ self._weights).round(9)
            self.usual = float(np.median(nearness))
            core = nearness >= self.usual

    def vectors(self, corpus: Corpus) -> csr_array:
        """Documents by the corpus's words, each of length 1."""
        idf = self._by_word(corpus.word_hashes, self._idf, self._rarest)
        return _unit_rows(_counts(corpus, self._stopwords), idf)

    def nearness(self, corpus: Corpus, vectors: csr_array) -> Floats:
        """By document: its cosine to the subject, as a multiple of the median document's."""
        cosines: Floats = vectors @ self._by_word(corpus.word_hashes, self._weights, 0)
        return cosines / self.usual if self.usual else np.ones(len(cosines))

    def _by_word(self, hashes: Hashes, values: Floats, unseen: float) -> Floats:
        places = np.searchsorted(self._hashes, hashes) % len(self._hashes)
        return np.where(self._hashes[places] == hashes, values[self._order[places]], unseen)


def _in_focus(evidence: Evidence) -> Mask:
    """By document. Among files, a search filters nothing, but tells which set the subject."""
    corpus = evidence.corpus
    matching = np.zeros(len(corpus.doc_ids), bool)
    if evidence.subset.search_terms:
        matching[corpus.doc_of[find_terms(corpus, evidence.subset.search_terms).start]] = True
    focus = evidence.originals & matching
    return focus if focus.any() else evidence.originals


def packed_terms(corpus: Corpus, vectors: csr_array, doc: int) -> bytes:
    """A document's heaviest words, for `cosine`."""
    own = slice(*vectors.indptr[doc : doc + 2])
    terms = np.empty(own.stop - own.start, _TERM)
    terms["word"], terms["weight"] = corpus.word_hashes[vectors.indices[own]], vectors.data[own]
    return terms[np.lexsort((terms["word"], -terms["weight"]))[:_KEPT_TERMS]].tobytes()


def cosine(one: bytes, other: bytes) -> float:
    first, second = np.frombuffer(one, _TERM), np.frombuffer(other, _TERM)
    _, here, there = np.intersect1d(first["word"], second["word"], return_indices=True)
    lengths = np.linalg.norm(first["weight"]) * np.linalg.norm(second["weight"])
    return float(first["weight"][here] @ second["weight"][there] / lengths) if lengths else 0.0


def _counts(corpus: Corpus, stopwords: Stopwords) -> csr_array:
    tokens = np.flatnonzero(stopwords.content(corpus) & ~corpus.has(Flag.NUMBER))
    pairs = np.sort(corpus.doc_of[tokens] << 32 | corpus.word_ids[tokens])
    firsts = np.flatnonzero(run_heads(pairs))
    counts, pairs = np.diff(firsts, append=len(pairs)), pairs[firsts]
    rows = np.searchsorted(pairs >> 32, np.arange(len(corpus.doc_ids) + 1))
    return csr_array((counts, pairs & 0xFFFFFFFF, rows), (len(corpus.doc_ids), len(corpus.words)))


def _unit_rows(counts: csr_array, idf: Floats) -> csr_array:
    weights = (1 + np.log(counts.data)) * idf[counts.indices]
    docs = np.arange(counts.shape[0]).repeat(np.diff(counts.indptr))
    weights /= np.sqrt(sums_by(docs, weights**2))[docs]
    return csr_array((weights, counts.indices, counts.indptr), counts.shape)
