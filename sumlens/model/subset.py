"""What a view may ask of the documents that it describes."""

from collections.abc import Iterator, Mapping, Sequence
from math import ceil
from typing import Any, NamedTuple, Protocol

from xxhash import xxh3_64_intdigest

from sumlens.analysis.arrays import Ints, Mask
from sumlens.analysis.corpus import Corpus, Phrase
from sumlens.analysis.search_terms import SearchTerm
from sumlens.model.captures import Captures
from sumlens.model.periods import Interval

MAX_GROUPS = 1000  # nobody pages further down from the largest, and each value must be counted
SAMPLE_TOKENS = 150_000
MAX_SAMPLE_TOKENS = 1_200_000  # keeps a service worker under 300 MB
MAX_SAMPLE_DOCUMENTS = 10_000
_FEWEST_SAMPLED = 100  # long documents overrun the budget, since each still votes only once
LONG_TOKENS = 20_000  # a few longer documents fill a sample, so it matters which are drawn
_OUTSIZE = 10  # times the mean length of the other documents


class Extent(NamedTuple):
    documents: int
    tokens: int
    undated_excluded: int | None = None
    left_out: int = 0  # of files or posted documents: empty, unreadable or replaced
    captures: Captures | None = None  # which count, if it has web captures
    long_documents: int = 0  # those of over LONG_TOKENS
    long_tokens: int = 0

    @classmethod
    def of(cls, lengths: Ints) -> "Extent":
        long = lengths[lengths > LONG_TOKENS]
        return cls(
            len(lengths), int(lengths.sum()), long_documents=len(long), long_tokens=int(long.sum())
        )

    @property
    def mean(self) -> float:
        return max(self.tokens, 1) / max(self.documents, 1)

    @property
    def usual(self) -> "Extent":
        """Without its long documents, if they are the fewer and unlike the rest."""
        long = Extent(self.long_documents, self.long_tokens)
        rest = Extent(self.documents - long.documents, self.tokens - long.tokens)
        outsize = 0 < long.documents < rest.documents and long.mean > _OUTSIZE * rest.mean
        return rest if outsize else self

    def sample_size(self, asked: int | None = None, budget: int = SAMPLE_TOKENS) -> int:
        """How many documents to draw: `asked`, or as many usual ones as fill a token budget."""
        return self._size(self.usual, asked, budget)

    def page_size(self, asked: int | None = None, budget: int = SAMPLE_TOKENS) -> int:
        """The same where no document can be left out, however long."""
        return self._size(self, asked, budget)

    def _size(self, by: "Extent", asked: int | None, budget: int) -> int:
        wanted = asked or max(ceil(budget / by.mean), _FEWEST_SAMPLED)
        most = self.documents if by.tokens <= MAX_SAMPLE_TOKENS else MAX_SAMPLE_TOKENS // by.mean
        return min(self.documents, wanted, max(int(most), 1), MAX_SAMPLE_DOCUMENTS)


def fitting(lengths: Sequence[int], room: int) -> list[int]:
    """The places of the drawn documents that are read: at least one, and long ones last."""
    kept = []
    for place in sorted(range(len(lengths)), key=lambda place: lengths[place] > LONG_TOKENS):
        if lengths[place] <= room:
            kept.append(place)
            room -= lengths[place]
    return sorted(kept) or [0][: len(lengths)]


class Ranked(NamedTuple):
    doc_id: str
    score: int
    details: dict[str, Any]
    tokens: int


class Counts(NamedTuple):
    phrases: list[int]
    bigrams: list[int]


class Hits(NamedTuple):
    corpus: Corpus  # the best first
    titled: Mask  # by document: its title has the search


class Episode(NamedTuple):
    """The documents of some days that have a phrase; with the empty phrase, all of them."""

    first: str
    last: str
    phrase: Phrase = ()


Histogram = dict[str, int]  # documents by the first day of each period that has any


class Background(Protocol):
    """The documents that a subset is part of."""

    @property
    def extent(self) -> Extent: ...

    def count(self, phrases: Sequence[Phrase]) -> list[int]:
        """How many documents have each phrase."""

    def sample(self) -> Corpus:
        """About `SAMPLE_TOKENS` of them. Other requests may share it."""

    def histogram(self, interval: Interval) -> Histogram: ...


class Group(NamedTuple):
    value: str
    subset: "Subset"  # its counterpart is the rest of the subset that it is part of


class Groups(NamedTuple):
    shown: list[Group]
    available: int  # on all pages


class GroupPage(NamedTuple):
    """Which groups to take. Pages count from 1."""

    size: int
    number: int = 1
    by_value: bool = False  # rather than from the largest down

    def choose(self, sizes: Mapping[str, int], periodic: bool) -> tuple[list[str], int]:
        """This page's values, and how many all pages have. A page of periods is in order."""
        values = sorted(filter(sizes.get, sizes))
        if not self.by_value:
            values = sorted(values, key=lambda value: -sizes[value])[:MAX_GROUPS]
        chosen = values[(self.number - 1) * self.size :][: self.size]
        return sorted(chosen) if periodic else chosen, len(values)


class Subset(Protocol):
    @property
    def counts_by_tokens(self) -> bool:
        """False where counts come from someone else's analyzer, and so only from `count`."""

    def own_query(self, phrase: Phrase) -> dict[str, Any] | None:
        """Then, the query by which it counts a phrase."""

    def groups(self, by: str, page: GroupPage) -> Groups:
        """Its parts by a field's values, or by year, month or day."""

    @property
    def extent(self) -> Extent: ...

    @property
    def segmenter(self) -> str:
        """What found its sentences."""

    @property
    def period(self) -> tuple[str, str]:
        """The first and last day that it was limited to."""

    @property
    def search_terms(self) -> Sequence[SearchTerm]:
        """The words, phrases and prefixes that its text was searched for."""

    @property
    def is_whole(self) -> bool:
        """Whether it has as many documents as its background."""

    @property
    def is_listed(self) -> bool:
        """Whether the user set its size: by `best`, by ids, or by handing over the documents."""

    def background(self) -> Background:
        """Its collection; for a group, the subset that was divided."""

    def best_hits(self, size: int, room: int = MAX_SAMPLE_TOKENS) -> Hits:
        """As `sample`, but the most relevant. Ties are in the order of `sample_key`."""

    def best(self, size: int) -> "Subset":
        """The part that the parameter `best` would choose."""

    def details(self, doc_ids: Sequence[str]) -> dict[str, dict[str, Any]]: ...

    def counterpart(self) -> "Subset":
        """The subset that it is to be compared with; by default, the rest of its collection."""

    def sample(self, size: int, room: int = MAX_SAMPLE_TOKENS) -> Corpus:
        """Of the first `size` documents by `sample_key`, those `fitting` in `room` tokens."""

    def stream(self) -> Iterator[Corpus]:
        """All documents in that order, a bounded part at a time. Tags may be missing."""

    def fetch(self, doc_ids: Sequence[str]) -> Corpus:
        """These documents, in that order too."""

    def count(self, phrases: Sequence[Phrase], bigrams: Sequence[Phrase] = ()) -> Counts:
        """How many documents have each phrase, and each bigram with stopwords ignored.

        Bigrams are counted only if it `counts_by_tokens`.
        """

    def histograms(self, interval: Interval, phrases: Sequence[Phrase]) -> list[Histogram]:
        """The documents that have each phrase, each on its first day in the subset's period."""

    def count_episodes(self, episodes: Sequence[Episode]) -> list[int]:
        """As many as `from`, `to` and `phrase` would find."""

    def within(self, episodes: Sequence[Episode], best: int | None = None) -> "Subset":
        """The documents of any of them, or only so many of the most relevant of each."""

    def rank(self, points: Mapping[Phrase, int], limit: int) -> list[Ranked]:
        """The documents whose phrases are worth most, ties by id. No points, no rank."""


def sample_key(doc_id: str) -> int:
    return xxh3_64_intdigest(doc_id.encode()) >> 1
