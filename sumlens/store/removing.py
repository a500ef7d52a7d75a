"""Remove one document."""

import msgspec

from sumlens.errors import NotFound
from sumlens.store.collection import Collection
from sumlens.store.shelf import IndexedShelf
from sumlens.store.writing import delete_many, write_documents


def remove_document(collection: Collection, doc_id: str) -> None:
    """If it was a web page's newest version, the one before it becomes that."""
    shelf = IndexedShelf(collection)
    possible = len(doc_id) <= 512 and doc_id.encode(errors="replace").decode() == doc_id
    document = shelf.documents([doc_id]).get(doc_id) if possible else None
    if document is None:
        raise NotFound(f"There is no document {doc_id[:200]!r}.", "Check its id.", "id")
    if document.page:
        versions = shelf.versions([document.page])
        others = [
            (version.captures[-1], version.id) for version in versions if version.id != doc_id
        ]
        if others:  # first, so that a crash in between hides no page
            (newest,) = shelf.documents([max(others)[1]]).values()
            write_documents(collection, [msgspec.structs.replace(newest, superseded=False)])
    delete_many(collection.cluster, collection.alias, [doc_id])
    collection.refresh()
