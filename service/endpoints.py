"""The routes about a collection or posted documents, declared once for Flask and for OpenAPI."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from sumlens.model.parameters import Model, parse
from sumlens.model.selection import Selection
from sumlens.model.table import Table
from sumlens.runner import (
    Question,
    ask_posted,
    collection_models,
    document_models,
    posted_models,
    question,
)
from sumlens.store.catalog import subset_of
from sumlens.store.subsets import browsing, facets
from sumlens.views import VIEWS

Values = dict[str, Any]
Tables = Callable[[Any], list[Table]]


class OfCollection(NamedTuple):
    route: str
    help: str
    models: tuple[Model, ...]
    result: type
    tables: Tables | None
    question: Callable[[Values], Question]
    costly: bool = False
    refused: tuple[Model, ...] = ()  # known here only so that the refusal can say why


class OfPosted(NamedTuple):
    route: str
    help: str
    models: tuple[Model, ...]
    result: type
    tables: Tables
    answer: Callable[[Values], Any]
    costly: bool


def _browsing(
    route: str, view: Callable[..., Any], options: Model, result: type, tables: Tables | None
) -> OfCollection:
    def asked(values: Values) -> Question:
        selection, chosen = parse(values, Selection, options)
        return lambda collection: view(subset_of(collection, selection), chosen)

    return OfCollection(route, view.__doc__ or "", (options, Selection), result, tables, asked)


_LOADED = [(registration, registration.load()) for registration in VIEWS.values()]
OF_COLLECTIONS = [
    *(
        OfCollection(
            r.route,
            r.help,
            collection_models(m),
            m.result,
            m.tables,
            partial(question, m),
            r.costly,
            document_models(m),
        )
        for r, m in _LOADED
    ),
    _browsing(
        "documents", browsing.list_documents, browsing.DocumentsOptions, browsing.Documents, None
    ),
    _browsing(
        "contexts", browsing.list_contexts, browsing.ContextsOptions, browsing.Contexts, None
    ),
    _browsing(
        "facets", facets.count_facets, facets.FacetsOptions, facets.Facets, facets.facets_tables
    ),
    _browsing(
        "trends", facets.count_trends, facets.TrendsOptions, facets.Trends, facets.trends_tables
    ),
]
OF_POSTED = [
    OfPosted(
        r.route, r.help, posted_models(m), m.result, m.tables, partial(ask_posted, m), r.costly
    )
    for r, m in _LOADED
]
