"""A subset of documents held in memory: files, or the body of a request."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from functools import partial
from heapq import nsmallest
from itertools import chain, compress
from typing import Any

import numpy as np
from msgspec.structs import replace

from sumlens.analysis.arrays import Ints, distinct, gaps, sums_by
from sumlens.analysis.corpus import Corpus, Phrase, join
from sumlens.analysis.invisible import visible
from sumlens.analysis.long_texts import find_in_pieces
from sumlens.analysis.matching import all_words, content_words
from sumlens.analysis.pipeline import analyze_documents, batches, with_all_tags
from sumlens.analysis.splitting import BUILT_IN, Splitter
from sumlens.errors import InvalidInput
from sumlens.limits import Threads
from sumlens.model.captures import Captures
from sumlens.model.document import Document
from sumlens.model.fields import match_field
from sumlens.model.periods import ALL_TIME, INTERVALS, Interval, days_of, period_of
from sumlens.model.search import parse_search, sought_by, terms_of
from sumlens.model.selection import nothing_to_rank
from sumlens.model.subset import (
    MAX_SAMPLE_TOKENS,
    Background,
    Counts,
    Episode,
    Extent,
    Group,
    GroupPage,
    Groups,
    Histogram,
    Hits,
    Ranked,
    fitting,
    sample_key,
)
from sumlens.store.subsets.background import Known, SubsetBackground
from sumlens.store.subsets.relevance import having, relevance

_TAGGED_AT_ONCE = 1_200_000  # characters
_THREADS = 2  # about half of the analysis is NumPy, which runs beside the other half


class MemorySubset:
    period = ALL_TIME
    counts_by_tokens = True
    is_listed = True

    def __init__(
        self,
        documents: Iterable[Document],
        left_out: int = 0,
        splitter: Splitter = BUILT_IN,
        captures: Captures = "newest",
        q: str = "",
    ) -> None:
        self._search = parse_search(visible(q)) if q.strip() else None
        self._sought = self._search and sought_by(self._search)
        self.search_terms = terms_of(self._sought)
        self._documents = {d.id: d for d in documents if captures != "newest" or not d.superseded}
        self._counted_days = slice(1 if captures == "first" else None)
        ordered = sorted(self._documents.values(), key=lambda document: sample_key(document.id))
        # Tags are costly and only read in a sample, so those of a large set wait until asked for.
        self._tagged = sum(len(document.text) for document in ordered) <= _TAGGED_AT_ONCE
        analyze = partial(analyze_documents, splitter=splitter, all_tags=self._tagged)
        groups = list(batches(ordered, lambda document: len(document.text)))
        if len(groups) > 1:
            with Threads(_THREADS) as pool:
                self._parts = list(pool.map(lambda group: analyze(group).uncached(), groups))
        else:
            self._parts = list(map(analyze, groups))
        self._languages = {
            doc_id: language
            for part in self._parts
            for doc_id, language in zip(part.doc_ids, part.languages, strict=True)
        }
        self.extent = Extent.of(self._lengths())._replace(
            left_out=left_out,
            captures=captures if any(d.captures for d in ordered) else None,
        )
        self.segmenter = splitter.name
        self.versus: MemorySubset | None = None
        self._whole: MemorySubset | None = None
        self._known = Known()

    def _lengths(self) -> Ints:
        lengths = (gaps(part.doc_starts) for part in self._parts)
        return np.concatenate([np.zeros(0, np.int64), *lengths])

    @property
    def is_whole(self) -> bool:
        return self.extent.documents == self.background().extent.documents

    def background(self) -> Background:
        whole = self._whole or self
        return SubsetBackground(whole, whole._known)

    def best_hits(self, size: int, room: int = MAX_SAMPLE_TOKENS) -> Hits:
        best = self._by_relevance()[:size]
        best = best[fitting(self._lengths()[best].tolist(), room)]
        corpus = self._at(np.sort(best)).take(np.argsort(np.argsort(best)).tolist())
        if not self._sought or not corpus.doc_ids:
            return Hits(corpus, np.zeros(len(best), bool))
        return Hits(corpus, having(self._sought, self._titles(corpus)))

    def best(self, size: int) -> "MemorySubset":
        """So many of the documents that match the search, the most relevant."""
        if not self._search or not self._sought:
            raise nothing_to_rank("`q`")
        doc_ids = [doc_id for part in self._parts for doc_id in part.doc_ids]
        is_hit = list(
            chain(*(having(self._search, part, self._titles(part)) for part in self.stream()))
        )
        best = self._part(set([doc_ids[at] for at in self._by_relevance() if is_hit[at]][:size]))
        best.extent = best.extent._replace(
            left_out=self.extent.left_out, captures=self.extent.captures
        )
        return best

    def _by_relevance(self) -> Ints:
        return np.argsort(-relevance(self.stream(), self.search_terms), kind="stable")

    def _titles(self, corpus: Corpus) -> Corpus:
        titles = [
            Document(doc_id, self._documents[doc_id].title or "", language=language)
            for doc_id, language in zip(corpus.doc_ids, corpus.languages, strict=True)
        ]
        return analyze_documents(titles, all_tags=False)

    def counterpart(self) -> "MemorySubset":
        if self._whole and self.versus is None:
            return self._whole._part(self._whole._documents.keys() - self._documents.keys())
        if self.versus is None:
            raise InvalidInput(
                "These documents belong to no collection to compare them with.",
                "Index them and choose a subset, or use `compare` on two sets of documents.",
                "rank",
            )
        return self.versus

    def own_query(self, phrase: Phrase) -> None:
        return None

    def groups(self, by: str, page: GroupPage) -> Groups:
        facets = {
            i: replace(d, language=self._languages[i]).facets() for i, d in self._documents.items()
        }
        names = {name for own in facets.values() for name in own}
        periodic = by in INTERVALS and by not in names
        field = None if periodic else match_field(by, names)
        if facets and not periodic and field is None:
            fix = f"Choose from: {', '.join([*sorted(names), *INTERVALS])}."
            raise InvalidInput(f"The documents have no field {by[:80]!r}.", fix, "by")
        members = defaultdict(set)
        for doc_id, document in self._documents.items():
            periods = (period_of(day, INTERVALS[by]) for day in document.days[self._counted_days])
            for value in periods if field is None else facets[doc_id].get(field, []):
                members[value].add(doc_id)
        values, count = page.choose({value: len(ids) for value, ids in members.items()}, periodic)
        return Groups([Group(value, self._part(members[value])) for value in values], count)

    def _part(self, doc_ids: set[str]) -> "MemorySubset":
        part = copy(self)
        part._documents = {i: d for i, d in self._documents.items() if i in doc_ids}
        part._parts = self._taken(doc_ids)
        part.extent = Extent.of(part._lengths())
        part._whole, part._known, part.versus = self, Known(), None
        return part

    def _taken(self, doc_ids: set[str]) -> list[Corpus]:
        places = ([at for at, i in enumerate(part.doc_ids) if i in doc_ids] for part in self._parts)
        return [
            _some_of(part, docs) for part, docs in zip(self._parts, places, strict=True) if docs
        ]

    def sample(self, size: int, room: int = MAX_SAMPLE_TOKENS) -> Corpus:
        return self._at(np.array(fitting(self._lengths()[:size].tolist(), room), np.int64))

    def _at(self, places: Ints) -> Corpus:
        """The documents at these rising places in the order of `sample_key`."""
        taken = []
        for part in self._parts:
            count = len(part.doc_ids)
            if docs := places[places < count].tolist():
                taken.append(_some_of(part, docs))
            places = places[len(docs) :] - count
        return self._with_tags(join(taken))

    def _with_tags(self, corpus: Corpus) -> Corpus:
        return corpus if self._tagged else with_all_tags(corpus)

    def stream(self) -> Iterator[Corpus]:
        return map(Corpus.uncached, self._parts)

    def fetch(self, doc_ids: Sequence[str]) -> Corpus:
        return self._with_tags(join(self._taken(set(doc_ids))))

    def details(self, doc_ids: Sequence[str]) -> dict[str, dict[str, Any]]:
        return {
            doc_id: replace(self._documents[doc_id], language=self._languages[doc_id]).details()
            for doc_id in doc_ids
        }

    def count(self, phrases: Sequence[Phrase], bigrams: Sequence[Phrase] = ()) -> Counts:
        totals = np.zeros(len(phrases), np.int64), np.zeros(len(bigrams), np.int64)
        for part in self.stream():
            totals[0][:] += find_in_pieces(part, all_words, phrases).holders
            totals[1][:] += find_in_pieces(part, content_words, bigrams).holders
        return Counts(totals[0].tolist(), totals[1].tolist())

    def histograms(self, interval: Interval, phrases: Sequence[Phrase]) -> list[Histogram]:
        found: list[Counter[str]] = [Counter() for _ in phrases]
        for place, _, days in self._dated_holders(phrases):
            found[place][period_of(days[0], interval)] += 1
        return [{days_of(p, "interval")[0]: own[p] for p in sorted(own)} for own in found]

    def count_episodes(self, episodes: Sequence[Episode]) -> list[int]:
        return list(map(len, self._members(episodes)))

    def within(self, episodes: Sequence[Episode], best: int | None = None) -> "MemorySubset":
        members = self._members(episodes)
        if best is not None:
            doc_ids = [doc_id for part in self._parts for doc_id in part.doc_ids]
            ranks = {doc_ids[doc]: rank for rank, doc in enumerate(self._by_relevance())}
            members = [nsmallest(best, own, ranks.__getitem__) for own in members]
        return self._part(set(chain(*members)))

    def _members(self, episodes: Sequence[Episode]) -> list[list[str]]:
        members: list[list[str]] = [[] for _ in episodes]
        for place, doc_id, days in self._dated_holders([e.phrase for e in episodes]):
            first, last, _ = episodes[place]
            if any(first <= day <= last for day in days[self._counted_days]):
                members[place].append(doc_id)
        return members

    def _dated_holders(self, phrases: Sequence[Phrase]) -> Iterator[tuple[int, str, list[str]]]:
        """A phrase's place, and the id and days of a document that has it."""
        for part in self.stream():
            spans = all_words(part).find([phrase or ("",) for phrase in phrases])
            for place, own in enumerate(spans.by_owner()):
                holders = distinct(part.doc_of[own.start]).tolist()
                for doc in holders if phrases[place] else range(len(part.doc_ids)):
                    if days := part.days[doc]:
                        yield place, part.doc_ids[doc], days

    def rank(self, points: Mapping[Phrase, int], limit: int) -> list[Ranked]:
        scored: list[tuple[int, str, int]] = []
        worths = np.fromiter(points.values(), np.float64)
        for part in self.stream():
            found = find_in_pieces(part, all_words, list(points))
            scores = sums_by(found.docs, worths[found.phrases], len(part.doc_ids)).astype(np.int64)
            rows = zip((-scores).tolist(), part.doc_ids, np.diff(part.doc_starts), strict=True)
            scored += compress(rows, scores.tolist())
        best = nsmallest(limit, scored)
        details = self.details([doc_id for _, doc_id, _ in best])
        return [Ranked(i, -score, details[i], int(tokens)) for score, i, tokens in best]


def _some_of(part: Corpus, docs: list[int]) -> Corpus:
    """A part that is wanted whole is not copied."""
    return part if len(docs) == len(part.doc_ids) else part.take(docs)
