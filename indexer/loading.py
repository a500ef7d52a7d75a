"""Gather documents in memory, for a view without an index."""

from collections.abc import Iterable
from typing import NamedTuple

from sumlens.document import Document
from sumlens.errors import InvalidInput
from sumlens.indexer.report import SHARED_ID, Failure, Item, Read, Report, Skipped


class Loaded(NamedTuple):
    documents: list[Document]
    left_out: int


def load_documents(items: Iterable[Item], report: Report | None) -> Loaded:
    """With a report, as `index` reads: the last of an id stays. Without, a bad one is an error."""
    documents: dict[str, Document] = {}
    left_out = 0
    for item in items:
        if isinstance(item, Read):
            if item.document.id in documents:
                if report is None:
                    raise InvalidInput(
                        f"Document {item.place} repeats the id {item.document.id!r}.",
                        "Give each document its own id, or none.",
                        "documents",
                    )
                report.record(SHARED_ID)
                left_out += 1
            documents[item.document.id] = item.document
            continue
        left_out += isinstance(item, Skipped | Failure)
        if report is not None:
            report.record(item)
        elif isinstance(item, Failure):
            raise InvalidInput(f"Document {item.place} cannot be read.", item.reason, "documents")
    return Loaded(list(documents.values()), left_out)
