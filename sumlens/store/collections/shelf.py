"""The documents and the ledger of a collection, as the indexer needs them for web captures."""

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


class IndexedShelf:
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
        body = {"query": {"exists": {"field": "page"}}, "size": 1, "stored_fields": "_none_"}
        return bool(with_retries(lambda: self._collection.search(body))["hits"]["hits"])

    def lock(self) -> FileLock:
        """Two runs that merged captures into one document at once would lose some."""
        return self._collection.lock("captures")
