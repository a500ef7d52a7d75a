"""A corpus as bags of terms: content words, with the phrases that they form as single terms."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

from sumlens.analysis.arrays import (
    Ints,
    Mask,
    after,
    group_hashes,
    offsets,
    ranges,
    run_heads,
    run_sums,
)
from sumlens.analysis.corpus import Corpus, Flag, span_hashes
from sumlens.analysis.matching import Spans
from sumlens.analysis.tokenizer import TITLES
from sumlens.methods.association import score_ngrams
from sumlens.methods.boilerplate import Boilerplate
from sumlens.methods.noun_phrases import NounPhrases, tagged

_GLUED_NPMI = 0.6
_MOST_TERMS = 12_000
_COMMONEST_SHARE = 0.5
_PASSAGES_PER_TOPIC = 20
_PASSAGE_TERMS = (25, 1000)


class Bags(NamedTuple):
    corpus: Corpus
    counts: csr_matrix  # passages by terms
    docs: Ints  # by passage
    spans: Spans  # each use of a term in the learned text, owned by the term


def bags_of(corpus: Corpus, boilerplate: Boilerplate, learned_docs: int, topic_count: int) -> Bags:
    """Terms are learned from the first documents; the others are only described in them."""
    learned = corpus.doc_of < learned_docs
    usable = np.append(~boilerplate.tokens, np.ones(len(corpus) - len(boilerplate.tokens), bool))
    content = corpus.is_content & usable & ~corpus.has(Flag.NUMBER)
    start, end = _units(corpus, content, usable & learned)
    lengths = end - start
    hashes = span_hashes(
        corpus.token_hashes.take(ranges(start, lengths)), offsets(lengths)[:-1], lengths
    )
    passage, docs = _passages(
        corpus.doc_of.take(start), len(corpus.doc_ids), learned_docs, topic_count
    )

    order, heads = group_hashes(hashes)
    bounds = np.append(np.flatnonzero(heads), len(heads))
    teaches = learned.take(start).take(order)
    holders = run_sums(teaches & (heads | run_heads(passage.take(order))), bounds)
    passages = np.count_nonzero(docs < learned_docs)
    kept = holders > 0
    if passages >= _PASSAGES_PER_TOPIC:  # fewer cannot spare their rare or common words
        telling = (holders >= 2) & (holders <= _COMMONEST_SHARE * passages)
        kept = telling if telling.any() else kept
    kept[np.argsort(-holders * kept, kind="stable")[_MOST_TERMS:]] = False

    sizes = np.diff(bounds)
    uses = order[np.repeat(kept, sizes)]
    term = np.repeat(np.arange(kept.sum()), sizes[kept])
    shape = len(docs), int(kept.sum())
    counts = csr_matrix((np.ones(len(uses), np.float32), (passage[uses], term)), shape)
    spans = Spans(term, start[uses], end[uses], shape[1])
    return Bags(corpus, counts, docs, spans.where(learned[spans.start]))


def _units(corpus: Corpus, content: Mask, counted: Mask) -> tuple[Ints, Ints]:
    """Where each term starts and ends."""
    least = 2 if np.count_nonzero(counted) < 20_000 else 4
    connector = corpus.listed(lambda lexicon: lexicon.connectors) & ~corpus.is_content
    pairs, _ = score_ngrams(corpus, content, connector, counted, least, "npmi")
    spans = pairs.spans
    nominal = spans.share(NounPhrases(corpus, corpus.is_content).hold(spans)) >= 0.5
    # "Britain and France" are two things, however often they are named together.
    one_thing = spans.share(tagged(corpus, "CCONJ")[spans.start + 1]) < 0.5
    spans = spans.where(((pairs.scores >= _GLUED_NPMI) & nominal & one_thing)[spans.owner])
    continues = np.zeros(len(corpus), bool)  # overlapping pairs chain into one name
    continues[ranges(spans.start + 1, spans.end - spans.start - 1)] = True
    strength = np.zeros(len(corpus))
    strength[ranges(spans.start + 1, spans.end - spans.start - 1)] = np.repeat(
        pairs.scores[spans.owner], spans.end - spans.start - 1
    )
    _cut_rare_chains(corpus, continues, strength, counted, least)

    plain = corpus.listed(lambda lex: lex.reporting | lex.calendar | lex.relative | lex.vague)
    plain |= tagged(corpus, "ADV", "AUX", "INTJ", "NUM") | corpus.among(TITLES)
    opens = ~continues & (after(continues) | (content & ~plain))
    return np.flatnonzero(opens), np.flatnonzero(~after(continues) & (continues | opens)) + 1


def _cut_rare_chains(
    corpus: Corpus, continues: Mask, strength: np.ndarray, counted: Mask, least: int
) -> None:
    """ "Puerto Rico governor" once must not take a use from "Puerto Rico": cut its weakest link."""
    while True:
        start = np.flatnonzero(~continues & after(continues))
        lengths = np.flatnonzero(continues & ~after(continues)) + 1 - start
        tokens, bounds = ranges(start, lengths), offsets(lengths)[:-1]
        hashes = span_hashes(corpus.token_hashes[tokens], bounds, lengths)
        kinds = np.unique(hashes, return_inverse=True)[1]
        rare = np.bincount(kinds, counted[start])[kinds] < least
        rare &= run_sums(corpus.is_content[tokens], offsets(lengths)) > 2
        if not rare.any():
            return
        links = np.where(continues[tokens], strength[tokens], np.inf)
        weakest = links == np.repeat(np.minimum.reduceat(links, bounds), lengths)
        continues[tokens[weakest & np.repeat(rare, lengths)]] = False


def _passages(docs: Ints, doc_count: int, learned_docs: int, topic_count: int) -> tuple[Ints, Ints]:
    """Each term's passage, and each passage's document. Few or long documents are split."""
    sizes = np.bincount(docs, minlength=doc_count)
    wanted = np.clip(
        sizes[:learned_docs].sum() // (_PASSAGES_PER_TOPIC * topic_count), *_PASSAGE_TERMS
    )
    parts = np.maximum(sizes // wanted, 1)
    within = (np.arange(len(docs)) - offsets(sizes)[docs]) * parts[docs] // sizes[docs]
    return offsets(parts)[docs] + within, np.repeat(np.arange(doc_count), parts)
