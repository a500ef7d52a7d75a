"""A subset of a collection that Sumlens built."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, cast

from sumlens.analysis.corpus import Corpus, Phrase
from sumlens.model.document import Document
from sumlens.model.selection import Selection
from sumlens.model.subset import LONG_TOKENS, MAX_SAMPLE_TOKENS, Background, Counts, Extent, fitting
from sumlens.store.client.cluster import Json, pages, total
from sumlens.store.client.scoring import ScoringCluster
from sumlens.store.collections.collection import Collection
from sumlens.store.collections.hits import DETAILS, corpus_of, details_of, document_of
from sumlens.store.query.clauses import all_of, bigram_query, counting, none_of, phrase_query
from sumlens.store.subsets.background import Known, SubsetBackground, kept
from sumlens.store.subsets.searched import SearchedSubset, T

_BY_SAMPLE_KEY = {"sort": ["sample_key"]}
_EVERYTHING = Selection(captures="all")
_EXPORT_PAGE = 200
_STREAMED_TOKENS = 400_000
_RECEIVED_TOKENS = 4 * MAX_SAMPLE_TOKENS  # still encoded, so about 25 MB
_TOKENS = {"sum": {"field": "token_count"}}
_LONG = {"field": "token_count", "ranges": [{"from": LONG_TOKENS + 1}]}
_LENGTHS = {"tokens": _TOKENS, "long": {"range": _LONG, "aggs": {"tokens": _TOKENS}}}


class IndexedSubset(SearchedSubset):
    collection: Collection
    counts_by_tokens = True
    tie_break = "id"
    sample_order = "sample_key"
    details_source = {"_source": DETAILS, "docvalue_fields": ["token_count"]}
    text_source = {"_source": ["text"]}
    # Reading no stored field spares OpenSearch from decompressing the text.
    tokens_source = {"stored_fields": "_none_", "docvalue_fields": ["tokens", "token_count"]}
    bare_source = {"stored_fields": "_none_", "docvalue_fields": ["token_count"]}

    def highlighters(self) -> list[Json]:
        return [{"type": "fvh"}]  # reads the term vectors instead of analysing the text again

    def whole_text_highlighter(self) -> tuple[Json, None]:
        return {"type": "unified"}, None  # the other's time grows with the square of the matches

    def text_of(self, hit: Json) -> str:
        return str(hit["_source"]["text"])

    def details_of(self, hit: Json) -> dict[str, Any]:
        return details_of(hit, self.collection.replay, self.selection)

    def length_of(self, hit: Json) -> int:
        return int(hit["fields"]["token_count"][0])

    def corpus_of(self, hits: list[Json]) -> Corpus:
        return corpus_of(hits)

    def phrase_query(self, phrase: Phrase, one_clause: bool = False) -> Json:
        return phrase_query(phrase, one_clause)

    def scored_search(self, body: Json) -> Json:
        return self._scoring.search(body)

    def scored_pages(self, body: Json) -> Iterator[list[Json]]:
        return pages(self._scoring.search, body)

    def scored_hits_of_each(self, bodies: list[Json]) -> list[Json]:
        return [hit for answer in self._scoring.searches(bodies) for hit in answer["hits"]["hits"]]

    @property
    def _scoring(self) -> Collection:
        return replace(self.collection, cluster=ScoringCluster(self.collection.cluster))

    def query_for(self, hits: list[Json]) -> Json:
        return {"terms": {"sample_key": [hit["sort"][-1] for hit in hits]}}

    def best_within(self, body: Json, room: int) -> list[Json]:
        extent = self.extent  # unlike a sample, the best may be the longest
        at_worst = min(extent.tokens, body["size"] * LONG_TOKENS + extent.long_tokens)
        return self._within(self.scored_hits, body, room, at_worst > _RECEIVED_TOKENS)

    def _within(
        self, find: Callable[[Json], list[Json]], body: Json, room: int, lengths_first: bool
    ) -> list[Json]:
        """The hits that fit. To ask for their lengths first spares fetching the others."""
        hits = find(body | (self.bare_source if lengths_first else self.tokens_source))
        hits = [hits[place] for place in fitting(list(map(self.length_of, hits)), room)]
        if not lengths_first:
            return hits
        query = {"bool": {"must": body["query"], "filter": self.query_for(hits)}}
        return find(body | {"query": query} | self.tokens_source)

    def collection_background(self) -> Background:
        collection, whole = self.collection, self.whole_collection()
        state = getattr(collection, "known_state", None)
        if state is None or collection.point:  # a point in time is opened after a change
            return _CollectionBackground(whole, Known())
        key = collection.cluster.address, collection.index, state, bool(whole.query.versions)
        return _CollectionBackground(whole, kept(key))

    def fact(self, name: str, read: Callable[[], T]) -> T:
        if self.selects or self.collection.known_state is None:
            return read()
        key, facts = (
            (name, bool(self.query.versions), self.selection.captures),
            self.collection.facts,
        )
        if key not in facts:
            facts[key] = read()
        return cast(T, facts[key])

    @property
    def is_short(self) -> bool:
        known = self.collection.known_state is not None  # or asking would cost what it saves
        return known and not IndexedSubset(self.collection, _EVERYTHING).extent.long_documents

    def measure(self) -> Extent:
        query = self.query
        widest = query.widest
        bodies = [
            counting(query.clauses) | {"aggs": _LENGTHS},
            counting([*widest, {"exists": {"field": "page"}}]),
        ]
        if query.dates:
            bodies.append(counting([*widest, none_of({"exists": {"field": "days"}})]))
        answers = self.collection.searches(bodies)
        documents, captured, *undated = map(total, answers)
        (long,) = answers[0]["aggregations"]["long"]["buckets"]
        chosen = "newest" if query.versions else self.selection.captures or "all"
        return Extent(
            documents,
            int(answers[0]["aggregations"]["tokens"]["value"]),
            undated_excluded=undated[0] if undated else None,
            captures=chosen if captured else None,
            long_documents=long["doc_count"],
            long_tokens=int(long["tokens"]["value"]),
        )

    def sample(self, size: int, room: int = MAX_SAMPLE_TOKENS) -> Corpus:
        body = {"query": all_of(self.query.clauses), "size": size} | _BY_SAMPLE_KEY
        overflows = size * self.extent.mean > _RECEIVED_TOKENS
        return self.corpus_of(self._within(self._hits, body, room, overflows))

    def _hits(self, body: Json) -> list[Json]:
        return list(self.collection.search(body)["hits"]["hits"])

    def stream(self) -> Iterator[Corpus]:
        size = self.extent.page_size(budget=_STREAMED_TOKENS)
        return map(self.corpus_of, self.pages({"size": size} | self.tokens_source))

    def documents(self) -> Iterator[Document]:
        for hits in self.pages({"size": min(_EXPORT_PAGE, self.extent.page_size())}):
            yield from map(document_of, hits)

    def pages(self, body: Json) -> Iterator[list[Json]]:
        size = self.extent.page_size(body["size"])
        return pages(self.search, body | {"size": size} | _BY_SAMPLE_KEY)

    def count(self, phrases: Sequence[Phrase], bigrams: Sequence[Phrase] = ()) -> Counts:
        counts = self.count_matches([*map(phrase_query, phrases), *map(bigram_query, bigrams)])
        return Counts(counts[: len(phrases)], counts[len(phrases) :])


class _CollectionBackground(SubsetBackground):
    _whole: IndexedSubset

    def _count(self, phrases: list[Phrase]) -> list[int]:
        """With no other clause, the count of a word or a shingle is read from the dictionary."""
        versions = self._whole.query.versions if self.extent.captures else []
        bodies = (counting([*versions, phrase_query(phrase)]) for phrase in phrases)
        return list(map(total, self._whole.collection.searches(bodies)))
