"""The routes. They parse, call and format; they decide nothing."""

from collections.abc import Callable
from functools import partial
from typing import Any

from flask import Flask, Response

from sumlens.asking import (
    AnyMethod,
    ask_collection,
    ask_posted,
    collection_models,
    document_models,
    posted_models,
)
from sumlens.methods import METHODS
from sumlens.parameters import Model
from sumlens.selection import Selection
from sumlens.service.exchange import (
    Export,
    json_response,
    read_parameters,
    read_values,
    take,
    view_response,
)
from sumlens.store.browsing import DocumentsOptions, FacetsOptions, count_facets, list_documents
from sumlens.store.cluster import Cluster
from sumlens.store.collection import all_collections, open_collection
from sumlens.store.indexed import IndexedSubset


def register(app: Flask, cluster: Cluster) -> None:
    def add(rule: str, view: Callable[..., Response], *methods: str) -> None:
        app.add_url_rule(rule, rule, view, methods=methods)

    def collections() -> Response:
        read_parameters()
        return json_response({"collections": all_collections(cluster)})

    def collection(name: str) -> Response:
        read_parameters()
        return json_response(open_collection(cluster, name).info())

    def browse(view: Callable[[IndexedSubset, Any], object], model: Model, name: str) -> Response:
        selection, options = read_parameters(Selection, model)
        return json_response(
            view(IndexedSubset(open_collection(cluster, name), selection), options)
        )

    def of_collection(method: AnyMethod, name: str) -> Response:
        values = read_values(Export, *collection_models(method), *document_models(method))
        export = take(values, Export)
        result = ask_collection(method, lambda: open_collection(cluster, name), values)
        return view_response(result, method.tables, export)

    def of_posted(method: AnyMethod) -> Response:
        values = read_values(Export, *posted_models(method))
        export = take(values, Export)
        return view_response(ask_posted(method, values), method.tables, export)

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
