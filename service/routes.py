"""The routes. They parse, call and format; they decide nothing."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

import msgspec
from flask import Flask, Response
from msgspec import Meta

from sumlens.indexer.records import documents_from
from sumlens.methods import METHODS
from sumlens.methods.method import Method
from sumlens.parameters import Model
from sumlens.selection import Selection
from sumlens.service.exchange import json_response, read_parameters
from sumlens.store.browsing import DocumentsOptions, FacetsOptions, count_facets, list_documents
from sumlens.store.cluster import Cluster
from sumlens.store.collection import all_collections, open_collection
from sumlens.store.indexed import IndexedSubset
from sumlens.store.memory import MemorySubset

MAX_POSTED_DOCUMENTS = 50_000


class Posted(msgspec.Struct):
    documents: Annotated[
        list[str | dict[str, Any]],
        Meta(max_length=MAX_POSTED_DOCUMENTS, description="Texts, or records with id and text."),
    ]


def register(app: Flask, cluster: Cluster) -> None:
    def add(rule: str, view: Callable[..., Response], *methods: str) -> None:
        app.add_url_rule(rule, rule, view, methods=methods)

    def subset(name: str, selection: Selection) -> IndexedSubset:
        return IndexedSubset(open_collection(cluster, name), selection)

    def collections() -> Response:
        read_parameters()
        return json_response({"collections": all_collections(cluster)})

    def collection(name: str) -> Response:
        read_parameters()
        return json_response(open_collection(cluster, name).info())

    def browse(view: Callable[[IndexedSubset, Any], object], model: Model, name: str) -> Response:
        selection, options = read_parameters(Selection, model)
        return json_response(view(subset(name, selection), options))

    def of_collection(method: Method[Any, Any], name: str) -> Response:
        selection, options = read_parameters(Selection, method.options)
        return json_response(method.answer(lambda: subset(name, selection), options))

    def of_posted(method: Method[Any, Any]) -> Response:
        posted, options = read_parameters(Posted, method.options)
        documents = documents_from(posted.documents)
        return json_response(method.answer(lambda: MemorySubset(documents), options))

    def ready() -> Response:
        cluster.check_ready()
        return json_response({"status": "ready"})

    one = "/v1/collections/<name>"
    add("/healthz", lambda: json_response({"status": "alive"}), "GET")
    add("/readyz", ready, "GET")
    add("/v1/collections", collections, "GET")
    add(one, collection, "GET")
    add(f"{one}/documents", partial(browse, list_documents, DocumentsOptions), "GET")
    add(f"{one}/documents/search", partial(browse, list_documents, DocumentsOptions), "POST")
    add(f"{one}/facets", partial(browse, count_facets, FacetsOptions), "GET", "POST")
    for registration in METHODS:
        method = registration.load()
        add(f"{one}/{registration.route}", partial(of_collection, method), "GET", "POST")
        add(f"/v1/{registration.route}", partial(of_posted, method), "POST")
