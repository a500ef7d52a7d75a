"""Score phrases by how their share of one subset compares with their share of another."""

from collections.abc import Callable
from math import log
from typing import NamedTuple

from msgspec.structs import replace

from sumlens.analysis.corpus import Phrase
from sumlens.model.subset import Subset
from sumlens.views.summary.candidate import Candidate


class Shares(NamedTuple):
    """Documents with a phrase, and all documents, on each side."""

    holders: int
    total: int
    other_holders: int
    other_total: int

    @property
    def rate(self) -> float:
        return self.holders / max(self.total, 1)

    @property
    def other_rate(self) -> float:
        return self.other_holders / max(self.other_total, 1)

    def log_likelihood(self) -> float:
        """Dunning's G² for the two-by-two table."""
        pooled = (self.holders + self.other_holders) / (self.total + self.other_total)
        cells = (
            (self.holders, self.total * pooled),
            (self.total - self.holders, self.total * (1 - pooled)),
            (self.other_holders, self.other_total * pooled),
            (self.other_total - self.other_holders, self.other_total * (1 - pooled)),
        )
        return 2 * sum(seen * log(seen / expected) for seen, expected in cells if seen)


Score = Callable[[Shares], float]  # zero leaves a phrase out


def _over_represented(shares: Shares) -> float:
    return shares.log_likelihood() if shares.rate > shares.other_rate else 0


class Contrast:
    def __init__(self, subset: Subset, other: Subset) -> None:
        self._total = subset.extent.documents
        self.other = other
        self._other_counts: dict[Phrase, int] = {}

    def shares(self, candidate: Candidate) -> Shares:
        # A subset of one document counts occurrences, but here it can only be one document.
        count = min(candidate.count, self._total)
        other_count = self._other_counts[candidate.words]
        return Shares(count, self._total, other_count, self.other.extent.documents)

    def distinctive(self, candidates: list[Candidate]) -> list[Candidate]:
        return self.ranked(candidates, _over_represented)

    def ranked(self, candidates: list[Candidate], score: Score) -> list[Candidate]:
        new = sorted({candidate.words for candidate in candidates} - self._other_counts.keys())
        self._other_counts.update(zip(new, self.other.count(new).phrases, strict=True))
        scored = (replace(c, score=round(score(self.shares(c)), 4)) for c in candidates)
        kept = (candidate for candidate in scored if candidate.score > 0)
        return sorted(kept, key=lambda c: (-c.score, -c.salience, c.words))
