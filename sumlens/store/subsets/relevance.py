"""How well documents in memory fit a search."""

from collections.abc import Iterable, Sequence

import numpy as np

from sumlens.analysis.arrays import Floats, Mask, gaps
from sumlens.analysis.corpus import Corpus
from sumlens.analysis.search_terms import SearchTerm, find_terms
from sumlens.model.search import AllOf, Not, Search, Text, term_of

_SATURATION, _LENGTH_WEIGHT = 1.2, 0.75  # BM25's k1 and b, as OpenSearch has them


def relevance(parts: Iterable[Corpus], terms: Sequence[SearchTerm]) -> Floats:
    """By document: BM25, so dense matches of rare terms count most."""
    lengths, matches = np.zeros(0, np.int64), [np.zeros(0, np.int64)]
    for part in parts:
        spans = find_terms(part, terms)
        matches.append((len(lengths) + part.doc_of[spans.start]) * len(terms) + spans.owner)
        lengths = np.append(lengths, gaps(part.doc_starts))
    pairs, counts = np.unique(np.concatenate(matches), return_counts=True)
    if not len(pairs):
        return np.zeros(len(lengths))
    docs, owners = np.divmod(pairs, len(terms))
    holders = np.bincount(owners)[owners]
    rarity = np.log1p((len(lengths) - holders + 0.5) / (holders + 0.5))
    length = 1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * lengths[docs] / lengths.mean()
    scores = np.zeros(len(lengths))
    np.add.at(scores, docs, rarity * counts / (counts + _SATURATION * length))
    return scores


def having(search: Search, *fields: Corpus) -> Mask:
    """By document. Each corpus holds one field of the same documents."""
    if isinstance(search, Not):
        return ~having(search.part, *fields)
    if isinstance(search, Text):
        docs = [field.doc_of[find_terms(field, [term_of(search)]).start] for field in fields]
        return np.bincount(np.concatenate(docs), minlength=len(fields[0].doc_ids)) > 0
    combine = np.logical_and if isinstance(search, AllOf) else np.logical_or
    combined: Mask = combine.reduce([having(part, *fields) for part in search.parts])
    return combined
