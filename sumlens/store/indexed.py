"""A subset of a collection in OpenSearch."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from sumlens.analysis.corpus import Corpus, Phrase
from sumlens.errors import InvalidInput
from sumlens.selection import Selection
from sumlens.store.cluster import Json
from sumlens.store.collection import Collection
from sumlens.store.queries import all_of, bigram_query, day_range, phrase_query, subset_query
from sumlens.store.records import DETAILS, TOKENS_ONLY, corpus_of, details_of
from sumlens.subset import ALL_TIME, Counts, Extent, Ranked

_FILTERS_PER_REQUEST = 1000


class IndexedSubset:
    segmenter = "sumlens"

    def __init__(
        self, collection: Collection, selection: Selection, versus: Selection | None = None
    ) -> None:
        self.collection = collection
        self.selection = selection
        self.query = subset_query(collection, selection)
        self._versus = versus

    @property
    def period(self) -> tuple[str, str]:
        days = day_range(self.selection)
        return days.get("gte", ALL_TIME[0]), days.get("lte", ALL_TIME[1])

    def details(self, doc_ids: Sequence[str]) -> dict[str, dict[str, Any]]:
        body = {"size": len(doc_ids), "_source": DETAILS}
        hits = self.search(body, {"terms": {"id": doc_ids}})["hits"]["hits"]
        return {hit["_id"]: details_of(hit, self.collection.replay) for hit in hits}

    def counterpart(self) -> "IndexedSubset":
        if self._versus is not None:
            try:
                return IndexedSubset(self.collection, self._versus)
            except InvalidInput as error:
                raise InvalidInput(error.cause, error.fix, f"other_{error.parameter}") from None
        rest = IndexedSubset(self.collection, Selection(captures=self.selection.chosen_captures))
        rest.query.filters.append({"bool": {"must_not": all_of(self.query.clauses)}})
        if self.extent.documents and not rest.extent.documents:
            raise InvalidInput(
                "The subset is the whole collection, so there is no rest to compare it with.",
                "Narrow it with a search, a filter or dates.",
            )
        return rest

    def search(self, body: Json, *narrower: Json) -> Json:
        return self.collection.search({"query": all_of([*self.query.clauses, *narrower])} | body)

    @cached_property
    def extent(self) -> Extent:
        tokens = {"tokens": {"sum": {"field": "token_count"}}}
        parts: Json = {
            "chosen": {"filter": all_of([*self.query.dates, *self.query.versions]), "aggs": tokens},
            "captured": {"filter": {"exists": {"field": "page"}}},
            "undated": {"missing": {"field": "days"}},
        }
        widest = all_of([*self.query.search, *self.query.filters])
        found = self.collection.search({"size": 0, "query": widest, "aggs": parts})["aggregations"]
        return Extent(
            found["chosen"]["doc_count"],
            int(found["chosen"]["tokens"]["value"]),
            undated_excluded=found["undated"]["doc_count"] if self.query.dates else None,
            captures=self.selection.chosen_captures if found["captured"]["doc_count"] else None,
        )

    def sample(self, size: int) -> Corpus:
        return corpus_of(self._in_sample_order({"size": size} | TOKENS_ONLY))

    def stream(self) -> Iterator[Corpus]:
        return map(corpus_of, self.pages({"size": self.extent.sample_size()} | TOKENS_ONLY))

    def pages(self, body: Json) -> Iterator[list[Json]]:
        """All hits in the order of their sample keys."""
        while hits := self._in_sample_order(body):
            yield hits
            body = body | {"search_after": hits[-1]["sort"]}

    def fetch(self, doc_ids: Sequence[str]) -> Corpus:
        body = {"size": len(doc_ids)} | TOKENS_ONLY
        return corpus_of(self._in_sample_order(body, {"terms": {"id": doc_ids}}))

    def _in_sample_order(self, body: Json, *narrower: Json) -> list[Json]:
        hits: list[Json] = self.search(body | {"sort": ["sample_key"]}, *narrower)["hits"]["hits"]
        return hits

    def count(self, phrases: Sequence[Phrase], bigrams: Sequence[Phrase] = ()) -> Counts:
        queries = [*map(phrase_query, phrases), *map(bigram_query, bigrams)]
        counts: list[int] = []
        for first in range(0, len(queries), _FILTERS_PER_REQUEST):
            filters = {"filters": {"filters": queries[first : first + _FILTERS_PER_REQUEST]}}
            answer = self.search({"size": 0, "aggs": {"counts": filters}})
            counts += (each["doc_count"] for each in answer["aggregations"]["counts"]["buckets"])
        return Counts(counts[: len(phrases)], counts[len(phrases) :])

    def rank(self, points: Mapping[Phrase, int], limit: int) -> list[Ranked]:
        if not points or not limit:
            return []
        scored = [
            {"constant_score": {"filter": phrase_query(phrase), "boost": worth}}
            for phrase, worth in points.items()
        ]
        query = {"filter": self.query.clauses, "should": scored, "minimum_should_match": 1}
        hits = self.collection.search(
            {"query": {"bool": query}, "size": limit, "sort": ["_score", "id"], "_source": DETAILS}
        )["hits"]["hits"]
        return [
            Ranked(hit["_id"], round(hit["sort"][0]), details_of(hit, self.collection.replay))
            for hit in hits
        ]
