"""The OpenAPI 3.1 document, made from the models, and the page that shows it."""

from functools import cache
from importlib.metadata import version
from importlib.resources import files
from typing import Any

import msgspec
from flask import Flask, Response, send_from_directory

from sumlens.indexer.report import Report
from sumlens.model.parameters import Model, parameters_of
from sumlens.runner import Posted
from sumlens.service.endpoints import OF_COLLECTIONS, OF_POSTED, OfCollection, OfPosted
from sumlens.service.exchange import Export, json_response
from sumlens.service.middleware.problems import Problem
from sumlens.service.routes import Collections, Deleted, Health
from sumlens.store.catalog import CollectionInfo
from sumlens.store.collections.collection import NAME_PATTERN

Json = dict[str, Any]

_NAME = {
    "name": "name",
    "in": "path",
    "required": True,
    "schema": {"type": "string", "pattern": f"^{NAME_PATTERN}$"},
}
_PLAIN = {
    "/v1/collections": ("All collections.", Collections),
    "/v1/collections/{name}": ("One collection's size, dates and fields.", CollectionInfo),
    "/healthz": ("The service is up.", Health),
    "/readyz": ("The service is up, and so is OpenSearch.", Health),
}
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Sumlens API</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="docs/swagger-ui.css">
<div id="api"></div>
<script src="docs/swagger-ui-bundle.js"></script>
<script src="docs/start.js"></script>
</html>
"""
_START = 'SwaggerUIBundle({url: "openapi.json", dom_id: "#api", validatorUrl: null});\n'
# Swagger UI sets styles inline and draws its icons from data addresses.
_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "frame-ancestors 'none'"
)


def register(app: Flask) -> None:
    @app.get("/openapi.json")
    def openapi() -> Response:
        return json_response(document())

    @app.get("/docs")
    def docs() -> Response:
        return Response(_PAGE, headers={"Content-Security-Policy": _POLICY})

    @app.get("/docs/start.js")
    def docs_start() -> Response:
        return Response(_START, content_type="text/javascript")

    @app.get('/docs/<any("swagger-ui.css", "swagger-ui-bundle.js"):name>')
    def docs_file(name: str) -> Response:
        return send_from_directory(str(files("flask_swagger_ui") / "dist"), name)


@cache
def document() -> Json:
    described = _Describer()
    paths: Json = {}
    for path, (summary, result) in _PLAIN.items():
        paths[path] = {"get": described.operation(path, "get", summary, result, (), False)}
    for each in OF_COLLECTIONS:
        path = f"/v1/collections/{{name}}/{each.route}"
        paths[path] = {
            verb: described.operation(
                path, verb, each.help, each.result, each.models, bool(each.tables)
            )
            for verb in ("get", "post")
        }
    described.add_writes(paths)
    for posted in OF_POSTED:
        path = f"/v1/{posted.route}"
        post = described.operation(path, "post", posted.help, posted.result, posted.models, True)
        paths[path] = {"post": post}
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "Sumlens",
            "version": version("sumlens"),
            "description": "Phrases and sentences for any subset of a collection. "
            "Offsets into text count Unicode code points.",
        },
        "paths": paths,
        "components": {
            "schemas": described.components,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
        "security": [{}, {"token": []}],
    }


class _Describer:
    def __init__(self) -> None:
        types: list[Any] = [
            Problem,
            Export,
            Posted,
            Report,
            Deleted,
            *(result for _, result in _PLAIN.values()),
        ]
        endpoints: list[OfCollection | OfPosted] = [*OF_COLLECTIONS, *OF_POSTED]
        for each in endpoints:
            types += [each.result, *each.models]
        types = list(dict.fromkeys(types))
        references, self.components = msgspec.json.schema_components(
            types, ref_template="#/components/schemas/{name}"
        )
        self._references = dict(zip(types, references, strict=True))

    def add_writes(self, paths: Json) -> None:
        path = "/v1/collections/{name}/documents"
        read = paths[path]["post"]
        write = self.operation(path, "post", "", Report, (Posted,), False)
        read["description"] = (
            "With `documents`, and a token that may write, it adds or replaces them."
        )
        bodies = read["requestBody"], write["requestBody"]
        for reading, writing in (bodies, (read["responses"]["200"], write["responses"]["200"])):
            either = [part["content"]["application/json"]["schema"] for part in (reading, writing)]
            reading["content"]["application/json"]["schema"] = {"anyOf": either}
        path += "/{doc_id}"
        delete = self.operation(path, "delete", "Remove a document.", Deleted, (), False)
        delete["parameters"].append(_NAME | {"name": "doc_id", "schema": {"type": "string"}})
        paths[path] = {"delete": delete}

    def operation(
        self, path: str, verb: str, summary: str, result: type, models: tuple[Model, ...], csv: bool
    ) -> Json:
        models = (*models, *[Export] * csv)
        schemas = [self.components[self._references[m]["$ref"].rpartition("/")[2]] for m in models]
        properties = {
            name: schema for each in schemas for name, schema in each["properties"].items()
        }
        content: Json = {"application/json": {"schema": self._references[result]}}
        if csv:
            content["text/csv"] = {"schema": {"type": "string"}}
        problem = {"application/problem+json": {"schema": self._references[Problem]}}
        words = path.replace("{name}", "one").replace("{doc_id}", "one").strip("/").split("/")
        other_tag = "posted documents" if models else "health"
        operation: Json = {
            "operationId": "_".join([verb, *words]),
            "summary": summary,
            "tags": ["collections" if "collections" in words else other_tag],
            "parameters": [_NAME] * ("{name}" in path),
            "responses": {
                "200": {"description": "The answer.", "content": content},
                "default": {"description": "The cause and its fix.", "content": problem},
            },
        }
        if verb == "post":
            required = [name for each in schemas for name in each.get("required", [])]
            body = {
                "type": "object",
                "properties": properties,
                "required": required,
                "additionalProperties": False,
            }
            operation["requestBody"] = {
                "required": bool(required),
                "content": {"application/json": {"schema": body}},
            }
        elif models:
            kinds = {
                name: each.kind for model in models for name, each in parameters_of(model).items()
            }
            operation["parameters"] += [
                _in_query(n, kinds[n], schema) for n, schema in properties.items()
            ]
            operation["responses"]["304"] = {"description": "The ETag still holds."}
        return operation


def _in_query(name: str, kind: str, schema: Json) -> Json:
    parameter = {"name": name, "in": "query", "description": schema.get("description", "")}
    if kind == "object":
        return parameter | {"content": {"application/json": {"schema": schema}}}
    # A query string has no null, and its lists hold only text.
    forms = [form for form in schema.get("anyOf", [schema]) if form.get("type") != "null"]
    if kind == "list":
        (listed,) = (form for form in forms if form.get("type") == "array")
        forms = [listed | {"items": {"type": "string"}}]
    default = {} if schema.get("default") in (None, [], "") else {"default": schema["default"]}
    simple = {k: v for k, v in forms[0].items() if k not in ("default", "description")}
    return parameter | {"schema": (simple if len(forms) == 1 else {"anyOf": forms}) | default}
