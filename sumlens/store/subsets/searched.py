"""What every subset of an OpenSearch index does, whoever built the index."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from functools import cached_property
from operator import or_
from typing import Any, Self, TypeVar

import numpy as np
from msgspec.structs import replace

from sumlens.analysis.corpus import Corpus, Phrase
from sumlens.analysis.pipeline import batches
from sumlens.errors import InvalidInput
from sumlens.model.periods import INTERVALS, Interval, days_of
from sumlens.model.search import MAX_TERMS, terms_of, texts_of
from sumlens.model.selection import Selection
from sumlens.model.subset import (
    MAX_GROUPS,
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
)
from sumlens.store.client.cluster import Json, total
from sumlens.store.query.clauses import (
    Searchable,
    all_of,
    any_of,
    counting,
    facet_query,
    none_of,
    period_query,
    subset_query,
)
from sumlens.store.query.search_syntax import search_query
from sumlens.store.subsets.aggregations import facet_counts, histograms, timeline
from sumlens.store.subsets.background import SubsetBackground

T = TypeVar("T")

_TOKEN_CHARACTERS = 5
_COUNTED_AT_ONCE = 1000
_MANY_DOCUMENTS = 25_000
_LONG_QUERY = 5000  # characters: too many to send again with each phrase
_MANY_PHRASES = 100  # of three clauses each, and a query may have 1,024 in all


class SearchedSubset(ABC):
    segmenter = "sumlens"
    counts_by_tokens: bool
    tie_break: str  # the sort field that makes an order total
    sample_order: str  # the same, in the order of a sample if the index has one
    bare_source: Json  # the part of a search that fetches only what `query_for` reads

    def __init__(
        self, collection: Searchable, selection: Selection, versus: Selection | None = None
    ) -> None:
        self.collection = collection
        self.layout = collection.layout
        self.selection = selection
        self.period = selection.period
        self.query = subset_query(collection, selection)
        self.search_terms = terms_of(self.query.sought)
        if selection.best:
            best = self.top_hits(self.query.before_cut().by_relevance(), selection.best)
            self.query = self.query._replace(cut=[self.query_for(best)])
        self._versus = versus
        self._parent: Self | None = None

    @property
    @abstractmethod
    def details_source(self) -> Json:
        """The part of a search that fetches what `details_of` and `length_of` read."""

    @property
    @abstractmethod
    def tokens_source(self) -> Json:
        """The part of a search that fetches what `corpus_of` reads."""

    @abstractmethod
    def highlighters(self) -> list[Json]:
        """Their settings. Each but the first is for the hits in which the last marked nothing."""

    @abstractmethod
    def whole_text_highlighter(self) -> tuple[Json, int | None]:
        """Its settings, and how many characters it reads if not all."""

    @property
    @abstractmethod
    def text_source(self) -> Json:
        """The part of a search that fetches what `text_of` reads."""

    @abstractmethod
    def text_of(self, hit: Json) -> str: ...

    @abstractmethod
    def details_of(self, hit: Json) -> dict[str, Any]: ...

    @abstractmethod
    def length_of(self, hit: Json) -> int:
        """In tokens; an estimate where the index does not keep it."""

    @abstractmethod
    def corpus_of(self, hits: list[Json]) -> Corpus: ...

    @abstractmethod
    def phrase_query(self, phrase: Phrase, one_clause: bool = False) -> Json: ...

    @abstractmethod
    def measure(self) -> Extent: ...

    @abstractmethod
    def sample(self, size: int, room: int = MAX_SAMPLE_TOKENS) -> Corpus: ...

    @abstractmethod
    def stream(self) -> Iterator[Corpus]: ...

    @abstractmethod
    def count(self, phrases: Sequence[Phrase], bigrams: Sequence[Phrase] = ()) -> Counts: ...

    @abstractmethod
    def scored_search(self, body: Json) -> Json:
        """A search whose scores are the same for any number of shards."""

    @abstractmethod
    def scored_pages(self, body: Json) -> Iterator[list[Json]]:
        """Such a search for all hits, however many, in pages of the body's `size`."""

    @abstractmethod
    def best_within(self, body: Json, room: int) -> list[Json]:
        """The same with their tokens, of which there is `room` for so many."""

    @abstractmethod
    def query_for(self, hits: list[Json]) -> Json:
        """It finds just these hits, which were last sorted by `sample_order`."""

    @abstractmethod
    def collection_background(self) -> Background: ...

    def scored_hits(self, body: Json) -> list[Json]:
        return list(self.scored_search(body)["hits"]["hits"])

    def fact(self, name: str, read: Callable[[], T]) -> T:
        """What `read` gives. Of a whole collection, it may be known from an earlier request."""
        return read()

    @property
    def is_short(self) -> bool:
        """Whether it is known to have no document so long that a page of them would fill memory."""
        return False

    def top_hits(self, query: Json, size: int) -> list[Json]:
        """The most relevant, bare. Ties are in the order of `sample_key`."""
        return self.scored_hits(self.ranking(query, size) | self.bare_source)

    def ranking(self, query: Json, size: int) -> Json:
        return {"query": query, "size": size, "sort": ["_score", self.sample_order]}

    def choosing(self, **changes: Any) -> Self:
        """The subset that its selection gives with these parameters changed."""
        return type(self)(self.collection, replace(self.selection, **changes))

    def own_query(self, phrase: Phrase) -> Json | None:
        return None

    @cached_property
    def extent(self) -> Extent:
        return self.fact("extent", self.measure)

    @property
    def selects(self) -> bool:
        return self.query.clauses != self.query.versions

    @property
    def is_whole(self) -> bool:
        return not self.selects or self.extent.documents == self.background().extent.documents

    @property
    def is_listed(self) -> bool:
        return bool(self.selection.best) or self.selection.ids is not None

    def background(self) -> Background:
        if self._parent and self._parent.selects:
            return self._parent._as_background
        return (self._parent or self)._collection_background

    @cached_property
    def _as_background(self) -> Background:
        return SubsetBackground(self)

    @cached_property
    def _collection_background(self) -> Background:
        return self.collection_background()

    def whole_collection(self) -> Self:
        if not self.selects:
            return self
        return type(self)(self.collection, Selection(captures=self.selection.chosen_captures))

    def best(self, size: int) -> Self:
        return self.choosing(best=size)

    def best_hits(self, size: int, room: int = MAX_SAMPLE_TOKENS) -> Hits:
        if not self.query.sought:
            corpus = self.sample(size, room)
            return Hits(corpus, np.zeros(len(corpus.doc_ids), bool))
        query = self.query.by_relevance(*self._title_marks())
        hits = self.best_within(self.ranking(query, size), room)
        titled = np.array(["matched_queries" in hit for hit in hits], bool)
        return Hits(self.corpus_of(hits), titled)

    def _title_marks(self) -> list[Json]:
        """A named clause, which adds no score, for the hits whose title has the search."""
        sought, title = self.query.sought, self.layout.searched[1:]
        if not sought or not title or len(list(texts_of(sought))) > MAX_TERMS:
            return []
        in_title = search_query(sought, self.layout._replace(searched=title))
        return [{"bool": {"filter": in_title, "_name": "titled"}}]

    def size(self) -> int:
        """Quicker than `extent`, which adds up every document's length."""
        return total(self.collection.search(counting(self.query.clauses)))

    def search(self, body: Json, *narrower: Json) -> Json:
        return self.collection.search({"query": all_of([*self.query.clauses, *narrower])} | body)

    def searches(self, bodies: list[Json], narrower: list[Json]) -> list[Json]:
        """Each of the documents that also match the clause at its place."""
        queries = ({"query": all_of([*self.query.clauses, clause])} for clause in narrower)
        return self.collection.searches(map(or_, queries, bodies)) if bodies else []

    def hits_of(self, doc_ids: Sequence[str], body: Json) -> list[Json]:
        found = self.search({"size": len(doc_ids)} | body, self.layout.ids_query(doc_ids))
        hits: list[Json] = found["hits"]["hits"]
        return hits

    def details(self, doc_ids: Sequence[str]) -> dict[str, dict[str, Any]]:
        return {
            hit["_id"]: self.details_of(hit) for hit in self.hits_of(doc_ids, self.details_source)
        }

    def in_batches(self, hits: list[Json]) -> Iterator[list[Json]]:
        """Books come a few at a time."""
        return batches(hits, lambda hit: _TOKEN_CHARACTERS * self.length_of(hit))

    def texts(self, hits: list[Json]) -> Iterator[tuple[Json, str]]:
        """Each hit with its text, which is empty if it has just been deleted."""
        for some in self.in_batches(hits):
            found = self.hits_of([hit["_id"] for hit in some], self.text_source)
            texts = {hit["_id"]: self.text_of(hit) for hit in found}
            yield from ((hit, texts.get(hit["_id"], "")) for hit in some)

    def older_versions(self) -> int:
        """How many more documents it would have with every version of a web page."""
        if not self.query.versions or not self.extent.captures:
            return 0
        return self.choosing(captures="all").size() - self.extent.documents

    def fetch(self, doc_ids: Sequence[str]) -> Corpus:
        body = self.tokens_source | {"sort": [self.sample_order]}
        return self.corpus_of(self.hits_of(doc_ids, body))

    def count_matches(self, queries: list[Json]) -> list[int]:
        firsts = range(0, len(queries), _COUNTED_AT_ONCE)
        return [n for at in firsts for n in self._count_batch(queries[at : at + _COUNTED_AT_ONCE])]

    def _count_batch(self, queries: list[Json]) -> list[int]:
        """An aggregation tries each query on each document; a search reads only its matches."""
        clauses = self.query.clauses
        if self.extent.documents >= _MANY_DOCUMENTS and len(str(clauses)) <= _LONG_QUERY:
            searches = self.collection.searches(counting([*clauses, query]) for query in queries)
            return list(map(total, searches))
        answer = self.search({"size": 0, "aggs": {"counts": {"filters": {"filters": queries}}}})
        return [each["doc_count"] for each in answer["aggregations"]["counts"]["buckets"]]

    def histograms(self, interval: Interval, phrases: Sequence[Phrase]) -> list[Histogram]:
        return histograms(self, interval, list(map(self._holding, phrases)))

    def count_episodes(self, episodes: Sequence[Episode]) -> list[int]:
        """A phrase is tried only on the documents of its days."""
        phrases: dict[Episode, list[Phrase]] = {}
        for episode in episodes:
            phrases.setdefault(episode._replace(phrase=()), []).append(episode.phrase)
        aggs = {
            str(place): {
                "filter": self._episode_query(days),
                "aggs": {"counts": {"filters": {"filters": list(map(self._holding, own))}}},
            }
            for place, (days, own) in enumerate(phrases.items())
        }
        found = self.search({"size": 0, "aggs": aggs})["aggregations"] if aggs else {}
        counts = {
            days._replace(phrase=phrase): bucket["doc_count"]
            for place, (days, own) in enumerate(phrases.items())
            for phrase, bucket in zip(own, found[str(place)]["counts"]["buckets"], strict=True)
        }
        return [counts[episode] for episode in episodes]

    def _holding(self, phrase: Phrase) -> Json:
        return self.phrase_query(phrase) if phrase else all_of([])

    def within(self, episodes: Sequence[Episode], best: int | None = None) -> Self:
        queries = list(map(self._episode_query, episodes))
        if best is None:
            return self.narrowed(any_of(queries))
        rankings = [self.ranking(self.narrowed(q).query.by_relevance(), best) for q in queries]
        hits = self.scored_hits_of_each([ranking | self.bare_source for ranking in rankings])
        return self.narrowed(self.query_for(hits))

    def scored_hits_of_each(self, bodies: list[Json]) -> list[Json]:
        return [hit for body in bodies for hit in self.scored_hits(body)]

    def _episode_query(self, episode: Episode) -> Json:
        first, last = max(episode.first, self.period[0]), min(episode.last, self.period[1])
        days = period_query(self.layout, first, last, self.selection)
        return all_of([days, self._holding(episode.phrase)])

    def rank(self, points: Mapping[Phrase, int], limit: int) -> list[Ranked]:
        if not points or not limit:
            return []
        many = len(points) > _MANY_PHRASES
        scored = [
            {"constant_score": {"filter": self.phrase_query(phrase, many), "boost": worth}}
            for phrase, worth in points.items()
        ]
        query = {"filter": self.query.clauses, "should": scored, "minimum_should_match": 1}
        body = {"query": {"bool": query}, "size": limit, "sort": ["_score", self.tie_break]}
        hits = self.collection.search(body | self.details_source)["hits"]["hits"]
        return [
            Ranked(hit["_id"], round(hit["sort"][0]), self.details_of(hit), self.length_of(hit))
            for hit in hits
        ]

    def narrowed(self, *clauses: Json) -> Self:
        part = copy(self)
        for cached in ("extent", "_as_background", "_collection_background"):
            vars(part).pop(cached, None)
        part.query = self.query._replace(filters=[*self.query.filters, *clauses])
        part._parent, part._versus = self, None
        return part

    def over_time(self) -> Self:
        """With every version of a web page, as under a date filter, unless asked otherwise."""
        dated = self.narrowed()
        if not self.selection.captures:
            dated.query = dated.query._replace(versions=[])
        return dated

    def counterpart(self) -> Self:
        if self._versus is not None:
            try:
                return type(self)(self.collection, self._versus)
            except InvalidInput as error:
                raise InvalidInput(error.cause, error.fix, f"other_{error.parameter}") from None
        whole = self._parent or self.whole_collection()
        rest = whole.narrowed(none_of(all_of(self.query.clauses)))
        if self.extent.documents and not rest.extent.documents:
            raise InvalidInput(
                "The subset is the whole collection, so there is no rest to compare it with.",
                "Narrow it with a search, a filter or dates.",
            )
        return rest

    def groups(self, by: str, page: GroupPage) -> Groups:
        if by not in INTERVALS or by in self.layout.facets:
            field = self.layout.facet(by, "by")
            (sizes,) = facet_counts(self, [field], MAX_GROUPS)
            values, count = page.choose(dict(sizes), periodic=False)
            return Groups([Group(v, self.narrowed(facet_query(field, [v]))) for v in values], count)
        self.layout.dates("by")
        line = timeline(self, INTERVALS[by], [])
        periods, count = page.choose(dict(zip(line.periods, line.totals, strict=True)), True)
        return Groups([Group(p, self.within([Episode(*days_of(p, "by"))])) for p in periods], count)
