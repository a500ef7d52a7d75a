"""The documents and the ledger of a collection, as the indexer needs them."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import Any

from filelock import FileLock

from sumlens.mappings import ledger_index
from sumlens.model.document import Document
from sumlens.store.client.cluster import pages
from sumlens.store.collections import writing
from sumlens.store.collections.collection import Collection, create_index
from sumlens.store.collections.hits import DETAILS, document_of

_LEDGER_PAGE = 300  # each entry may bring in all the versions of a page


class CollectionStore:
    """The ledger is a side index: what was read before, and captures that await their document."""

    def __init__(self, collection: Collection) -> None:
        self._collection, self._cluster = collection.on_primaries(), collection.cluster

    @cached_property
    def _ledger(self) -> str:
        """The name of its index, which is made on first use. Most collections never need one."""
        index = self._collection.ledger
        create_index(self._cluster, index, ledger_index())
        with self._cluster.noticing_deletion(index):
            self._cluster.request("PUT", f"/{index}/_alias/{index}.writes")
        return index

    def recall(self, keys: Sequence[str]) -> dict[str, Any]:
        found = writing.get_many(self._cluster, self._ledger, keys) if keys else {}
        return {key: doc["_source"]["value"] for key, doc in found.items()}

    def remember(self, values: Mapping[str, object]) -> None:
        lines = {k: writing.index_lines(k, {"key": k, "value": v}) for k, v in values.items()}
        if lines:
            # Unless it names an alias, a write brings a deleted index back, without its mapping.
            alias = f"{self._ledger}.writes"
            _expect_none(writing.send_bulk(self._cluster, alias, lines, require_alias="true"))

    def forget(self, keys: Sequence[str]) -> None:
        _expect_none(writing.delete_many(self._cluster, self._ledger, keys))

    def scan(self, prefix: str) -> Iterator[dict[str, Any]]:
        self._cluster.refresh(self._ledger)
        body = {"query": {"prefix": {"key": prefix}}, "sort": ["key"], "size": _LEDGER_PAGE}
        for hits in pages(partial(self._cluster.search, self._ledger, primaries=True), body):
            yield {hit["_id"]: hit["_source"]["value"] for hit in hits}

    def fingerprints(self, doc_ids: Sequence[str]) -> dict[str, str]:
        return writing.stored_fingerprints(self._collection, doc_ids)

    def documents(self, doc_ids: Sequence[str]) -> dict[str, Document]:
        found = writing.get_many(self._cluster, self._collection.alias, doc_ids)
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
        return bool(writing.with_retries(lambda: self._collection.search(body))["hits"]["hits"])

    def format_1_rows(self, text_keys: Sequence[str]) -> Iterator[Document]:
        body = {"query": {"terms": {"text_key": text_keys}}, "sort": ["id"], "size": 500}
        for hits in pages(self._collection.search, body) if text_keys else ():
            yield from map(document_of, hits)

    def lock(self) -> FileLock:
        """Two runs that merged captures into one document at once would lose some."""
        return self._collection.lock("captures")


def _expect_none(rejections: dict[str, str]) -> None:
    if rejections:
        raise AssertionError(rejections)  # only keys are mapped, so no entry can be at fault
