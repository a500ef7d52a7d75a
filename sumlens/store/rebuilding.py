"""Build a collection's next index beside the one that serves, and swap them."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain

import msgspec

from sumlens.document import Document, fingerprint
from sumlens.errors import Conflict
from sumlens.mappings import FORMAT
from sumlens.selection import Selection
from sumlens.store.cluster import Json
from sumlens.store.collection import Collection, create_index, index_body, open_collection
from sumlens.store.indexed import IndexedSubset
from sumlens.store.records import document_of
from sumlens.store.writing import delete_many, stored_fingerprints

_PAGE = 200
_SEARCHES_END_SECONDS = 1


class Rebuild:
    def __init__(self, live: Collection, shards: int | None, replicas: int | None) -> None:
        """Starts by undoing whatever an interrupted rebuild left."""
        # Another rebuild may have swapped it since it was opened.
        live = open_collection(live.cluster, live.name, to_rebuild=True)
        self._live, self._request = live, live.cluster.request
        self._allow_writes()
        self._delete_all_but(live.index)
        settings = self._request("GET", f"/{live.index}/_settings")[live.index]["settings"]["index"]
        if replicas is None and settings.get("auto_expand_replicas", "false") == "false":
            replicas = int(settings["number_of_replicas"])
        generation = int(live.index.rpartition(".")[2]) + 1
        # No collection's name has a dot, so nobody else can open the draft.
        self.draft = replace(
            live, name=f"{live.name}.draft", index=f"{live.alias}.{FORMAT}.{generation}"
        )
        body = index_body(self.draft.alias, shards or int(settings["number_of_shards"]), replicas)
        body["mappings"]["_meta"]["replay"] = live.replay or ""
        create_index(live.cluster, self.draft.index, body)
        self._draft_birth = body["mappings"]["_meta"]["birth"]
        self._copied_up_to = -1

    def changes(self) -> Iterator[Document]:
        """The documents written since the last call; at first, all."""
        stats = self._request("GET", f"/{self._live.index}/_stats/docs", level="shards")
        copies = chain.from_iterable(stats["indices"][self._live.index]["shards"].values())
        # Each shard numbers its own writes. Up to the lowest checkpoint, a refresh shows them all.
        since = self._copied_up_to
        self._copied_up_to = min(copy["seq_no"]["local_checkpoint"] for copy in copies)
        self._live.refresh()
        changed = _everything(self._live).narrowed({"range": {"_seq_no": {"gt": since}}})
        size = min(_PAGE, changed.extent.sample_size())
        body = {"size": size, "_source": True, "stored_fields": ["fingerprint"]}
        for hits in changed.pages(body):
            yield from map(_as_given, hits)

    def drop_deleted(self) -> None:
        self.draft.refresh()
        drafted = _everything(self.draft)
        if drafted.size() == _everything(self._live).size():
            return
        for hits in drafted.pages({"size": 5000, "_source": False}):
            ids = [hit["_id"] for hit in hits]
            gone = set(ids) - stored_fingerprints(self._live, ids).keys()
            delete_many(self.draft.cluster, self.draft.alias, gone)
        self.draft.refresh()

    @contextmanager
    def writes_held(self) -> Iterator[None]:
        """Writers are refused meanwhile, and try again."""
        try:
            self._request("PUT", f"/{self._live.index}/_block/write")
            yield
        except BaseException:
            self._allow_writes()
            raise

    def swap(self) -> None:
        # The lock is one machine's. A rebuild started on another replaces the draft.
        mapping = self._request("GET", f"/{self.draft.index}/_mapping")[self.draft.index]
        if mapping["mappings"]["_meta"]["birth"] != self._draft_birth:
            raise Conflict(
                f"Another rebuild of {self._live.name!r} has taken over from this one.",
                "Let that one end. The collection is unchanged.",
            )
        actions = [
            {"remove": {"index": self._live.index, "alias": self._live.alias}},
            {"remove": {"index": self.draft.index, "alias": self.draft.alias}},
            {"add": {"index": self.draft.index, "alias": self._live.alias}},
        ]
        self._request("POST", "/_aliases", {"actions": actions})

    def delete_old(self) -> None:
        time.sleep(_SEARCHES_END_SECONDS)
        self._delete_all_but(self.draft.index)

    def _allow_writes(self) -> None:
        self._request("PUT", f"/{self._live.index}/_settings", {"index.blocks.write": None})

    def _delete_all_but(self, kept: str) -> None:
        for index in self._live.generations():
            if index != kept:
                self._request("DELETE", f"/{index}")


def _everything(collection: Collection) -> IndexedSubset:
    return IndexedSubset(collection, Selection(captures="all"))


def _as_given(hit: Json) -> Document:
    """A language that was detected is detected again, and the fingerprint stays the same."""
    document = document_of(hit)
    undetected = msgspec.structs.replace(document, language=None)
    return undetected if [fingerprint(undetected)] == hit["fields"]["fingerprint"] else document
