"""Step 1 where plain n-grams miss phrases, since they are declined or are written as one word."""

from collections.abc import Iterator

import numpy as np

from sumlens.analysis.arrays import run_heads
from sumlens.analysis.corpus import Phrase
from sumlens.analysis.matching import Stream
from sumlens.text.compounds import compounds
from sumlens.text.evidence import Evidence
from sumlens.text.voting import elect_words
from sumlens.views.summary.candidate import Candidate
from sumlens.views.summary.ngrams import Ngrams, NgramTable


def frequent_seeds(ngrams: Ngrams, count: int, least_votes: int) -> list[Candidate]:
    """The commonest n-grams. The case forms of one vote together, and a compound is a bigram."""
    evidence = ngrams.evidence
    packed = compounds(evidence.corpus) & ngrams.content & (ngrams.size == 2)
    if ngrams.chosen or not (evidence.inflections.present or packed.any()):
        return ngrams.top(count, least_votes, by_occurrences=True)
    found = [
        *_commonest(ngrams.stream, ngrams.size, evidence, count, least_votes),
        *_commonest(Stream.of(evidence.corpus, packed), 1, evidence, count, least_votes),
    ]
    found.sort(key=lambda entry: (-entry[0], entry[1]))
    return ngrams.spelled([base for _, base in found[:count]])


def _commonest(
    stream: Stream, size: int, evidence: Evidence, count: int, least_votes: int
) -> Iterator[tuple[int, Phrase]]:
    """The weight of each n-gram in all its forms, and the commonest of those."""
    corpus, inflections = evidence.corpus, evidence.inflections
    table = NgramTable.of(inflections.blurred(stream), size, evidence.voters)
    weights = table.weights(by_occurrences=True)
    best = np.argsort(-weights, kind="stable")[:count]
    best = best[table.votes[best] >= least_votes]
    spans = inflections.find(stream, stream.ngrams(table.first[best], size))
    usual = elect_words(corpus, spans, evidence.voters).agreeing
    examples = usual.start[run_heads(usual.owner)]
    places = np.searchsorted(stream.tokens, examples)
    return zip(weights[best].tolist(), stream.ngrams(places, size), strict=True)
