"""Tell the copies of one text, such as a wire story on many sites, from the first of them."""

import numpy as np

from sumlens.analysis.arrays import Hashes, Ints, Mask, gaps, group_hashes, groups_of
from sumlens.analysis.corpus import Corpus, Flag

_FEWEST_TOKENS = 16  # people give a shorter answer in the same words without copying it
_LINE_TOKENS = 8  # a shorter line without an end mark is a menu, a heading or a credit
_COPIED_SHARE = 0.8  # of a document's text; the rest allows for a site's own notices


def original_documents(corpus: Corpus) -> Mask:
    """By document: false if earlier ones have all its words, or nearly all its sentences."""
    count, docs, starts = len(corpus.doc_ids), corpus.sentence_docs, corpus.sentence_starts
    if not len(docs):
        return np.ones(count, bool)
    hashes, lengths = corpus.sentence_hashes, gaps(starts)
    ended = corpus.flags[starts[1:] - 1] & Flag.END_MARK > 0
    text = lengths * (ended | (lengths >= _LINE_TOKENS))
    copied = np.bincount(docs, (docs[_first_equal(hashes)] < docs) * text, count)
    mostly = (copied >= _FEWEST_TOKENS) & (copied >= _COPIED_SHARE * np.bincount(docs, text, count))

    whole = np.zeros(count, np.uint64)
    np.add.at(whole, docs, hashes)
    same = (_first_equal(whole) < np.arange(count)) & (gaps(corpus.doc_starts) >= _FEWEST_TOKENS)
    originals: Mask = ~(mostly | same)
    return originals


def _first_equal(hashes: Hashes) -> Ints:
    """The place of the first hash that equals each."""
    order, heads = group_hashes(hashes)
    return order[heads][groups_of(order, heads)]
