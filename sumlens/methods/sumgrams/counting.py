"""Exact counts over the whole subset, each asked for once."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from sumlens.analysis.corpus import Phrase
from sumlens.limits import Threads
from sumlens.methods.sumgrams.ngrams import Ngrams


class Counter:
    def __init__(self, ngrams: Ngrams) -> None:
        self._ngrams = ngrams
        self.phrases: dict[Phrase, int] = {}
        self._bases: dict[Phrase, int] = {}

    def base(self, base: Phrase) -> int | None:
        """The count of an n-gram with stopwords ignored, where it can be exact."""
        return self.phrases[base] if len(base) == 1 else self._bases.get(base)

    @contextmanager
    def counting(self, phrases: Iterable[Phrase]) -> Iterator[None]:
        """Let the store count these while the block runs, since waiting for it costs nothing."""
        if self._ngrams.evidence.complete:
            yield
            return
        with Threads(1) as beside:
            counted = beside.submit(self.count, phrases=list(phrases))
            yield
            counted.result()

    def count(self, phrases: Iterable[Phrase] = (), bases: Iterable[Phrase] = ()) -> None:
        evidence, stream = self._ngrams.evidence, self._ngrams.stream
        new_bases = sorted(set(bases) - self._bases.keys())
        if self._ngrams.size == 1:
            phrases, new_bases = [*phrases, *new_bases], []
        new_phrases = sorted(set(phrases) - self.phrases.keys())
        if evidence.complete:
            base_counts = stream.find(new_bases).votes(evidence.voters).tolist()
            phrase_counts = evidence.exact_counts(new_phrases)
        else:
            shingled = self._ngrams.size == 2 and self._ngrams.stopwords.as_indexed
            if not (shingled and evidence.subset.counts_by_tokens):
                new_bases = []
            phrase_counts, base_counts = evidence.subset.count(new_phrases, new_bases)
        self.phrases.update(zip(new_phrases, phrase_counts, strict=True))
        self._bases.update(zip(new_bases, base_counts, strict=True))
