"""Step 5: exact counts over the whole subset, each asked for once."""

from collections.abc import Iterable
from concurrent.futures import Future
from math import ceil

from msgspec.structs import replace

from sumlens.analysis.corpus import Phrase
from sumlens.limits import in_background
from sumlens.text.evidence import Evidence
from sumlens.views.summary.candidate import Candidate
from sumlens.views.summary.models import SummaryOptions
from sumlens.views.summary.ngrams import Ngrams

_RAW_MIN_DF = 0.01  # as in the published method


class Counter:
    def __init__(self, ngrams: Ngrams, options: SummaryOptions) -> None:
        self._ngrams = ngrams
        self.least = _least_count(ngrams.evidence, options)
        self.phrases: dict[Phrase, int] = {}
        self._bases: dict[Phrase, int] = {}
        self._ahead: Future[None] | None = None

    def counted(self, candidates: list[Candidate]) -> list[Candidate]:
        """Those that are common enough, with their counts."""
        self.count(candidate.words for candidate in candidates)
        counted = (replace(c, count=self.phrases[c.words]) for c in candidates)
        return [
            candidate
            for candidate in counted
            if round(candidate.count * candidate.forms) >= self.least
        ]

    def base(self, base: Phrase) -> int | None:
        """The count of an n-gram with stopwords ignored, where it can be exact."""
        return self.phrases[base] if len(base) == 1 else self._bases.get(base)

    def count_ahead(self, phrases: Iterable[Phrase], bases: Iterable[Phrase] = ()) -> None:
        """Let the store count while Python works. The next `count` waits for it."""
        self._wait()
        if not self._ngrams.evidence.complete:
            self._ahead = in_background(self._count, list(phrases), list(bases))

    def count(self, phrases: Iterable[Phrase] = (), bases: Iterable[Phrase] = ()) -> None:
        self._wait()
        self._count(phrases, bases)

    def _wait(self) -> None:
        if self._ahead:
            self._ahead.result()

    def _count(self, phrases: Iterable[Phrase], bases: Iterable[Phrase]) -> None:
        evidence = self._ngrams.evidence
        new_bases = sorted(set(bases) - self._bases.keys())
        phrases = [*phrases, *(base for base in new_bases if len(base) == 1)]
        new_bases = [base for base in new_bases if len(base) > 1]
        new_phrases = sorted(set(phrases) - self.phrases.keys())
        if evidence.complete:
            base_counts = self._ngrams.base_counts(new_bases)
            phrase_counts = evidence.exact_counts(new_phrases)
        else:
            shingled = self._ngrams.size == 2 and self._ngrams.stopwords.as_indexed
            if not (shingled and evidence.subset.counts_by_tokens):
                new_bases = []
            phrase_counts, base_counts = evidence.counted_in_subset(new_phrases, new_bases)
        self.phrases.update(zip(new_phrases, phrase_counts, strict=True))
        self._bases.update(zip(new_bases, base_counts, strict=True))


def _least_count(evidence: Evidence, options: SummaryOptions) -> int:
    min_df, documents = options.min_df, evidence.subset.extent.documents
    if min_df is None:
        min_df = _RAW_MIN_DF if options.raw else min(documents, 2)
    if isinstance(min_df, float):
        min_df = ceil(min_df * documents - 1e-9)
    return max(min_df, 1)
