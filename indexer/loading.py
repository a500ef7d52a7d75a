"""Gather documents in memory, for a view without an index."""

from collections.abc import Iterable
from typing import NamedTuple

from sumlens.errors import InvalidInput
from sumlens.indexer.captures.versions import update_versions
from sumlens.indexer.items import Item, Read
from sumlens.indexer.options import Labels
from sumlens.indexer.preparing import Preparer
from sumlens.indexer.report import Report
from sumlens.indexer.storage.document_store import MemoryStore
from sumlens.model.document import Document


class Side(NamedTuple):
    documents: list[Document]  # those that `index` would put into a new collection
    left_out: int


def load_sides(sides: Iterable[Iterable[Item]], labels: Labels, report: Report) -> list[Side]:
    """Sets of documents to compare, or one. A crawl may revisit the pages of another."""
    loads = [_Load(items, labels, report) for items in sides]
    return [load.finish([other.store for other in loads if other is not load]) for load in loads]


class _Load:
    def __init__(self, items: Iterable[Item], labels: Labels, report: Report) -> None:
        self.store, self._report, before = MemoryStore(), report, report.left_out
        with Preparer(self.store, labels, report) as self._preparer:
            self._write(self._preparer.reads(items))
        self._left_out = report.left_out - before

    def _write(self, reads: Iterable[Read]) -> None:
        for read in reads:
            self.store.put(read.document)

    def finish(self, others: list[MemoryStore]) -> Side:
        before = self._report.left_out
        if self._preparer.captures.met_captures:
            self.store.borrow_from(others)
            update_versions(self.store, self._write, self._preparer.captures.revisits, self._report)
        return Side(list(self.store.held.values()), self._left_out + self._report.left_out - before)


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
