"""Step 1: choose the frequent n-grams of content words."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sumlens.analysis.arrays import Hashes, Ints, Mask, group_hashes, run_heads, run_sums
from sumlens.analysis.corpus import Corpus, Phrase, join
from sumlens.analysis.matching import Stream
from sumlens.text.evidence import Evidence
from sumlens.text.stopwords import Stopwords
from sumlens.text.voting import elect_words
from sumlens.views.summary.candidate import Candidate

_TRACKED = 300_000  # n-grams that an exhaustive count keeps in memory


class NgramTable(NamedTuple):
    """Each distinct n-gram of a stream. Its hashes choose candidates and nothing more."""

    first: Ints  # a place in the stream
    votes: Ints
    occurrences: Ints

    @classmethod
    def of(cls, stream: Stream, size: int, voters: Ints) -> "NgramTable":
        starts = stream.ngram_starts(size)
        order, heads = group_hashes(stream.ngram_hashes(starts, size))
        places = starts.take(order)
        ballots = heads | run_heads(voters.take(stream.tokens.take(places)))
        bounds = np.append(np.flatnonzero(heads), len(heads))
        return cls(places[bounds[:-1]], run_sums(ballots, bounds), np.diff(bounds))

    def weights(self, by_occurrences: bool) -> Ints:
        """They order by votes, then perhaps by occurrences, and can be added."""
        return self.votes << 32 | self.occurrences if by_occurrences else self.votes << 32


@dataclass(eq=False)
class Ngrams:
    """The candidates of one summary, commonest first."""

    evidence: Evidence
    stopwords: Stopwords
    size: int
    chosen: list[Phrase] | None = None  # by an exhaustive count

    @cached_property
    def content(self) -> Mask:
        return self.stopwords.content(self.evidence.corpus)

    @cached_property
    def stream(self) -> Stream:
        return Stream.of(self.evidence.corpus, self.content)

    @cached_property
    def _table(self) -> NgramTable:
        return NgramTable.of(self.stream, self.size, self.evidence.voters)

    def top(self, count: int, least_votes: int, by_occurrences: bool) -> list[Candidate]:
        """Each in its commonest spelling. Ties go by occurrences if asked, then by text."""
        return self.spelled((self.chosen or self._top(count, least_votes, by_occurrences))[:count])

    def spelled(self, bases: list[Phrase]) -> list[Candidate]:
        spans = self.stream.find(bases)
        spellings = elect_words(self.evidence.corpus, spans, self.evidence.voters).winners
        votes = spans.votes(self.evidence.voters).tolist()
        return [
            Candidate(bases[at], votes[at], spelling.version) for at, spelling in spellings.items()
        ]

    def core(self, candidate: Candidate) -> Phrase:
        """The phrase without its stopwords."""
        index, counts = self.evidence.corpus.word_index, self.stream.word_counts
        anywhere = self.evidence.words.word_counts
        return tuple(
            word
            for word in candidate.words
            if word in candidate.base or 2 * counts[index[word]] > anywhere[index[word]]
        )

    @cached_property
    def in_documents(self) -> Stream:
        """Like `stream`, but of the documents whole, by which n-grams are counted."""
        documents = self.evidence.documents
        if not self.evidence.is_excerpt:
            return self.stream
        return Stream.of(documents, self.stopwords.content(documents))

    def base_counts(self, bases: list[Phrase]) -> list[int]:
        voters = self.evidence.voters_in(self.evidence.documents)
        counts: list[int] = self.in_documents.find(bases).votes(voters).tolist() if bases else []
        return counts

    def _top(self, count: int, least_votes: int, by_occurrences: bool) -> list[Phrase]:
        first, weight = self._table.first, self._table.weights(by_occurrences)
        running = np.flatnonzero(weight >= max(_least_of_best(weight, count), least_votes << 32))
        word_ids = self.stream.word_ids[first[running, None] + np.arange(self.size)]
        used, columns = np.unique(word_ids.T[::-1], return_inverse=True)
        words = self.evidence.corpus.words
        spelled = [words[word] for word in used.tolist()]
        alphabet = np.argsort(sorted(range(len(used)), key=spelled.__getitem__))
        order = np.lexsort((*alphabet[columns], -weight[running]))[:count]
        return [tuple(map(words.__getitem__, row)) for row in word_ids[order].tolist()]


def exhaustive_ngrams(sampled: Ngrams, count: int) -> Ngrams:
    """The commonest n-grams of the whole subset, with a document added for any the sample lacks."""
    evidence, size = sampled.evidence, sampled.size
    parts = map(evidence.without_junk, evidence.subset.stream())
    hashes, doc_ids = _heavy_hitters(parts, sampled.stopwords, size, count)
    unseen = ~np.isin(hashes, sampled.stream.ngram_hashes(sampled.stream.ngram_starts(size), size))
    corpus = join([evidence.documents, evidence.subset.fetch(sorted(set(doc_ids[unseen])))])
    keeps_junk = not evidence.is_excerpt
    ngrams = Ngrams(
        replace(evidence, documents=corpus, keeps_junk=keeps_junk), sampled.stopwords, size
    )
    starts = ngrams.stream.ngram_starts(size)
    found = ngrams.stream.ngram_hashes(starts, size)
    wanted = np.isin(found, hashes)
    places = dict(zip(found[wanted].tolist(), starts[wanted].tolist(), strict=True))
    ngrams.chosen = ngrams.stream.ngrams(
        np.fromiter(map(places.__getitem__, hashes.tolist()), np.int64), size
    )
    return ngrams


def _heavy_hitters(
    parts: Iterable[Corpus], stopwords: Stopwords, size: int, count: int
) -> tuple[Hashes, np.ndarray]:
    """Hashes of the commonest n-grams, and for each the id of a document that has it.

    Ties go by occurrences, as in a sample. When the table is full the rarest are forgotten, so
    memory is bounded.
    """
    hashes, weights, doc_ids = np.zeros(0, np.uint64), np.zeros(0, np.int64), np.zeros(0, object)
    for part in parts:
        stream = Stream.of(part, stopwords.content(part))
        table = NgramTable.of(stream, size, part.doc_of)
        holders = np.array(part.doc_ids, object)[part.doc_of[stream.tokens[table.first]]]
        hashes = np.append(hashes, stream.ngram_hashes(table.first, size))
        order = np.argsort(hashes, kind="stable")  # two sorted runs: this is a merge
        heads = np.flatnonzero(run_heads(hashes[order]))
        weights = np.add.reduceat(np.append(weights, table.weights(True))[order], heads)
        kept = np.flatnonzero(weights > _least_of_best(weights, _TRACKED))
        firsts = order[heads[kept]]
        hashes, weights, doc_ids = (
            hashes[firsts],
            weights[kept],
            np.append(doc_ids, holders)[firsts],
        )
    top = np.argsort(-weights, kind="stable")[:count]
    return hashes[top], doc_ids[top]


def _least_of_best(weights: Ints, count: int) -> int:
    return int(np.partition(weights, -count)[-count]) if count < len(weights) else 0
