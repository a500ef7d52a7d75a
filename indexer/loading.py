"""Gather documents in memory, for a view without an index."""

from collections.abc import Iterable

from sumlens.document import Document
from sumlens.errors import InvalidInput
from sumlens.indexer.preparing import Labels, Preparer
from sumlens.indexer.report import Item, Read, Report
from sumlens.indexer.settling import settle
from sumlens.indexer.shelf import MemoryShelf


def load_documents(items: Iterable[Item], labels: Labels, report: Report) -> list[Document]:
    """The documents that `index` would put into a new collection."""
    shelf = MemoryShelf()

    def write(reads: Iterable[Read]) -> None:
        for read in reads:
            shelf.put(read.document)

    with Preparer(shelf, labels, report) as preparer:
        write(preparer.reads(items))
        if preparer.met_captures:
            settle(shelf, write, preparer.revisits, report)
    return list(shelf.held.values())


def refuse_faults(report: Report) -> None:
    """For a caller who is there to mend a bad document."""
    for failure in report.failed:
        raise InvalidInput(f"Document {failure.place} cannot be read.", failure.reason, "documents")
    for shared in report.shared_ids:
        raise InvalidInput(
            f"Document {shared.place} repeats the id {shared.doc_id!r}.",
            "Give each document its own id, or none.",
            "documents",
        )
