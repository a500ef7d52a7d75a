"""Remove documents from a collection."""

from collections.abc import Sequence
from contextlib import nullcontext

import msgspec
from filelock import Timeout

from sumlens.errors import Conflict, NotFound
from sumlens.indexer.storage.analysing import write_documents
from sumlens.model.document import Document
from sumlens.store.collections.collection import Collection
from sumlens.store.collections.documents import CollectionStore
from sumlens.store.collections.writing import delete_many

LOCK_SECONDS = 10


def remove_documents(collection: Collection, doc_ids: Sequence[str]) -> None:
    stored = CollectionStore(collection).documents(doc_ids)
    captured = [doc_id for doc_id, document in stored.items() if document.page]
    for doc_id in captured:  # its page must choose its newest version again
        remove_document(collection, doc_id)
    delete_many(collection.cluster, collection.alias, {*doc_ids} - {*captured})


def remove_document(collection: Collection, doc_id: str) -> None:
    """If it was a web page's newest version, the one before it becomes that."""
    store = CollectionStore(collection)
    page = _stored(store, doc_id).page
    try:
        with store.lock().acquire(timeout=LOCK_SECONDS) if page else nullcontext():
            versions = store.versions([page]) if page else []
            others = [(each.captures[-1], each.id) for each in versions if each.id != doc_id]
            if others:  # first, so that a crash in between hides no page
                newest = _stored(store, max(others)[1])
                write_documents(collection, [msgspec.structs.replace(newest, superseded=False)])
            delete_many(collection.cluster, collection.alias, [doc_id])
            collection.refresh()
    except Timeout:
        raise Conflict(
            f"Web captures are being added to {collection.name!r}, so none can be removed now.",
            "Try again when that has ended.",
        ) from None


def _stored(store: CollectionStore, doc_id: str) -> Document:
    possible = len(doc_id) <= 512 and doc_id.encode(errors="replace").decode() == doc_id
    document = store.documents([doc_id]).get(doc_id) if possible else None
    if document is None:
        raise NotFound(f"There is no document {doc_id[:200]!r}.", "Check its id.", "id")
    return document
