"""The documents and the ledger of a collection, as the indexer needs them."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from filelock import FileLock

from sumlens.model.document import Document
from sumlens.store.client.cluster import pages
from sumlens.store.collections.collection import Collection
from sumlens.store.collections.hits import DETAILS, document_of
from sumlens.store.collections.ledger import Ledger
from sumlens.store.collections.writing import get_many, stored_fingerprints, with_retries


class CollectionStore:
    def __init__(self, collection: Collection) -> None:
        self._collection = collection.on_primaries()

    @cached_property
    def _ledger(self) -> Ledger:
        return Ledger(self._collection)  # most collections never need one

    def recall(self, keys: Sequence[str]) -> dict[str, Any]:
        return self._ledger.get(keys) if keys else {}

    def remember(self, values: Mapping[str, object]) -> None:
        if values:
            self._ledger.put(values)

    def forget(self, keys: Sequence[str]) -> None:
        self._ledger.remove(keys)

    def scan(self, prefix: str) -> Iterator[dict[str, Any]]:
        return self._ledger.scan(prefix)

    def fingerprints(self, doc_ids: Sequence[str]) -> dict[str, str]:
        return stored_fingerprints(self._collection, doc_ids)

    def documents(self, doc_ids: Sequence[str]) -> dict[str, Document]:
        found = get_many(self._collection.cluster, self._collection.alias, doc_ids)
        return {doc_id: document_of(doc) for doc_id, doc in found.items()}

    def versions(self, page_keys: Sequence[str]) -> list[Document]:
        self._collection.refresh()
        body = {
            "query": {"terms": {"page": page_keys}},
            "sort": ["id"],
            "size": 2000,
            "_source": DETAILS,
        }
        return [document_of(hit) for hits in pages(self._collection.search, body) for hit in hits]

    def has_captures(self) -> bool:
        return self._any_has("page")

    def has_format_1_rows(self) -> bool:
        return self._any_has("text_key")

    def _any_has(self, field: str) -> bool:
        body = {"query": {"exists": {"field": field}}, "size": 1, "stored_fields": "_none_"}
        return bool(with_retries(lambda: self._collection.search(body))["hits"]["hits"])

    def format_1_rows(self, text_keys: Sequence[str]) -> Iterator[Document]:
        body = {"query": {"terms": {"text_key": text_keys}}, "sort": ["id"], "size": 500}
        for hits in pages(self._collection.search, body) if text_keys else ():
            yield from map(document_of, hits)

    def lock(self) -> FileLock:
        """Two runs that merged captures into one document at once would lose some."""
        return self._collection.lock("captures")
