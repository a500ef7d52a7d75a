"""A subset's documents as the lines of a file, a page at a time."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

import msgspec

from sumlens.errors import Conflict
from sumlens.model.document import Document, cells_of
from sumlens.model.spreadsheet import csv_pieces
from sumlens.model.table import Table
from sumlens.store.collections.marks import has_own_audit
from sumlens.store.subsets.indexed import IndexedSubset

_FIRST = ("id", "title", "date", "url", "language")
_OF_CAPTURES = ("captures", "superseded")


def json_lines(subset: IndexedSubset) -> Iterator[bytes]:
    for document in subset.documents():
        yield msgspec.json.encode(_record(document)) + b"\n"


def table_lines(subset: IndexedSubset) -> Iterator[bytes]:
    """CSV with a column for each field of the collection, and the text last."""
    captured = _OF_CAPTURES if subset.extent.captures else ()
    fields = [
        name for name in subset.layout.facets if name != "audit" or has_own_audit(subset.collection)
    ]
    columns = tuple(dict.fromkeys([*_FIRST, *captured, *fields, "text"]))
    rows = chain([[]], ([_row(document, columns)] for document in subset.documents()))
    return csv_pieces(Table("Documents", columns, some) for some in rows)


def _record(document: Document) -> dict[str, Any]:
    document.audit = []  # indexed again, the marks would be a field of the user's own
    return {"id": document.id, "text": document.text} | document.details()


def _row(document: Document, columns: tuple[str, ...]) -> list[object]:
    cells = cells_of(_record(document))
    if new := [name for name in cells.keys() - columns if name in document.facets()]:
        raise Conflict(
            f"The collection got the new field {new[0]!r} during the export.", "Export it again."
        )
    return list(map(cells.get, columns))
