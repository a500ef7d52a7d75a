"""The routes that answer a question, declared once for Flask and for OpenAPI."""

from typing import Any, NamedTuple

from sumlens.model.view import View
from sumlens.runner import AnyView
from sumlens.store.subsets import browsing, facets
from sumlens.views import VIEWS


class CollectionEndpoint(NamedTuple):
    route: str
    help: str
    view: AnyView
    costly: bool = False
    csv: bool = True


def _browsing(
    route: str, options: Any, result: Any, run: Any, tables: Any = None
) -> CollectionEndpoint:
    """It lists or counts in OpenSearch, so it has no form for posted documents."""
    return CollectionEndpoint(
        route, run.__doc__, View(options, result, run, tables), csv=bool(tables)
    )


DOCUMENTS = _browsing(
    "documents", browsing.DocumentsOptions, browsing.Documents, browsing.list_documents
)
VIEW_ENDPOINTS = [CollectionEndpoint(r.route, r.help, r.load(), r.costly) for r in VIEWS.values()]
COLLECTION_ENDPOINTS = [
    *VIEW_ENDPOINTS,
    DOCUMENTS,
    _browsing("contexts", browsing.ContextsOptions, browsing.Contexts, browsing.list_contexts),
    _browsing(
        "facets", facets.FacetsOptions, facets.Facets, facets.count_facets, facets.facets_tables
    ),
    _browsing(
        "trends", facets.TrendsOptions, facets.Trends, facets.count_trends, facets.trends_tables
    ),
]
