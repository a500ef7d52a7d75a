"""A subset's documents, a row each."""

from sumlens.model.table import Table
from sumlens.model.view import Listing, Paged
from sumlens.store.subsets.browsing import (
    Documents,
    DocumentsOptions,
    all_documents,
    list_documents,
)
from sumlens.views.listings.details import detail_cells, with_details


def tables(result: Documents) -> list[Table]:
    rows = [
        (
            each.doc_id,
            " … ".join(snippet.text for snippet in each.highlights),
            *detail_cells(each.doc_details, result.field_names),
        )
        for each in result.documents
    ]
    columns = with_details(("Document", "Snippets"), result.field_names)
    return [Table("Documents", columns, rows, shown=4)]


VIEW = Listing(
    DocumentsOptions, Documents, list_documents, tables, paged=Paged("documents", all_documents)
)
