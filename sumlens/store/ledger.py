"""A collection's side index: what was extracted before, and captures that await their document."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import msgspec

from sumlens.mappings import ledger_index
from sumlens.store.collection import Collection, create_index
from sumlens.store.writing import get_many, send_bulk

_PAGE = 300  # each entry may bring in all the versions of a page


class Ledger:
    def __init__(self, collection: Collection) -> None:
        self._cluster, self._index = collection.cluster, collection.ledger
        create_index(self._cluster, self._index, ledger_index())

    def get(self, keys: Sequence[str]) -> dict[str, Any]:
        found = get_many(self._cluster, self._index, keys)
        return {key: doc["_source"]["value"] for key, doc in found.items()}

    def put(self, values: Mapping[str, object]) -> None:
        self._send({k: [{"index": {"_id": k}}, {"key": k, "value": v}] for k, v in values.items()})

    def remove(self, keys: Sequence[str]) -> None:
        self._send({key: [{"delete": {"_id": key}}] for key in keys})

    def _send(self, actions: Mapping[str, Sequence[object]]) -> None:
        encode = msgspec.json.Encoder().encode_lines
        lines = {key: encode(action) for key, action in actions.items()}
        if lines and (errors := send_bulk(self._cluster, self._index, lines)):
            raise AssertionError(errors)  # only keys are mapped, so no entry can be at fault

    def scan(self, prefix: str) -> Iterator[dict[str, Any]]:
        """The entries whose keys start so, in the order of the keys."""
        self._cluster.request("POST", f"/{self._index}/_refresh")
        body = {"query": {"prefix": {"key": prefix}}, "sort": ["key"], "size": _PAGE}
        while hits := self._cluster.search(self._index, body)["hits"]["hits"]:
            yield {hit["_id"]: hit["_source"]["value"] for hit in hits}
            body["search_after"] = hits[-1]["sort"]
