"""The OpenAPI 3.1 document, made from the models."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from importlib.metadata import version
from typing import Any

import msgspec
from flask import Blueprint, Response

from sumlens.indexer.report import Report
from sumlens.model.parameters import Model, Parameter, all_parameters
from sumlens.model.selection import Selection
from sumlens.reporting.findings import REPORT
from sumlens.runner import Posted, collection_models, posted_models
from sumlens.service.endpoints import COLLECTION_ENDPOINTS, VIEW_ENDPOINTS
from sumlens.service.exchange import Export, json_response
from sumlens.service.middleware.problems import Problem
from sumlens.service.routes import Collections, Deleted, Health
from sumlens.store.catalog import CollectionInfo
from sumlens.store.collections.collection import NAME_PATTERN
from sumlens.store.subsets.reading import ReadingOptions, WholeDocument

Json = dict[str, Any]

blueprint = Blueprint("openapi", __name__)
_COLLECTION = "/v1/collections/{name}"
_DOCUMENT = f"{_COLLECTION}/documents/{{doc_id}}"
_REFERENCE = "#/components/schemas/{name}"
_NAME = {
    "name": "name",
    "in": "path",
    "required": True,
    "schema": {"type": "string", "pattern": f"^{NAME_PATTERN}$"},
}
_DOC_ID = _NAME | {"name": "doc_id", "schema": {"type": "string"}}
_SEARCH = {"q": "storm"}
_POSTED = {
    "documents": [
        {"id": "1", "date": "2023-11-02", "text": "The flood wall held during the storm surge."},
        {"id": "2", "date": "2023-11-03", "text": "A storm surge tested the new flood wall."},
        {"id": "3", "date": "2024-02-10", "text": "The city council will extend the flood wall."},
        {"id": "4", "date": "2024-02-11", "text": "The city council fears another storm surge."},
    ],
    "other_documents": [
        {"id": "5", "text": "The city council cut the ferry service."},
        {"id": "6", "text": "The ferry service is back, says the city council."},
    ],
}
_PLAIN = [
    ("/v1/collections", "get", "All collections.", Collections),
    (_COLLECTION, "get", "One collection's size, dates and fields.", CollectionInfo),
    (_DOCUMENT, "delete", "Remove a document.", Deleted),
    ("/healthz", "get", "The service is up.", Health),
    ("/readyz", "get", "The service is up, and so is OpenSearch.", Health),
]


@blueprint.get("/openapi.json")
def openapi() -> Response:
    return json_response(document())


@cache
def document() -> Json:
    paths: Json = defaultdict(dict)
    for path, verb, summary, result in _PLAIN:
        paths[path][verb] = _operation(path, verb, summary, result)
    whole = "One document's text and details, with the matches of a search or phrase."
    paths[_DOCUMENT]["get"] = _operation(_DOCUMENT, "get", whole, WholeDocument, ReadingOptions)
    del paths[_DOCUMENT]["get"]["responses"]["304"]  # it is not cached
    for route, summary, view, _ in COLLECTION_ENDPOINTS:
        path = f"{_COLLECTION}/{route}"
        models: list[Model] = [*collection_models(view), Export]
        for verb in ("get", "post"):
            paths[path][verb] = _operation(
                path, verb, summary, view.result, *models, example=view.example
            )
    for verb in ("get", "post"):
        path, summary = f"{_COLLECTION}/report", "One HTML file to print or hand on."
        paths[path][verb] = _operation(path, verb, summary, str, *collection_models(REPORT))
        paths[path][verb]["responses"].pop("304", None)  # it is not cached
    _add_writing(paths[f"{_COLLECTION}/documents"]["post"])
    for route, summary, view, *_ in VIEW_ENDPOINTS:
        path, models = f"/v1/{route}", [*posted_models(view), Export]
        posted = {name: _POSTED[name] for name in all_parameters(tuple(models)) if name in _POSTED}
        example = {**posted, **view.example}
        paths[path]["post"] = _operation(
            path, "post", summary, view.result, *models, example=example
        )
    return {
        "openapi": "3.1.0",
        "servers": [{"url": "."}],  # beside this document, also under a proxy's path prefix
        "info": {
            "title": "Sumlens",
            "version": version("sumlens"),
            "description": "Phrases and sentences for any subset of a collection. "
            "Offsets into text count Unicode code points.",
        },
        "paths": paths,
        "components": {
            "schemas": _schemas()[1],
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
        "security": [{}, {"token": []}],
    }


@cache
def _schemas() -> tuple[dict[type, Json], Json]:
    """A reference to each type, and what they refer to. Made together, so that no names clash."""
    types: list[type] = [
        Problem,
        Export,
        Report,
        str,
        REPORT.options,
        *(result for *_, result in _PLAIN),
    ]
    types += [WholeDocument, ReadingOptions]
    for each in COLLECTION_ENDPOINTS:
        types += [each.view.result, *collection_models(each.view), *posted_models(each.view)]
    references, components = msgspec.json.schema_components(types, ref_template=_REFERENCE)
    return dict(zip(types, references, strict=True)), components


def _add_writing(read: Json) -> None:
    write = _operation("", "post", "", Report, Posted, example={"documents": []})
    read["description"] = "With `documents`, and a token that may write, it adds or replaces them."
    bodies = read["requestBody"], write["requestBody"]
    for reading, writing in (bodies, (read["responses"]["200"], write["responses"]["200"])):
        either = [part["content"]["application/json"]["schema"] for part in (reading, writing)]
        reading["content"]["application/json"]["schema"] = {"anyOf": either}


def _operation(
    path: str,
    verb: str,
    summary: str,
    result: type,
    *models: Model,
    example: Mapping[str, Any] | None = None,
) -> Json:
    """The `example` has the parameters that are required, and no others."""
    references, components = _schemas()
    schemas = [components[references[m]["$ref"].rpartition("/")[2]] for m in models]
    known, required = all_parameters(models), list(example or {})
    declared = {name: schema for each in schemas for name, schema in each["properties"].items()}
    properties = {name: declared[name] for name in known}
    content: Json = {
        "text/html" if result is str else "application/json": {"schema": references[result]}
    }
    if Export in models:
        content["text/csv"] = {"schema": {"type": "string"}}
    problem = {"application/problem+json": {"schema": references[Problem]}}
    words = path.replace("{name}", "one").replace("{doc_id}", "one").strip("/").split("/")
    other_tag = "posted documents" if models else "health"
    operation: Json = {
        "operationId": "_".join([verb, *words]),
        "summary": summary,
        "tags": ["collections" if "collections" in words else other_tag],
        "parameters": [_NAME] * ("{name}" in path) + [_DOC_ID] * ("{doc_id}" in path),
        "responses": {
            "200": {"description": "The answer.", "content": content},
            "default": {"description": "The cause and its fix.", "content": problem},
        },
    }
    if verb == "post":
        body = {
            "type": "object",
            "properties": properties,
            "required": required,
            "additionalProperties": False,
        }
        # Without an example, Swagger UI makes up a value for every parameter.
        shown = {**(example or {}), **(_SEARCH if Selection in models else {})}
        operation["requestBody"] = {
            "required": bool(required),
            "content": {"application/json": {"schema": body, "example": shown}},
        }
    elif models:
        operation["parameters"] += [
            _in_query(known[name], schema) | {"required": name in required}
            for name, schema in properties.items()
        ]
        operation["responses"]["304"] = {"description": "The ETag still holds."}
    return operation


def _in_query(known: Parameter, schema: Json) -> Json:
    parameter = {"name": known.name, "in": "query", "description": known.description}
    if known.kind == "object":
        return parameter | {"content": {"application/json": {"schema": schema}}}
    # A query string has no null, and its lists hold only text.
    forms = [form for form in schema.get("anyOf", [schema]) if form.get("type") != "null"]
    if known.kind == "list":
        (listed,) = (form for form in forms if form.get("type") == "array")
        forms = [listed | {"items": {"type": "string"}}]
    default = {} if schema.get("default") in (None, [], "") else {"default": schema["default"]}
    simple = {k: v for k, v in forms[0].items() if k not in ("default", "description")}
    return parameter | {"schema": (simple if len(forms) == 1 else {"anyOf": forms}) | default}
