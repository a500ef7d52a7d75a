"""A corpus as bags of terms: content words, with the phrases that they form as single terms."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

from sumlens.analysis.arrays import (
    Floats,
    Hashes,
    Ints,
    Mask,
    after,
    group_hashes,
    kinds_of,
    offsets,
    owners,
    ranges,
    run_heads,
    run_sums,
)
from sumlens.analysis.corpus import Corpus, Flag, span_hashes
from sumlens.analysis.languages.token_lists import TITLES
from sumlens.analysis.matching import Spans
from sumlens.text.association import Associations, usual_connectors
from sumlens.text.boilerplate import Boilerplate
from sumlens.text.noun_phrases import NounPhrases, tagged

_GLUED_NPMI = 0.6
_LONGEST_NAME = 6  # content words
_CAREFUL_CUTS = 4
_MOST_TERMS = 12_000
_COMMONEST_SHARE = 0.5
_PASSAGES_PER_TOPIC = 20
_PASSAGE_TERMS = (25, 1000)


class Bags(NamedTuple):
    counts: csr_matrix  # passages by terms
    docs: Ints  # by passage
    spans: Spans  # each use of a term in the learned text, owned by the term


def bags_of(
    corpus: Corpus, boilerplate: Boilerplate, ignored: Mask, searched: Mask, topic_count: int
) -> Bags:
    """Terms are learned from the boilerplate's corpus; documents after it are only described."""
    learned_docs = len(boilerplate.corpus.doc_ids)
    start, end = _units(corpus, boilerplate)
    # Every topic would have the search's words, but "Hurricane Maria" tells one from another.
    ignored_before, others_before = offsets(ignored), offsets(corpus.is_content & ~searched)
    wanted = ignored_before[end] == ignored_before[start]
    wanted &= others_before[end] > others_before[start]
    start, end = start[wanted], end[wanted]
    unit_docs = corpus.doc_of.take(start)
    passage, docs = _passages(unit_docs, len(corpus.doc_ids), learned_docs, topic_count)

    order, heads = group_hashes(_hashes(corpus, start, end - start))
    bounds = np.append(np.flatnonzero(heads), len(heads))
    teaches = unit_docs.take(order) < learned_docs
    holders = run_sums(teaches & (heads | run_heads(passage.take(order))), bounds)
    kept = _telling(holders, int(np.count_nonzero(docs < learned_docs)))

    sizes = np.diff(bounds)
    uses = order[np.repeat(kept, sizes)]
    term = owners(sizes[kept])
    shape = len(docs), int(kept.sum())
    counts = csr_matrix((np.ones(len(uses), np.float32), (passage[uses], term)), shape)
    spans = Spans(term, start[uses], end[uses], shape[1])
    return Bags(counts, docs, spans.where(unit_docs[uses] < learned_docs))


def _hashes(corpus: Corpus, start: Ints, lengths: Ints) -> Hashes:
    words = corpus.token_hashes.take(ranges(start, lengths))
    return span_hashes(words, offsets(lengths)[:-1], lengths)


def _telling(holders: Ints, passage_count: int) -> Mask:
    """By term, given how many passages hold it: whether it can tell topics apart."""
    kept = holders > 0
    if passage_count >= _PASSAGES_PER_TOPIC:  # fewer cannot spare their rare or common words
        middling = (holders >= 2) & (holders <= _COMMONEST_SHARE * passage_count)
        kept = middling if middling.any() else kept
    kept[np.argsort(-holders * kept, kind="stable")[_MOST_TERMS:]] = False
    return kept


def _units(corpus: Corpus, boilerplate: Boilerplate) -> tuple[Ints, Ints]:
    """Where each use of a term starts and ends."""
    learned = np.arange(len(corpus)) < len(boilerplate.corpus)
    usable = np.append(~boilerplate.tokens, np.ones(len(corpus) - len(boilerplate.corpus), bool))
    content, counted = corpus.is_content & usable & ~corpus.has(Flag.NUMBER), usable & learned
    least = 2 if np.count_nonzero(counted) < 20_000 else 4
    pairs = Associations(corpus, content, usual_connectors(corpus), counted, least, "npmi").bigrams
    strong = pairs.spans.where(pairs.scores[pairs.spans.owner] >= _GLUED_NPMI)
    is_name = _names(corpus, strong.where(learned[strong.start]))[strong.owner]
    continues = _chained(
        corpus, _links(corpus, strong.where(is_name), pairs.scores), counted, least
    )
    labels = _hidden(boilerplate, strong.where(~is_name))  # "hide caption"
    content[labels.start] = content[labels.end - 1] = False

    plain = corpus.listed(lambda lex: lex.reporting | lex.calendar | lex.relative | lex.vague)
    plain |= tagged(corpus, "ADV", "AUX", "INTJ", "NUM") | corpus.among(TITLES)
    opens = ~continues & (after(continues) | (content & ~plain))
    start = np.flatnonzero(opens)
    end = np.flatnonzero(~after(continues) & (continues | opens)) + 1
    own = ~np.isin(start, _hidden(boilerplate, _phrases(corpus, start, end)).start, kind="table")
    return start[own], end[own]


def _names(corpus: Corpus, spans: Spans) -> Mask:
    """By owner. "Britain and France" are two things, however often they are named together."""
    nominal = spans.share(NounPhrases(corpus, corpus.is_content).hold(spans)) >= 0.5
    return nominal & (spans.share(tagged(corpus, "CCONJ")[spans.start + 1]) < 0.5)


def _links(corpus: Corpus, pairs: Spans, scores: Floats) -> Floats:
    """By token: the score of the pair that it continues, or zero."""
    links, tails = np.zeros(len(corpus)), pairs.end - pairs.start - 1
    links[ranges(pairs.start + 1, tails)] = np.repeat(scores[pairs.owner], tails)
    return links


def _chained(corpus: Corpus, links: Floats, counted: Mask, least: int) -> Mask:
    """By token: whether it continues a name. Pairs that overlap chain into one.

    A rare chain, as "Puerto Rico governor", must not take a use from "Puerto Rico", so it is cut at
    its weakest link. What is still rare after a few cuts is a list, and falls apart.
    """
    continues = links > 0
    for cuts in range(_CAREFUL_CUTS + 1):
        start = np.flatnonzero(~continues & after(continues))
        lengths = np.flatnonzero(continues & ~after(continues)) + 1 - start
        tokens, bounds = ranges(start, lengths), offsets(lengths)
        kinds = kinds_of(_hashes(corpus, start, lengths))
        words = run_sums(corpus.is_content[tokens], bounds)
        rare = (np.bincount(kinds, counted[start])[kinds] < least) & (words > 2)
        cut = np.repeat(rare | (words > _LONGEST_NAME), lengths)
        if not cut.any():
            break
        if cuts < _CAREFUL_CUTS:
            strength = np.where(continues[tokens], links[tokens], np.inf)
            cut &= strength == np.repeat(np.minimum.reduceat(strength, bounds[:-1]), lengths)
        continues[tokens[cut]] = False
    return continues


def _phrases(corpus: Corpus, start: Ints, end: Ints) -> Spans:
    """The units of several words, owned by their text."""
    glued = np.flatnonzero(end - start > 1)
    order, heads = group_hashes(_hashes(corpus, start[glued], (end - start)[glued]))
    return Spans(np.cumsum(heads) - 1, start[glued[order]], end[glued[order]], int(heads.sum()))


def _hidden(boilerplate: Boilerplate, spans: Spans) -> Spans:
    """Those of captions and labels, which would make a topic of their own."""
    learned = spans.where(spans.start < len(boilerplate.corpus))
    return spans.where(boilerplate.hides(learned)[spans.owner])


def _passages(docs: Ints, doc_count: int, learned_docs: int, topic_count: int) -> tuple[Ints, Ints]:
    """Each term's passage, and each passage's document. Few or long documents are split."""
    sizes = np.bincount(docs, minlength=doc_count)
    wanted = np.clip(
        sizes[:learned_docs].sum() // (_PASSAGES_PER_TOPIC * topic_count), *_PASSAGE_TERMS
    )
    parts = np.maximum(sizes // wanted, 1)
    within = (np.arange(len(docs)) - offsets(sizes)[docs]) * parts[docs] // sizes[docs]
    return offsets(parts)[docs] + within, owners(parts)
