"""Remove one document."""

import msgspec
from filelock import Timeout

from sumlens.errors import Conflict, NotFound
from sumlens.model.document import Document
from sumlens.store.collections.collection import Collection
from sumlens.store.collections.shelf import IndexedShelf
from sumlens.store.collections.writing import delete_many, write_documents

LOCK_SECONDS = 10


def remove_document(collection: Collection, doc_id: str) -> None:
    """If it was a web page's newest version, the one before it becomes that."""
    shelf = IndexedShelf(collection)
    document = _stored(shelf, doc_id)
    if not document.page:
        _delete(collection, doc_id)
        return
    try:
        with shelf.lock().acquire(timeout=LOCK_SECONDS):
            versions = shelf.versions([document.page])
            others = [(each.captures[-1], each.id) for each in versions if each.id != doc_id]
            if others:  # first, so that a crash in between hides no page
                newest = _stored(shelf, max(others)[1])
                write_documents(collection, [msgspec.structs.replace(newest, superseded=False)])
            _delete(collection, doc_id)
    except Timeout:
        raise Conflict(
            f"Web captures are being added to {collection.name!r}, so none can be removed now.",
            "Try again when that has ended.",
        ) from None


def _stored(shelf: IndexedShelf, doc_id: str) -> Document:
    possible = len(doc_id) <= 512 and doc_id.encode(errors="replace").decode() == doc_id
    document = shelf.documents([doc_id]).get(doc_id) if possible else None
    if document is None:
        raise NotFound(f"There is no document {doc_id[:200]!r}.", "Check its id.", "id")
    return document


def _delete(collection: Collection, doc_id: str) -> None:
    delete_many(collection.cluster, collection.alias, [doc_id])
    collection.refresh()
