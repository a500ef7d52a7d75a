"""Rebuild a collection from its stored text, while it serves and takes writes."""

from filelock import Timeout

from sumlens.analysis.pipeline import batches
from sumlens.errors import Conflict, SumlensError
from sumlens.indexer.items import Read
from sumlens.indexer.pipeline import write_batches
from sumlens.model.document import size_of
from sumlens.store.collections.collection import Collection
from sumlens.store.collections.rebuilding import Rebuild

_CATCH_UP_PASSES = 10
_FEW = 500  # changes that are copied well within the time for which writers try again


def reindex(collection: Collection, shards: int | None = None, replicas: int | None = None) -> None:
    """Until the swap, which is atomic, the collection is as it was."""
    try:
        with collection.lock("rebuild").acquire(timeout=0):
            rebuild = Rebuild(collection, shards, replicas)
            with rebuild.undone_on_failure():
                for _ in range(_CATCH_UP_PASSES):
                    if _copy_changes(rebuild) <= _FEW:
                        break
                rebuild.drop_deleted()
                rebuild.hold_writes()
                _copy_changes(rebuild)
                rebuild.drop_deleted()
                rebuild.swap()
            rebuild.delete_old()
    except Timeout:
        raise Conflict(
            f"{collection.name!r} is being rebuilt already, or marked.", "Wait for that to end."
        ) from None


def _copy_changes(rebuild: Rebuild) -> int:
    reads = (Read(document, "", "") for document in rebuild.changes())
    pending = batches(reads, lambda read: size_of(read.document))
    copied = 0
    for batch, outcomes in write_batches(rebuild.draft, pending, in_workers=True):
        for read, (outcome, reason) in zip(batch, outcomes, strict=True):
            if outcome == "failed":
                raise SumlensError(
                    f"Document {read.document.id!r} cannot be copied. {reason}",
                    "The collection is unchanged.",
                )
            copied += outcome != "unchanged"
    return copied
