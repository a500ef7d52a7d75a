"""A subset of a collection that Sumlens built."""

from collections.abc import Iterator, Sequence
from typing import Any

from sumlens.analysis.corpus import Corpus, Phrase
from sumlens.document import Document
from sumlens.store import records
from sumlens.store.cluster import Json, pages
from sumlens.store.collection import Collection
from sumlens.store.queries import all_of, bigram_query, phrase_query
from sumlens.store.searched import SearchedSubset
from sumlens.subset import Counts, Extent

_BY_SAMPLE_KEY = {"sort": ["sample_key"]}
_EXPORT_PAGE = 200
_STREAMED_TOKENS = 400_000


class IndexedSubset(SearchedSubset):
    collection: Collection
    counts_by_tokens = True
    tie_break = "id"
    highlighter = "fvh"  # reads the term vectors instead of analysing the text again
    details_source = {"_source": records.DETAILS, "docvalue_fields": ["token_count"]}
    # Reading no stored field spares OpenSearch from decompressing the text.
    tokens_source = {"stored_fields": "_none_", "docvalue_fields": ["tokens"]}

    def details_of(self, hit: Json) -> dict[str, Any]:
        return records.details_of(hit, self.collection.replay)

    def length_of(self, hit: Json) -> int:
        return int(hit["fields"]["token_count"][0])

    def corpus_of(self, hits: list[Json]) -> Corpus:
        return records.corpus_of(hits)

    def phrase_query(self, phrase: Phrase) -> Json:
        return phrase_query(phrase)

    def measure(self) -> Extent:
        tokens = {"tokens": {"sum": {"field": "token_count"}}}
        parts: Json = {
            "chosen": {"filter": all_of([*self.query.dates, *self.query.versions]), "aggs": tokens},
            "captured": {"filter": {"exists": {"field": "page"}}},
            "undated": {"missing": {"field": "days"}},
        }
        widest = all_of([*self.query.search, *self.query.filters])
        found = self.collection.search({"size": 0, "query": widest, "aggs": parts})["aggregations"]
        counted = "newest" if self.query.versions else "all"
        return Extent(
            found["chosen"]["doc_count"],
            int(found["chosen"]["tokens"]["value"]),
            undated_excluded=found["undated"]["doc_count"] if self.query.dates else None,
            captures=counted if found["captured"]["doc_count"] else None,  # type: ignore[arg-type]
        )

    def sample(self, size: int) -> Corpus:
        found = self.search({"size": size} | _BY_SAMPLE_KEY | self.tokens_source)
        return self.corpus_of(found["hits"]["hits"])

    def stream(self) -> Iterator[Corpus]:
        size = self.extent.sample_size(budget=_STREAMED_TOKENS)
        return map(self.corpus_of, self.pages({"size": size} | self.tokens_source))

    def documents(self) -> Iterator[Document]:
        for hits in self.pages({"size": min(_EXPORT_PAGE, self.extent.sample_size())}):
            yield from map(records.document_of, hits)

    def pages(self, body: Json) -> Iterator[list[Json]]:
        return pages(self.search, body | _BY_SAMPLE_KEY)

    def count(self, phrases: Sequence[Phrase], bigrams: Sequence[Phrase] = ()) -> Counts:
        counts = self.count_matches([*map(phrase_query, phrases), *map(bigram_query, bigrams)])
        return Counts(counts[: len(phrases)], counts[len(phrases) :])
