"""The routes. They parse, call and format; they decide nothing."""

from collections.abc import Callable
from functools import partial

import msgspec
from flask import Flask, Response

from sumlens.service.caching import Answers
from sumlens.service.endpoints import OF_COLLECTIONS, OF_POSTED, OfCollection, OfPosted
from sumlens.service.exchange import Export, json_response, read_values, take, view_response
from sumlens.store.catalog import CollectionInfo, all_collections, describe, open_any
from sumlens.store.cluster import Cluster


class Collections(msgspec.Struct):
    collections: list[CollectionInfo]


class Health(msgspec.Struct):
    status: str


def register(app: Flask, cluster: Cluster) -> None:
    answers = Answers()

    def add(rule: str, view: Callable[..., Response], *methods: str) -> None:
        app.add_url_rule(rule, rule, view, methods=methods)

    def collections() -> Response:
        read_values()
        return json_response(Collections(all_collections(cluster)))

    def collection(name: str) -> Response:
        read_values()
        return json_response(describe(open_any(cluster, name)))

    def of_collection(endpoint: OfCollection, name: str) -> Response:
        exportable = [Export] if endpoint.tables else []
        values = read_values(*exportable, *endpoint.models, *endpoint.refused)
        export = take(values, Export) if exportable else Export()
        opened = open_any(cluster, name)

        def compute() -> Response:
            return view_response(endpoint.answer(lambda: opened, values), endpoint.tables, export)

        return answers.respond(opened, [sorted(values.items()), export], compute)

    def of_posted(endpoint: OfPosted) -> Response:
        values = read_values(Export, *endpoint.models)
        export = take(values, Export)
        return view_response(endpoint.answer(values), endpoint.tables, export)

    def ready() -> Response:
        cluster.check_ready()
        return json_response(Health("ready"))

    add("/healthz", lambda: json_response(Health("alive")), "GET")
    add("/readyz", ready, "GET")
    add("/v1/collections", collections, "GET")
    add("/v1/collections/<name>", collection, "GET")
    for endpoint in OF_COLLECTIONS:
        add(
            f"/v1/collections/<name>/{endpoint.route}",
            partial(of_collection, endpoint),
            "GET",
            "POST",
        )
    for posted in OF_POSTED:
        add(f"/v1/{posted.route}", partial(of_posted, posted), "POST")
