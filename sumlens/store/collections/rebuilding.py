"""Build a collection's next index beside the one that serves, and swap them."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from uuid import uuid4

from sumlens.errors import Conflict, SumlensError, Unavailable
from sumlens.mappings import FORMAT
from sumlens.model.document import Document
from sumlens.model.subset import Extent
from sumlens.store.client.cluster import Json, pages, total
from sumlens.store.collections.collection import (
    Collection,
    create_index,
    index_body,
    open_collection,
)
from sumlens.store.collections.hits import document_as_given
from sumlens.store.collections.writing import delete_many, stored_fingerprints

_PAGE = 200
_IN_ORDER = {"sort": ["sample_key"]}
_REQUESTS_END_SECONDS = 1


class Rebuild:
    def __init__(self, live: Collection, shards: int | None, replicas: int | None) -> None:
        """Starts by undoing whatever an interrupted rebuild left."""
        self._live, self._request = live, live.cluster.request
        self._discard_drafts(f"{live.alias}.draft-")
        # Another rebuild may have swapped it since it was opened.
        self._live = live = self._reopen().on_primaries()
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
        self._live_shards = int(settings["index.number_of_shards"])
        body = index_body(self.draft.alias, shards or self._live_shards, replicas)
        self.draft.birth = body["mappings"]["_meta"]["birth"]
        create_index(live.cluster, self.draft.index, body)
        self._copied_up_to = -1
        self._held = False

    def changes(self) -> Iterator[Document]:
        """The documents written since the last call; at first, all."""
        since, self._copied_up_to = self._copied_up_to, self._checkpoint()
        self._live.refresh()
        changed = {"range": {"_seq_no": {"gt": since}}}
        size = min(_PAGE, _extent(self._live, changed).page_size())
        body = {"query": changed, "size": size, "_source": True, "stored_fields": ["fingerprint"]}
        for hits in pages(self._live.search, body | _IN_ORDER):
            yield from map(document_as_given, hits)

    def _checkpoint(self) -> int:
        """Each shard numbers its own writes. All up to this number are on every copy of each."""
        stats = self._request("GET", f"/{self._live.index}/_stats/docs", level="shards")
        shards = stats["indices"].get(self._live.index, {}).get("shards", {})
        if len(shards) < self._live_shards:
            return self._copied_up_to  # nothing new is known of a shard that did not report
        copies = (copy for shard in shards.values() for copy in shard)
        return int(min(copy["seq_no"]["global_checkpoint"] for copy in copies))

    def _has_same_ids(self) -> bool:
        """By their number and the sum of their hashes, which OpenSearch adds as floats."""
        sums = {"ids": {"sum": {"field": "sample_key"}}}
        body = {"size": 0, "track_total_hits": True, "aggs": sums}
        answers = []
        for collection in (self._live, self.draft):
            collection.refresh()
            answers.append(collection.search(body))
        live, draft = (answer["aggregations"]["ids"]["value"] for answer in answers)
        return total(answers[0]) == total(answers[1]) and math.isclose(live, draft, rel_tol=1e-13)

    def drop_deleted(self) -> None:
        if self._has_same_ids():
            return
        for hits in pages(self.draft.search, {"size": 5000, "_source": False} | _IN_ORDER):
            ids = [hit["_id"] for hit in hits]
            gone = set(ids) - stored_fingerprints(self._live, ids).keys()
            delete_many(self.draft.cluster, self.draft.alias, gone)
        self.draft.refresh()

    def hold_writes(self) -> None:
        """Writers are refused from here to the swap, and try again."""
        self._held = True
        self._request("PUT", f"/{self._live.index}/_block/write")

    def swap(self) -> None:
        live = self._reopen()
        if live.replay:
            self.draft.set_replay(live.replay)
        if not live.holds_writes() or not self._has_draft():
            raise self._overtaken()
        if not self._has_same_ids():
            raise Unavailable(
                f"The new index of {live.name!r} does not hold the same documents as the old one.",
                "The collection is unchanged. Check the cluster's health, then try again.",
            )
        actions = [
            {"remove": {"index": self._live.index, "alias": self._live.alias}},
            {"remove": {"index": self.draft.index, "alias": self.draft.alias, "must_exist": True}},
            {"add": {"index": self.draft.index, "alias": self._live.alias}},
        ]
        try:
            self._request("POST", "/_aliases", {"actions": actions})
        except Unavailable:
            if self._reopen().birth != self.draft.birth:  # else only the answer was lost
                raise

    def _reopen(self) -> Collection:
        return open_collection(self._live.cluster, self._live.name, to_rebuild=True)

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


def _extent(collection: Collection, query: Json) -> Extent:
    sums = {"tokens": {"sum": {"field": "token_count"}}}
    found = collection.search({"query": query, "size": 0, "track_total_hits": True, "aggs": sums})
    return Extent(total(found), int(found["aggregations"]["tokens"]["value"]))
