"""Give stored documents the marks of an audit, or take them away. Nothing else of them changes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice

from filelock import Timeout

from sumlens.analysis.pipeline import batches
from sumlens.errors import Conflict, SumlensError
from sumlens.indexer.storage.analysing import index_records
from sumlens.model.document import size_of
from sumlens.store.collections.collection import Collection
from sumlens.store.collections.marks import read_stored, stored_marks, write_back

Marks = Iterable[tuple[str, Sequence[str]]]

_COMPARED_AT_ONCE = 2000
_FETCHED_AT_ONCE = 50
_ATTEMPTS = 3  # a write is rejected if another came between it and the reading


@contextmanager
def marking(collection: Collection) -> Iterator[None]:
    """A rebuild copies a document again only if its content has changed, and would miss a mark."""
    lock = collection.lock("rebuild")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise Conflict(
            f"{collection.name!r} is being rebuilt or marked.", "Wait for that to end."
        ) from None
    try:
        collection.refresh()
        yield
        collection.refresh()
    finally:
        lock.release()


def write_marks(collection: Collection, marks: Marks) -> int:
    """Each id with all the marks that it is to have. Returns how many documents changed."""
    remaining, changed = iter(marks), 0
    while wanted := dict(islice(remaining, _COMPARED_AT_ONCE)):
        had = stored_marks(collection, list(wanted))
        doc_ids = [doc_id for doc_id in had if had[doc_id] != list(wanted[doc_id])]
        changed += len(doc_ids)
        for _ in range(_ATTEMPTS):
            doc_ids = list(rejected := _rewrite(collection, doc_ids, wanted))
        for doc_id, reason in rejected.items():
            raise SumlensError(
                f"The marks of document {doc_id!r} cannot be written. {reason}",
                "No document was lost. Run the command again.",
            )
    return changed


def _rewrite(
    collection: Collection, doc_ids: list[str], marks: Mapping[str, Sequence[str]]
) -> dict[str, str]:
    read = (
        stored
        for first in range(0, len(doc_ids), _FETCHED_AT_ONCE)
        for stored in read_stored(collection, doc_ids[first : first + _FETCHED_AT_ONCE])
    )
    rejected: dict[str, str] = {}
    for batch in batches(read, lambda stored: size_of(stored.document)):
        documents = [stored.document for stored in batch]
        for document in documents:
            document.audit = list(marks[document.id])
        rejected |= write_back(collection, batch, index_records(documents))
    return rejected
