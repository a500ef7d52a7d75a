"""What makes one phrase better than another: its count, or its count beside another subset's."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from sumlens.analysis.corpus import Phrase
from sumlens.analysis.matching import Spans
from sumlens.views.summary.candidate import Candidate
from sumlens.views.summary.contrast import Contrast, Score, Shares, over_represented
from sumlens.views.summary.ngrams import Ngrams
from sumlens.views.summary.seeds import frequent_seeds

MOST_NGRAMS = 8000  # bounds a request's time
USUAL_ROWS = 20  # the first round fills a list this long
_FREQUENT_ROWS = 40  # more, since a list by count plainly shows any phrase that a round missed
_GROWTH = 3  # from one round to the next
_MOSTLY_COPIES = 0.5  # of a phrase's votes; fewer are the reprints that any news story has


class Round(NamedTuple):
    """How much each step takes on. It never depends on `top`, so a longer list only adds."""

    ngrams: int
    counted: int  # phrases; unless the evidence is complete, each costs a query
    rows: int  # the length that the list may reach, given how many were counted

    def and_larger(self, most_ngrams: int = MOST_NGRAMS) -> Iterator["Round"]:
        size = self
        while size.ngrams < most_ngrams:
            yield size
            size = Round(*(_GROWTH * each for each in size))
        yield Round(most_ngrams, most_ngrams, most_ngrams)

    @classmethod
    def for_rows(cls, rows: int) -> "Round":
        """Of eight frequent n-grams seven are hidden or merged, and a sample's order is rough."""
        return cls(8 * rows + 60, 3 * rows + 20, rows)


class ByCount:
    def __init__(self, ngrams: Ngrams, rows: int | None = None) -> None:
        self.source = ngrams
        self._first = Round.for_rows(rows or _FREQUENT_ROWS)

    def rounds(self) -> Iterator[Round]:
        return self._first.and_larger()

    def ngrams(self, count: int, least_votes: int) -> list[Candidate]:
        return frequent_seeds(self.source, count, least_votes)

    def promise(self, candidates: list[Candidate], spans: Spans) -> list[float]:
        """By candidate: how well it is likely to rank, by the evidence alone."""
        return [candidate.votes * _weight(candidate) for candidate in candidates]

    def foresee(self, phrases: list[Phrase]) -> None:
        """These are likely to be ranked next."""

    def ranked(self, counted: list[Candidate]) -> list[Candidate]:
        """Best first. Some may be left out."""
        return sorted(counted, key=lambda c: (-c.count * _weight(c), -c.salience, c.words))

    def reranked(self, merged: list[Candidate]) -> list[Candidate]:
        return self.ranked(merged)

    def listed(self, chosen: list[Candidate]) -> list[Candidate]:
        """In the order that they are shown."""
        return sorted(chosen, key=lambda c: (-(c.score or c.count), c.words))

    def shares(self, candidate: Candidate) -> Shares | None:
        """Its share of this subset and of the rest, if that was counted."""
        return None


def _weight(candidate: Candidate) -> float:
    return candidate.forms * _uncopied(candidate)


def _uncopied(candidate: Candidate) -> float:
    """Copies of one text vote once in choosing."""
    share = candidate.original_votes / max(candidate.votes, 1)
    return share if share <= _MOSTLY_COPIES else 1


class ByContrast(ByCount):
    def __init__(
        self,
        ngrams: Ngrams,
        contrast: Contrast,
        score: Score = over_represented,
        rows: int | None = None,
    ) -> None:
        super().__init__(ngrams)
        self._contrast, self._score = contrast, score
        rows = rows or USUAL_ROWS
        # Distinctive phrases may stand far down the list of the frequent.
        self._first = Round.for_rows(2 * rows + 20)._replace(rows=rows)

    def rounds(self) -> Iterator[Round]:
        # There may be no such phrases, however many are tried.
        return self._first.and_larger(min(_GROWTH * self._first.ngrams, MOST_NGRAMS))

    def ranked(self, counted: list[Candidate]) -> list[Candidate]:
        self._contrast.count([candidate.words for candidate in counted])
        scored = (replace(c, score=round(self._score(self.shares(c)), 4)) for c in counted)
        kept = (candidate for candidate in scored if candidate.score > 0)
        return sorted(kept, key=lambda c: (-c.score * _uncopied(c), -c.salience, c.words))

    def shares(self, candidate: Candidate) -> Shares:
        return self._contrast.shares(candidate.words, candidate.count)
