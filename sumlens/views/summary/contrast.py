"""Score phrases by how their share of one subset compares with their share of another."""

from collections.abc import Callable
from math import log
from typing import NamedTuple

from sumlens.analysis.corpus import Phrase
from sumlens.model.subset import Subset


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


def over_represented(shares: Shares) -> float:
    return shares.log_likelihood() if shares.rate > shares.other_rate else 0


class Contrast:
    def __init__(self, subset: Subset, other: Subset) -> None:
        self._total = subset.extent.documents
        self.other = other
        self._other_counts: dict[Phrase, int] = {}

    def count(self, phrases: list[Phrase]) -> None:
        new = sorted(set(phrases) - self._other_counts.keys())
        self._other_counts.update(zip(new, self.other.count(new).phrases, strict=True))

    def shares(self, phrase: Phrase, count: int) -> Shares:
        # A subset of one document counts occurrences, but here it can only be one document.
        count = min(count, self._total)
        return Shares(count, self._total, self._other_counts[phrase], self.other.extent.documents)
