"""Build a collection's next index beside the one that serves, and swap them."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import chain
from uuid import uuid4

import msgspec

from sumlens.document import Document, fingerprint
from sumlens.errors import Conflict, SumlensError
from sumlens.mappings import FORMAT
from sumlens.selection import Selection
from sumlens.store.cluster import Json
from sumlens.store.collection import Collection, create_index, index_body, open_collection
from sumlens.store.indexed import IndexedSubset
from sumlens.store.records import document_of
from sumlens.store.writing import delete_many, stored_fingerprints

_PAGE = 200
_REQUESTS_END_SECONDS = 1


class Rebuild:
    def __init__(self, live: Collection, shards: int | None, replicas: int | None) -> None:
        """Starts by undoing whatever an interrupted rebuild left."""
        self._live, self._request = live, live.cluster.request
        self._discard_drafts(f"{live.alias}.draft-")
        # Another rebuild may have swapped it since it was opened.
        self._live = live = open_collection(live.cluster, live.name, to_rebuild=True)
        self._allow_writes()
        settings = live.settings()
        if replicas is None and settings.get("index.auto_expand_replicas", "false") == "false":
            replicas = int(settings["index.number_of_replicas"])
        generation = int(live.index.rpartition(".")[2]) + 1
        # No collection's name has a dot, so nobody else can open the draft.
        self.draft = replace(
            live,
            name=f"{live.name}.draft-{uuid4().hex}",
            index=f"{live.alias}.{FORMAT}.{generation}",
            replay=None,
        )
        shards = shards or int(settings["index.number_of_shards"])
        body = index_body(self.draft.alias, shards, replicas)
        self.draft.birth = body["mappings"]["_meta"]["birth"]
        create_index(live.cluster, self.draft.index, body)
        self._copied_up_to = -1
        self._held = False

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

    def hold_writes(self) -> None:
        """Writers are refused from here to the swap, and try again."""
        self._held = True
        self._request("PUT", f"/{self._live.index}/_block/write")

    def swap(self) -> None:
        live = open_collection(self._live.cluster, self._live.name, to_rebuild=True)
        if live.replay:
            self.draft.set_replay(live.replay)
        if not live.holds_writes() or not self._has_draft():
            raise self._overtaken()
        actions = [
            {"remove": {"index": self._live.index, "alias": self._live.alias}},
            {"remove": {"index": self.draft.index, "alias": self.draft.alias, "must_exist": True}},
            {"add": {"index": self.draft.index, "alias": self._live.alias}},
        ]
        self._request("POST", "/_aliases", {"actions": actions})

    def delete_old(self) -> None:
        time.sleep(_REQUESTS_END_SECONDS)
        self._delete_unnamed()

    @contextmanager
    def undone_on_failure(self) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            overtaken = False
            with suppress(SumlensError):  # the first failure says more
                overtaken = not self._has_draft()
                self._discard_drafts(self.draft.alias)
                if self._held:
                    self._allow_writes()
            if overtaken and isinstance(error, SumlensError):
                raise self._overtaken() from None
            raise

    def _has_draft(self) -> bool:
        """The lock is one machine's. A rebuild started on another discards the draft."""
        return self.draft.alias in self._live.generations().get(self.draft.index, [])

    def _overtaken(self) -> Conflict:
        return Conflict(
            f"Another rebuild of {self._live.name!r} has taken over, or it has been deleted.",
            "See `sumlens collections list`; nothing written to it is lost.",
        )

    def _allow_writes(self) -> None:
        self._request("PUT", f"/{self._live.index}/_settings", {"index.blocks.write": None})

    def _discard_drafts(self, prefix: str) -> None:
        """A draft loses its alias first, since it may be swapped in at this very moment."""
        for index, aliases in self._live.generations().items():
            for alias in aliases:
                if alias.startswith(prefix):
                    self._request("DELETE", f"/{index}/_alias/{alias}")
                    time.sleep(_REQUESTS_END_SECONDS)
        self._delete_unnamed()

    def _delete_unnamed(self) -> None:
        """Index names recur, so only the lack of any alias shows that nobody needs one."""
        for index, aliases in self._live.generations().items():
            if not aliases:
                self._request("DELETE", f"/{index}", ignore_unavailable="true")


def _everything(collection: Collection) -> IndexedSubset:
    return IndexedSubset(collection, Selection(captures="all"))


def _as_given(hit: Json) -> Document:
    """A language that was detected is detected again, and the fingerprint stays the same."""
    document = document_of(hit)
    undetected = msgspec.structs.replace(document, language=None)
    return undetected if [fingerprint(undetected)] == hit["fields"]["fingerprint"] else document
