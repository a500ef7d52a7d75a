"""A collection's side index: what was extracted before, and captures that await their document."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from sumlens.mappings import ledger_index
from sumlens.store.client.cluster import pages
from sumlens.store.collections.collection import Collection, create_index
from sumlens.store.collections.writing import delete_many, get_many, index_lines, send_bulk

_PAGE = 300  # each entry may bring in all the versions of a page


class Ledger:
    def __init__(self, collection: Collection) -> None:
        self._cluster, self._index = collection.cluster, collection.ledger
        create_index(self._cluster, self._index, ledger_index())
        # Unless it names an alias, a write brings a deleted index back, without its mapping.
        self._alias = f"{self._index}.writes"
        with self._cluster.noticing_deletion(self._index):
            self._cluster.request("PUT", f"/{self._index}/_alias/{self._alias}")

    def get(self, keys: Sequence[str]) -> dict[str, Any]:
        found = get_many(self._cluster, self._index, keys)
        return {key: doc["_source"]["value"] for key, doc in found.items()}

    def put(self, values: Mapping[str, object]) -> None:
        lines = {key: index_lines(key, {"key": key, "value": v}) for key, v in values.items()}
        _expect_none(send_bulk(self._cluster, self._alias, lines, require_alias="true"))

    def remove(self, keys: Sequence[str]) -> None:
        _expect_none(delete_many(self._cluster, self._index, keys))

    def scan(self, prefix: str) -> Iterator[dict[str, Any]]:
        """The entries whose keys start so, in the order of the keys."""
        self._cluster.refresh(self._index)
        body = {"query": {"prefix": {"key": prefix}}, "sort": ["key"], "size": _PAGE}
        for hits in pages(partial(self._cluster.search, self._index, primaries=True), body):
            yield {hit["_id"]: hit["_source"]["value"] for hit in hits}


def _expect_none(rejections: dict[str, str]) -> None:
    if rejections:
        raise AssertionError(rejections)  # only keys are mapped, so no entry can be at fault
