"""A subset of someone else's index: its text is analysed on the fly, and it counts by its own
analyzer."""

import time
from collections.abc import Iterator, Sequence
from copy import copy
from typing import Any

import numpy as np

from sumlens.analysis.arrays import run_heads
from sumlens.analysis.corpus import Corpus, Phrase, join
from sumlens.analysis.matching import all_words
from sumlens.analysis.pipeline import analyze_documents, batches
from sumlens.analysis.tokenizer import lowered
from sumlens.model.document import Document
from sumlens.model.selection import MAX_BEST, Selection
from sumlens.model.subset import MAX_SAMPLE_TOKENS, Background, Counts, Extent, Hits, sample_key
from sumlens.store.client.cluster import Json
from sumlens.store.client.scoring import ScoringCluster
from sumlens.store.collections.attached_index import AttachedIndex
from sumlens.store.collections.attachment import AttachedCollection
from sumlens.store.query.clauses import all_of, none_of
from sumlens.store.subsets.background import SubsetBackground, kept
from sumlens.store.subsets.searched import SearchedSubset

_MOST_CHARACTERS = 5 * MAX_SAMPLE_TOKENS
_STREAMED = 500
_SAMPLE_LASTS = 300  # seconds, at most: nothing tells that their index has changed
# Characters of a text in which matches are marked. The time can grow with the square of the
# matches, so the first is short. The last is the most that an index allows by default.
_HIGHLIGHTED = (20_000, 999_999)


class AttachedSubset(SearchedSubset):
    collection: AttachedCollection
    counts_by_tokens = False
    tie_break = sample_order = "_doc"
    bare_source = {"_source": False}

    def __init__(
        self, collection: AttachedCollection, selection: Selection, versus: Selection | None = None
    ) -> None:
        self._index, self._text = collection.index, collection.layout.searched[0]
        super().__init__(collection, selection, versus)
        self._read: list[Corpus] = []  # shared with the subsets made from this one
        self._written: dict[Phrase, str] = {}

    def counterpart(self) -> "AttachedSubset":
        return self._spelling_alike(super().counterpart())

    def _spelling_alike(self, other: "AttachedSubset") -> "AttachedSubset":
        other._read, other._written = self._read, self._written
        return other

    def collection_background(self) -> Background:
        index = self._index
        key = index.cluster.url, repr(index.roles), time.monotonic() // _SAMPLE_LASTS
        return SubsetBackground(self._spelling_alike(self.whole_collection()), sampled=kept(key))

    def scored_search(self, body: Json) -> Json:
        return self._scoring().search(body)

    def scored_pages(self, body: Json) -> Iterator[list[Json]]:
        return map(self._index.named, self._scoring().pages(body))

    def _scoring(self) -> AttachedIndex:
        scoring = copy(self._index)
        scoring.cluster = ScoringCluster(scoring.cluster)
        return scoring

    def top_hits(self, query: Json, size: int) -> list[Json]:
        """Their index has no order that all shards and replicas share, so ties are broken here."""
        hits = super().top_hits(query, min(size + 1, MAX_BEST))
        if len(hits) > size and (least := hits[-1]["sort"][0]) == hits[-2]["sort"][0]:
            with_ties = self.ranking(query, MAX_BEST) | {"min_score": least}
            hits = self.scored_hits(with_ties | self.bare_source)
        return sorted(hits, key=lambda hit: (-hit["sort"][0], sample_key(hit["_id"])))[:size]

    def query_for(self, hits: list[Json]) -> Json:
        return self.layout.ids_query(hit["_id"] for hit in hits)

    def best_within(self, body: Json, room: int) -> list[Json]:
        return self.scored_hits(body | {"size": self._fit(body["size"], room)} | self.tokens_source)

    def _fit(self, size: int, room: int) -> int:
        """Their index keeps no lengths, so this goes by the mean."""
        return min(size, max(room // self.collection.attachment.mean_tokens, 1))

    def best_hits(self, size: int, room: int = MAX_SAMPLE_TOKENS) -> Hits:
        hits = super().best_hits(size, room)
        self._kept(hits.corpus)
        return hits

    @property
    def details_source(self) -> Json:
        roles = self._index.roles
        names = [roles.title, roles.url, roles.date, *(f.path for f in self.layout.facets.values())]
        paths = [self._index.source_path(name) for name in names if name]
        return {"_source": paths or False} | self._index.dates_source()

    @property
    def tokens_source(self) -> Json:
        return self.text_source | self._index.dates_source()

    @property
    def text_source(self) -> Json:
        return {"_source": [self._index.source_path(self._text.path)]}

    def text_of(self, hit: Json) -> str:
        return self._index.text(hit)

    def whole_text_highlighter(self) -> tuple[Json, int]:
        return self.highlighters()[-1], _HIGHLIGHTED[-1]

    def highlighters(self) -> list[Json]:
        elastic = self._index.cluster.is_elasticsearch
        setting = "max_analyzed_offset" if elastic else "max_analyzer_offset"
        return [{"type": "unified", setting: characters} for characters in _HIGHLIGHTED]

    def details_of(self, hit: Json) -> dict[str, Any]:
        return self._index.record(hit, self.layout.facets)

    def length_of(self, hit: Json) -> int:
        return self.collection.attachment.mean_tokens

    def corpus_of(self, hits: list[Json]) -> Corpus:
        share = _MOST_CHARACTERS // max(len(hits), 1)
        texts = list(map(self._index.text, hits))
        if sum(map(len, texts)) > _MOST_CHARACTERS:  # longer than when the index was attached
            texts = [text[:share] for text in texts]
        documents = [
            Document(hit["_id"], text, captures=self._index.dates(hit))
            for hit, text in zip(hits, texts, strict=True)
        ]
        return join(list(map(analyze_documents, batches(documents, lambda d: len(d.text)))))

    def measure(self) -> Extent:
        parts = {"chosen": {"filter": all_of([*self.query.dates, *self.query.cut])}}
        if self.query.dates and self.layout.day:
            parts["undated"] = {"filter": none_of(self.layout.day.exists())}
        widest = all_of(self.query.widest)
        found = self.collection.search({"size": 0, "query": widest, "aggs": parts})["aggregations"]
        documents = found["chosen"]["doc_count"]
        undated = found["undated"]["doc_count"] if "undated" in parts else None
        return Extent(documents, documents * self.collection.attachment.mean_tokens, undated)

    def sample(self, size: int, room: int = MAX_SAMPLE_TOKENS) -> Corpus:
        shuffled = {
            "query": all_of(self.query.clauses),
            "random_score": {"seed": 1, "field": "_seq_no"},
            "boost_mode": "replace",
        }
        body = {
            "query": {"function_score": shuffled},
            "size": self._fit(size, room),
        } | self.tokens_source
        return self._kept(self.corpus_of(self.collection.search(body)["hits"]["hits"]))

    def fetch(self, doc_ids: Sequence[str]) -> Corpus:
        return self._kept(super().fetch(doc_ids))

    def _kept(self, corpus: Corpus) -> Corpus:
        self._read.append(corpus)
        return corpus

    def stream(self) -> Iterator[Corpus]:
        size = min(_STREAMED, self.extent.page_size()) or 1
        body = {"query": all_of(self.query.clauses), "size": size} | self.tokens_source
        return map(self.corpus_of, map(self._index.named, self._index.pages(body)))

    def count(self, phrases: Sequence[Phrase], bigrams: Sequence[Phrase] = ()) -> Counts:
        self._spell(phrases)
        return Counts(self.count_matches(list(map(self.phrase_query, phrases))), [])

    def phrase_query(self, phrase: Phrase, one_clause: bool = False) -> Json:
        self._spell([phrase])
        return self._text.query("match_phrase", self._written.get(phrase, " ".join(phrase)))

    def own_query(self, phrase: Phrase) -> Json:
        return self.phrase_query(phrase)

    def _spell(self, phrases: Sequence[Phrase]) -> None:
        """Their analyzer must get a phrase as it is written: "Straße", not its folded words."""
        for corpus in self._read:
            if new := [phrase for phrase in phrases if phrase not in self._written]:
                spans = all_words(corpus).find(new)
                firsts = spans.where(run_heads(spans.owner))
                for owner, start, end in np.transpose(firsts[:3]).tolist():
                    self._written[new[owner]] = lowered(corpus.text(start, end))
