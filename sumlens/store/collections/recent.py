"""Collections as earlier requests found them, so that a later one need not ask again."""

from copy import copy
from threading import Lock

from cachetools import LRUCache

from sumlens.store.collections.collection import Collection

_KEPT = 64  # each is a list of fields and a few numbers


class RecentCollections:
    def __init__(self) -> None:
        # By name: the collection, and whether the request before found it the same.
        self._seen: LRUCache[str, tuple[Collection, bool]] = LRUCache(_KEPT)
        self._lock = Lock()

    def likely(self, name: str) -> Collection | None:
        """As it was last seen, unless it was changing then. The caller must check it."""
        with self._lock:
            seen, quiet = self._seen.get(name, (None, False))
        if not seen or not quiet:
            return None
        likely = copy(seen)
        likely.facts = dict(seen.facts)
        return likely

    def inform(self, collection: Collection) -> None:
        """Give it the facts that are known of its state."""
        with self._lock:
            seen, _ = self._seen.get(collection.name, (None, False))
        if seen == collection:
            collection.facts = dict(seen.facts)

    def note(self, collection: Collection, unchanged: bool) -> None:
        """After a request. Facts that were read during a change belong to no state."""
        if not unchanged:
            collection.facts = {}
        with self._lock:
            seen, _ = self._seen.get(collection.name, (collection, False))
            self._seen[collection.name] = collection, unchanged and seen == collection
