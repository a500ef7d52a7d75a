"""The documents that a view reads: all of a small subset, a sample of a large one."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sumlens.analysis.arrays import Ints
from sumlens.analysis.corpus import Corpus, Phrase
from sumlens.analysis.matching import Spans, Stream, all_words
from sumlens.model.subset import MAX_SAMPLE_TOKENS, SAMPLE_TOKENS, Subset
from sumlens.model.view import Options, SubsetInfo

_ESTIMATING_TOKENS = 600_000


@dataclass(eq=False)
class Evidence:
    subset: Subset
    corpus: Corpus

    @classmethod
    def of(cls, subset: Subset, options: Options, budget: int = SAMPLE_TOKENS) -> "Evidence":
        return cls(subset, subset.sample(subset.extent.sample_size(options.sample_size, budget)))

    @classmethod
    def for_statistics(cls, subset: Subset, options: Options) -> "Evidence":
        """Exact figures are worth a wait; once they are estimates anyway, less text will do."""
        fits = subset.extent.tokens <= MAX_SAMPLE_TOKENS
        return cls.of(subset, options, MAX_SAMPLE_TOKENS if fits else _ESTIMATING_TOKENS)

    @property
    def complete(self) -> bool:
        """Whether counts can be taken from the corpus."""
        whole = len(self.corpus.doc_ids) >= self.subset.extent.documents
        return whole and self.subset.counts_by_tokens

    @property
    def counts_occurrences(self) -> bool:
        return self.subset.extent.documents == 1 and self.subset.counts_by_tokens

    @cached_property
    def voters(self) -> Ints:
        """By token: a document votes once, but in a subset of one each occurrence does."""
        return np.arange(len(self.corpus)) if self.counts_occurrences else self.corpus.doc_of

    @cached_property
    def words(self) -> Stream:
        return all_words(self.corpus)

    def find(self, phrases: Sequence[Phrase]) -> Spans:
        return self.words.find(phrases)

    def exact_counts(self, phrases: Sequence[Phrase]) -> list[int]:
        """Each phrase's count in the whole subset."""
        if not self.complete:
            return self.subset.count(phrases).phrases
        counts: list[int] = self.find(phrases).votes(self.voters).tolist()
        return counts

    def days(self, doc: int) -> list[str]:
        """A document's days within the subset's period."""
        first, last = self.subset.period
        return [day for day in self.corpus.days[doc] if first <= day <= last]

    def info(self) -> SubsetInfo:
        sampled = len(self.corpus.doc_ids)
        if self.counts_occurrences:
            return SubsetInfo.of(self.subset.extent, sampled, "occurrences")
        return SubsetInfo.of(self.subset.extent, sampled, "documents")
