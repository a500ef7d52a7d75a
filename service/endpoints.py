"""The routes that answer a question, declared once for Flask and for OpenAPI."""

from typing import NamedTuple

from sumlens.runner import AnyView
from sumlens.views import LISTINGS, VIEWS, Registration


class CollectionEndpoint(NamedTuple):
    route: str
    help: str
    view: AnyView
    costly: bool


def _endpoint(each: Registration) -> CollectionEndpoint:
    return CollectionEndpoint(each.route, each.help, each.load(), each.costly)


VIEW_ENDPOINTS = list(map(_endpoint, VIEWS.values()))
COLLECTION_ENDPOINTS = [*VIEW_ENDPOINTS, *map(_endpoint, LISTINGS.values())]
(DOCUMENTS,) = (each for each in COLLECTION_ENDPOINTS if each.route == "documents")
