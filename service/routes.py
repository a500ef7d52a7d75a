"""The routes: each checks access, parses, calls and formats."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import msgspec
from flask import Blueprint, Response, current_app
from werkzeug.routing import PathConverter

from sumlens import runner
from sumlens.errors import NotFound
from sumlens.indexer.pipeline import index_items
from sumlens.indexer.storage.removing import remove_document
from sumlens.indexer.tables.records import read_records
from sumlens.model.parameters import parse, take
from sumlens.reporting.findings import REPORT
from sumlens.reporting.origin import Origin
from sumlens.reporting.page import render
from sumlens.service import exchange
from sumlens.service.endpoints import (
    COLLECTION_ENDPOINTS,
    DOCUMENTS,
    VIEW_ENDPOINTS,
    CollectionEndpoint,
)
from sumlens.service.exchange import Export, json_response, read_values
from sumlens.service.middleware.access import Access
from sumlens.service.middleware.admission import Admission
from sumlens.service.middleware.caching import ResponseCache, etag_of
from sumlens.service.tokens import Token
from sumlens.store import catalog
from sumlens.store.client.cluster import Cluster
from sumlens.store.collections.collection import ensure_collection, open_collection
from sumlens.store.subsets.reading import ReadingOptions, read_document

blueprint = Blueprint("api", __name__)
_COLLECTION = "/v1/collections/<name>"


class Service(NamedTuple):
    """What the requests to one application share."""

    cluster: Cluster
    access: Access
    admission: Admission
    cache: ResponseCache


class Collections(msgspec.Struct):
    collections: list[catalog.CollectionInfo]


class Health(msgspec.Struct):
    status: str


class Deleted(msgspec.Struct):
    deleted: str


class AnyText(PathConverter):
    """An id may start with a slash, or hold two in a row, or a line break."""

    regex = r"[\s\S]+"
    part_isolating = False


@blueprint.get("/healthz")
def alive() -> Response:
    return json_response(Health("alive"))


@blueprint.get("/readyz")
def ready() -> Response:
    _service().cluster.check_ready()
    return json_response(Health("ready"))


@blueprint.get("/v1/collections")
def list_collections() -> Response:
    token = _service().access.reader()
    with _service().admission.to_read():
        read_values()
        infos = catalog.all_collections(_service().cluster)
    return json_response(Collections([info for info in infos if token.covers(info.name)]))


@blueprint.get(_COLLECTION)
def show_collection(name: str) -> Response:
    token = _service().access.reader(name)
    with _service().admission.to_read(), _naming_no_others(token):
        read_values()
        return json_response(catalog.describe(catalog.open_any(_service().cluster, name)))


def ask_collection(name: str, asked: CollectionEndpoint) -> Response:
    token = _service().access.reader(name)
    costly = asked.costly or (asked.view.paged is not None and exchange.names_format())
    with _service().admission.to_read(costly):
        return _answer(name, asked, token)


@blueprint.route(f"{_COLLECTION}/report", methods=["GET", "POST"])
def report(name: str) -> Response:
    token = _service().access.reader(name)
    with _service().admission.to_read(costly=True):
        values = read_values(*runner.collection_models(REPORT))
        with _naming_no_others(token):
            collection = catalog.open_any(_service().cluster, name)
        question = runner.parse_question(REPORT, values)
        findings, _ = runner.ask_collection(question, catalog.with_known_state(collection))
        return exchange.report_response(render(findings, Origin(values, name)), name)


def ask_posted(view: runner.AnyView, costly: bool) -> Response:
    _service().access.reader()
    with _service().admission.to_read(costly):
        values = read_values(Export, *runner.posted_models(view))
        (export,) = take(values, Export)
        return exchange.view_response(runner.ask_posted(view, values), export)


@blueprint.post(f"{_COLLECTION}/documents")
def search_or_write(name: str) -> Response:
    token, large = _service().access.reader(name), exchange.body_is_large()
    if not large and not _is_write():
        return ask_collection(name, DOCUMENTS)
    with _service().admission.to_write():  # a large body waits here unread, whichever it is
        return _answer(name, DOCUMENTS, token) if large and not _is_write() else _write(name)


@blueprint.get(f"{_COLLECTION}/documents/<text:doc_id>")
def show_document(name: str, doc_id: str) -> Response:
    token = _service().access.reader(name)
    with _service().admission.to_read():
        (options,) = parse(read_values(ReadingOptions), ReadingOptions)
        with _naming_no_others(token):
            collection = catalog.open_any(_service().cluster, name)
        subset = catalog.subset_of(collection, options.selection())
        return json_response(read_document(subset, doc_id, options.sent_indx))


@blueprint.delete(f"{_COLLECTION}/documents/<text:doc_id>")
def delete_document(name: str, doc_id: str) -> Response:
    token = _service().access.writer(name)
    with _service().admission.to_write():
        read_values()
        with _naming_no_others(token):
            collection = open_collection(_service().cluster, name)
        remove_document(collection, doc_id)
    return json_response(Deleted(doc_id))


for each in COLLECTION_ENDPOINTS:
    rule, verbs = f"{_COLLECTION}/{each.route}", ["GET"] if each is DOCUMENTS else ["GET", "POST"]
    blueprint.add_url_rule(rule, rule, ask_collection, methods=verbs, defaults={"asked": each})
for each in VIEW_ENDPOINTS:
    rule, fixed = f"/v1/{each.route}", {"view": each.view, "costly": each.costly}
    blueprint.add_url_rule(rule, rule, ask_posted, methods=["POST"], defaults=fixed)


def _answer(name: str, asked: CollectionEndpoint, token: Token) -> Response:
    view, cache = asked.view, _service().cache
    # Options for posted documents are read only so that the runner can say why it refuses them.
    refused = runner.document_models(view) if asked in VIEW_ENDPOINTS else ()
    values = read_values(Export, *runner.collection_models(view), *refused)
    (export,) = take(values, Export)
    with _naming_no_others(token):
        collection = catalog.open_any(_service().cluster, name)
    question = runner.parse_question(view, values)
    if export.format == "csv" and runner.is_whole_list(view, values):
        return exchange.list_response(runner.list_collection(question, collection), export)
    state = catalog.with_known_state(collection).known_state
    tag = state and etag_of([sorted(values.items()), export], state)
    if tag and (cached := cache.get(tag)):
        return cached
    result, unchanged = runner.ask_collection(question, collection)
    response = exchange.view_response(result, export)
    if not unchanged:
        response.headers["Cache-Control"] = "no-store"
    elif tag:
        cache.put(tag, response)
    return response


def _is_write() -> bool:
    """A document sent without its list counts too, so that it is told where it goes."""
    return bool(exchange.body_names() & {"documents", "text"})


def _write(name: str) -> Response:
    _service().access.writer(name)
    (posted,) = parse(read_values(runner.Posted), runner.Posted)
    collection = ensure_collection(_service().cluster, name)
    return json_response(index_items(collection, read_records(posted.documents), in_workers=False))


@contextmanager
def _naming_no_others(token: Token) -> Iterator[None]:
    """The usual advice for a missing collection names others, which this token may not read."""
    try:
        yield
    except NotFound as error:
        if token.collections:
            raise NotFound(error.cause, "Index it first.", "collection") from None
        raise


def _service() -> Service:
    service: Service = current_app.extensions["sumlens"]
    return service
