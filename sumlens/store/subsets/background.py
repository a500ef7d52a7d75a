"""What a subset is set against. That of a whole collection is kept between requests."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from math import ceil
from threading import Lock

from sumlens.analysis.corpus import Corpus, Phrase
from sumlens.model.periods import Interval
from sumlens.model.subset import SAMPLE_TOKENS, Extent, Histogram, Subset

_KEPT_COLLECTIONS = 4
_KEPT_COUNTS = 20_000  # for each collection; about 5 MB


@dataclass
class Known:
    """What has been read of some documents. Threads may share it."""

    extent: Extent | None = None
    sample: Corpus | None = None
    counts: dict[Phrase, int] = field(default_factory=dict)  # the last used come last
    histograms: dict[Interval, Histogram] = field(default_factory=dict)
    sampling: Lock = field(default_factory=Lock)
    counting: Lock = field(default_factory=Lock)


_known: Callable[[Hashable], Known] = lru_cache(_KEPT_COLLECTIONS)(lambda key: Known())
_finding = Lock()


def kept(key: Hashable) -> Known:
    with _finding:
        return _known(key)


class SubsetBackground:
    def __init__(
        self, whole: Subset, known: Known | None = None, sampled: Known | None = None
    ) -> None:
        """The sample is kept in `sampled`, if it is to last longer than the rest."""
        self._whole = whole
        self._known = known or Known()
        self._sampled = sampled or self._known

    @property
    def extent(self) -> Extent:
        self._known.extent = self._known.extent or self._whole.extent
        return self._known.extent

    def sample(self) -> Corpus:
        with self._sampled.sampling:
            if self._sampled.sample is None:
                size = self.extent.sample_size(ceil(SAMPLE_TOKENS / self.extent.usual.mean))
                self._sampled.sample = self._whole.sample(size, 2 * SAMPLE_TOKENS)
            return self._sampled.sample

    def histogram(self, interval: Interval) -> Histogram:
        histograms = self._known.histograms
        if interval not in histograms:
            (histograms[interval],) = self._whole.histograms(interval, [()])
        return histograms[interval]

    def count(self, phrases: Sequence[Phrase]) -> list[int]:
        counts = self._known.counts
        with self._known.counting:
            found = {phrase: counts[phrase] for phrase in phrases if phrase in counts}
        if new := [phrase for phrase in dict.fromkeys(phrases) if phrase not in found]:
            found.update(zip(new, self._count(new), strict=True))
        with self._known.counting:
            for phrase, count in found.items():
                counts.pop(phrase, None)
                counts[phrase] = count
            for phrase in list(islice(counts, max(len(counts) - _KEPT_COUNTS, 0))):
                del counts[phrase]
        return [found[phrase] for phrase in phrases]

    def _count(self, phrases: list[Phrase]) -> list[int]:
        return self._whole.count(phrases).phrases
