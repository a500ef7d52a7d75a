"""Count the bigrams and trigrams of a corpus, and score how strongly their words belong together.

A trigram is scored as a pair, its first word with the other two or its last with the other two,
whichever is weaker. So every measure of bigrams applies, and keeps its range.
"""

from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np

from sumlens.analysis.arrays import Floats, Hashes, Ints, Mask, group_hashes, mix, run_sums
from sumlens.analysis.corpus import Corpus
from sumlens.analysis.matching import Spans

Measure = Literal[
    "npmi", "pmi", "t", "chi_squared", "likelihood_ratio", "dice", "jaccard", "frequency"
]
_NLTK_NAMES = {"t": "student_t", "chi_squared": "chi_sq", "frequency": "raw_freq"}
_MOST_CONNECTORS = 2  # "secretary of the treasury"


class Ngrams(NamedTuple):
    """The n-grams of one size that are frequent enough."""

    spans: Spans  # every occurrence, owned by its n-gram
    occurrences: Ints  # by n-gram, like the scores; of the counted tokens only
    scores: Floats


def score_ngrams(
    corpus: Corpus, content: Mask, connector: Mask, counted: Mask, least: int, measure: Measure
) -> tuple[Ngrams, Ngrams]:
    """Bigrams and trigrams of content words, between which only connectors may stand."""
    tokens = np.flatnonzero(content)
    word_ids, is_counted = corpus.word_ids.take(tokens), counted.take(tokens)
    word_counts = np.bincount(word_ids[is_counted], minlength=len(corpus.words))
    singles = word_counts.take(word_ids)  # by place in `tokens`, as is all below
    total = int(np.count_nonzero(corpus.is_word & counted))

    gaps = np.diff(tokens)
    frequent = singles >= least
    firsts = np.flatnonzero(frequent[:-1] & frequent[1:] & (gaps <= _MOST_CONNECTORS + 1))
    start, last = tokens.take(firsts), tokens.take(firsts + 1)
    bridged = (last - start == 1) | (connector.take(start + 1) & connector.take(last - 1))
    joined = np.flatnonzero(bridged & (corpus.run_of.take(start) == corpus.run_of.take(last)))
    firsts, start, last = firsts.take(joined), start.take(joined), last.take(joined)
    hashes = corpus.token_hashes
    inner = mix(hashes.take(start + 1), hashes.take(last - 1)) + (last - start).view(np.uint64)
    keys = mix(mix(hashes.take(start), inner), hashes.take(last))

    def group(firsts: Ints, keys: Hashes, size: int) -> tuple[Spans, Ints, Ints, Ints]:
        order, heads = group_hashes(keys)
        firsts = firsts.take(order)
        bounds = np.append(np.flatnonzero(heads), len(heads))
        counts = run_sums(is_counted.take(firsts) & is_counted.take(firsts + size - 1), bounds)
        kept, sizes = counts >= least, np.diff(bounds)
        places = firsts[np.repeat(kept, sizes)]
        owner = np.repeat(np.arange(kept.sum()), sizes[kept])
        spans = Spans(owner, tokens[places], tokens[places + size - 1] + 1, int(kept.sum()))
        return spans, places, firsts[bounds[:-1][kept]], counts[kept]

    def score(together: Ints, left: Ints, right: Ints) -> Floats:
        return _scorer(measure)(together, left, right, total)

    pair_spans, places, at, pair_counts = group(firsts, keys, 2)
    pairs = Ngrams(pair_spans, pair_counts, score(pair_counts, singles[at], singles[at + 1]))

    pair_at = np.full(len(tokens) + 1, -1)
    pair_at[places] = pair_spans.owner
    firsts = np.flatnonzero((pair_at[:-1] >= 0) & (pair_at[1:] >= 0))
    keys = mix(pair_at[firsts].view(np.uint64) + np.uint64(1), pair_at[firsts + 1].view(np.uint64))
    spans, _, at, counts = group(firsts, keys, 3)
    scores = np.minimum(
        score(counts, singles[at], pair_counts[pair_at[at + 1]]),
        score(counts, pair_counts[pair_at[at]], singles[at + 2]),
    )
    return pairs, Ngrams(spans, counts, scores)


def npmi(together: Ints, left: Ints, right: Ints, total: int) -> Floats:
    joint = np.log(together / total)
    scores: Floats = (joint - np.log(left / total) - np.log(right / total)) / -joint
    return np.clip(scores, -1, 1)


def _scorer(measure: Measure) -> Callable[[Ints, Ints, Ints, int], Floats]:
    if measure == "npmi":
        return npmi
    from nltk.metrics import BigramAssocMeasures  # slow to import, and only needed here

    function = getattr(BigramAssocMeasures, _NLTK_NAMES.get(measure, measure))

    def one(together: int, left: int, right: int, total: int) -> float:
        # In "ha ha ha" a word is counted on both sides, which would leave a cell below zero.
        total = max(total, left + right - together + 1)
        return float(function(together, (left, right), total))

    def scores(together: Ints, left: Ints, right: Ints, total: int) -> Floats:
        rows = zip(together.tolist(), left.tolist(), right.tolist(), strict=True)
        return np.array([one(*row, total) for row in rows], np.float64)

    return scores


def without_overlaps(start: Ints, end: Ints, priority: Ints, token_count: int) -> Ints:
    """Which spans stay if the strongest are taken first; of equals, the leftmost."""
    taken = bytearray(token_count)
    order = np.lexsort((start, -priority))
    kept = []
    for place, first, stop in zip(
        order.tolist(), start[order].tolist(), end[order].tolist(), strict=True
    ):
        if not any(taken[first:stop]):
            taken[first:stop] = b"\1" * (stop - first)
            kept.append(place)
    return np.sort(np.array(kept, np.int64))
