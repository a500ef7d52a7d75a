"""The routes: each checks access, parses, calls and formats."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import msgspec
from flask import Blueprint, Response, current_app
from werkzeug.routing import PathConverter

from sumlens import runner
from sumlens.errors import NotFound
from sumlens.indexer.pipeline import index_items
from sumlens.indexer.storage.removing import remove_document
from sumlens.indexer.tables.records import read_records
from sumlens.model.parameters import parse, take
from sumlens.model.view import Answer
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
from sumlens.store.collections.collection import Collection, ensure_collection, open_collection
from sumlens.store.collections.recent import RecentCollections
from sumlens.store.subsets.reading import ReadingOptions, read_document

blueprint = Blueprint("api", __name__)
_COLLECTION = "/v1/collections/<name>"


class Service(NamedTuple):
    """What the requests to one application share."""

    cluster: Cluster
    access: Access
    admission: Admission
    cache: ResponseCache
    recent: RecentCollections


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
    view = asked.view
    # Options for posted documents are read only so that the runner can say why it refuses them.
    refused = runner.document_models(view) if asked in VIEW_ENDPOINTS else ()
    values = read_values(Export, *runner.collection_models(view), *refused)
    (export,) = take(values, Export)
    is_export = export.format == "csv" and runner.is_whole_list(view, values)
    with _naming_no_others(token):
        # A listing is quick, so little is lost if it must be made again.
        quick = asked not in VIEW_ENDPOINTS and not is_export
        if quick and (response := _answer_as_last_seen(name, view, values, export)):
            return response
        collection = catalog.open_any(_service().cluster, name)
    question = runner.parse_question(view, values)
    if is_export:
        return exchange.list_response(runner.list_collection(question, collection), export)
    catalog.with_known_state(collection)
    if not isinstance(collection, Collection):  # nothing tells that an attached index is unchanged
        return exchange.view_response(runner.ask_collection(question, collection)[0], export)
    if cached := _service().cache.get(_tag(collection, values, export)):
        return cached
    _service().recent.inform(collection)
    return _respond(*runner.ask_collection(question, collection), collection, values, export)


def _answer_as_last_seen(
    name: str, view: runner.AnyView, values: dict[str, Any], export: Export
) -> Response | None:
    """None where the collection has changed, or where a cached answer may be quicker."""
    seen = _service().recent.likely(name)
    if not seen or _service().cache.may_have(_tag(seen, values, export)):
        return None
    result = runner.ask_as_last_seen(runner.parse_question(view, values), seen)
    return None if result is None else _respond(result, True, seen, values, export)


def _respond(
    result: Answer, unchanged: bool, collection: Collection, values: dict[str, Any], export: Export
) -> Response:
    _service().recent.note(collection, unchanged)
    response = exchange.view_response(result, export)
    if unchanged:
        _service().cache.put(_tag(collection, values, export), response)
    else:
        response.headers["Cache-Control"] = "no-store"
    return response


def _tag(collection: Collection, values: dict[str, Any], export: Export) -> str:
    return etag_of([sorted(values.items()), export], str(collection.known_state))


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
