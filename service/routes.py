"""The routes: each checks access, parses, calls and formats."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import msgspec
from flask import Flask, Response
from werkzeug.routing import PathConverter

from sumlens.errors import NotFound
from sumlens.indexer.pipeline import index_items
from sumlens.indexer.storage.removing import remove_document
from sumlens.indexer.tables.records import read_records
from sumlens.model.parameters import parse
from sumlens.runner import Posted
from sumlens.service.endpoints import OF_COLLECTIONS, OF_POSTED, OfCollection, OfPosted
from sumlens.service.exchange import Export, json_response, read_values, take, view_response
from sumlens.service.middleware.access import Access
from sumlens.service.middleware.admission import Admission, may_write
from sumlens.service.middleware.caching import Answers
from sumlens.service.tokens import Token
from sumlens.store.catalog import AnyCollection, CollectionInfo, all_collections, describe, open_any
from sumlens.store.client.cluster import Cluster
from sumlens.store.collections.collection import ensure_collection, open_collection

T = TypeVar("T")


class Collections(msgspec.Struct):
    collections: list[CollectionInfo]


class Health(msgspec.Struct):
    status: str


class Deleted(msgspec.Struct):
    deleted: str


class _AnyText(PathConverter):
    """An id may start with a slash, or hold two in a row, or a line break."""

    regex = r"[\s\S]+"
    part_isolating = False


class Routes:
    def __init__(self, cluster: Cluster, access: Access, admission: Admission) -> None:
        self._cluster, self._access, self._admitted = cluster, access, admission.admitted
        self._answers = Answers()

    def register(self, app: Flask) -> None:
        def add(rule: str, view: Callable[..., Response], *methods: str) -> None:
            app.add_url_rule(rule, rule, view, methods=methods, merge_slashes=False)

        app.url_map.converters["text"] = _AnyText
        one = "/v1/collections/<name>"
        add("/healthz", lambda: json_response(Health("alive")), "GET")
        add("/readyz", self._ready, "GET")
        add("/v1/collections", self._collections, "GET")
        add(one, self._collection, "GET")
        add(f"{one}/documents/<text:doc_id>", self._delete, "DELETE")
        for endpoint in OF_COLLECTIONS:
            add(f"{one}/{endpoint.route}", partial(self._of_collection, endpoint), "GET", "POST")
        for posted in OF_POSTED:
            add(f"/v1/{posted.route}", partial(self._of_posted, posted), "POST")

    def _ready(self) -> Response:
        self._cluster.check_ready()
        return json_response(Health("ready"))

    def _collections(self) -> Response:
        token = self._access.reader()
        with self._admitted():
            read_values()
            infos = all_collections(self._cluster)
        return json_response(Collections([info for info in infos if token.covers(info.name)]))

    def _collection(self, name: str) -> Response:
        token = self._access.reader(name)
        with self._admitted():
            read_values()
            return json_response(describe(self._open(open_any, name, token)))

    def _open(self, opener: Callable[[Cluster, str], T], name: str, token: Token) -> T:
        try:
            return opener(self._cluster, name)
        except NotFound as error:
            if token.collections:  # the usual advice names other collections
                raise NotFound(error.cause, "Index it first.", "collection") from None
            raise

    def _of_collection(self, endpoint: OfCollection, name: str) -> Response:
        token = self._access.reader(name)
        with self._admitted(endpoint.costly, endpoint.route == "documents" and may_write()):
            exportable = [Export] if endpoint.tables else []
            values = read_values(*exportable, *endpoint.models, *endpoint.refused)
            if endpoint.route == "documents" and values.keys() & {"documents", "text"}:
                return self._write(name, values)
            export = take(values, Export) if exportable else Export()
            opened = self._open(open_any, name, token)
            ask = endpoint.question(values)

            def compute(collection: AnyCollection) -> Response:
                return view_response(ask(collection), endpoint.tables, export)

            return self._answers.respond(opened, [sorted(values.items()), export], compute)

    def _of_posted(self, endpoint: OfPosted) -> Response:
        self._access.reader()
        with self._admitted(endpoint.costly):
            values = read_values(Export, *endpoint.models)
            export = take(values, Export)
            return view_response(endpoint.answer(values), endpoint.tables, export)

    def _write(self, name: str, values: dict[str, Any]) -> Response:
        self._access.writer(name)
        (posted,) = parse(values, Posted)
        collection = ensure_collection(self._cluster, name)
        report = index_items(collection, read_records(posted.documents), in_workers=False)
        return json_response(report)

    def _delete(self, name: str, doc_id: str) -> Response:
        token = self._access.writer(name)
        with self._admitted(writes=True):
            read_values()
            remove_document(self._open(open_collection, name, token), doc_id)
        return json_response(Deleted(doc_id))
