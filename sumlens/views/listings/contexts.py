"""The sentences that hold a phrase, a row each."""

from sumlens.model.table import Table
from sumlens.model.view import Listing, Paged
from sumlens.store.subsets.browsing import Contexts, ContextsOptions, all_contexts, list_contexts
from sumlens.views.listings.details import detail_cells, with_details


def tables(result: Contexts) -> list[Table]:
    rows = [
        (each.doc_id, each.sentence, *detail_cells(each.doc_details, result.field_names))
        for each in result.contexts
    ]
    columns = with_details(("Document", "Sentence"), result.field_names)
    return [Table("Contexts", columns, rows, shown=4)]


VIEW = Listing(
    ContextsOptions,
    Contexts,
    list_contexts,
    tables,
    example={"term": "flood wall"},
    paged=Paged("contexts", all_contexts),
)
