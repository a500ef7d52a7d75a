"""`sumlens audit --mark` and `--unmark`."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import click

from sumlens.runner import parse_question

if TYPE_CHECKING:
    from sumlens.views.audit.models import Audit


def marking_flags() -> list[click.Option]:
    return [
        click.Option(["--mark"], is_flag=True, help="Write the findings as the facet `audit`."),
        click.Option(["--unmark"], is_flag=True, help="Remove those marks, and do not audit."),
    ]


# The OpenSearch client and the view are slow to import, and the other commands need neither.
def mark_findings(name: str, values: Mapping[str, Any]) -> "Audit":
    from sumlens.connection import connect
    from sumlens.indexer.storage.marking import marking, write_marks
    from sumlens.store.collections.collection import open_collection
    from sumlens.store.collections.marks import add_facet
    from sumlens.store.subsets.indexed import IndexedSubset
    from sumlens.views.audit import VIEW, describe
    from sumlens.views.audit.findings import examine

    _, options, selection, _ = parse_question(VIEW, values)
    collection = open_collection(connect(), name).on_primaries()
    with marking(collection), collection.frozen() as frozen:
        subset = IndexedSubset(frozen, selection)
        add_facet(collection)
        with examine(subset, options) as findings:
            result = describe(subset, findings, options)
            changed = write_marks(collection, findings.marks())
    result.notes.append(
        f"Documents marked: {result.totals.flagged:,}; changed: {changed:,}. "
        f"To undo it, run `sumlens audit -c {name} --unmark`."
    )
    return result


def remove_marks(name: str, values: Mapping[str, Any]) -> str:
    from sumlens.connection import connect
    from sumlens.indexer.storage.marking import marking, write_marks
    from sumlens.store.collections.collection import open_collection
    from sumlens.store.collections.marks import MARKED
    from sumlens.store.subsets.indexed import IndexedSubset
    from sumlens.views.audit import VIEW

    selection = parse_question(VIEW, values).selection
    collection = open_collection(connect(), name).on_primaries()
    with marking(collection):
        marked = IndexedSubset(collection, selection).narrowed(MARKED).documents()
        changed = write_marks(collection, ((document.id, ()) for document in marked))
    return f"Documents unmarked: {changed:,}."
