"""Read a request's parameters, and write a response in JSON, CSV or HTML."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Annotated, Any, Literal

import msgspec
from flask import Response, request
from msgspec import Meta

from sumlens.errors import InvalidInput
from sumlens.iterating import spooled
from sumlens.model.parameters import Model, from_strings
from sumlens.model.spreadsheet import csv_pieces, file_name, to_csv
from sumlens.model.table import Table
from sumlens.model.view import Answer
from sumlens.reporting.page import POLICY

_LARGE_BODY = 1 << 20
_NAMES = msgspec.json.Decoder(dict[str, msgspec.Raw])
_VALUES = msgspec.json.Decoder(dict[str, Any])


class Export(msgspec.Struct):
    format: Annotated[Literal["json", "csv"], Meta(description="csv gives one table.")] = "json"
    table: Annotated[int, Meta(ge=1, description="Which table, as the command prints them.")] = 1


def view_response(result: Answer, export: Export) -> Response:
    if export.format == "json":
        return json_response(result)
    table = result.table(export.table)
    response = _csv_response(to_csv(table), table)
    if hidden := result.view().hidden(result):
        response.headers["Sumlens-Hidden"] = f"count={len(hidden)}, table={len(result.tables())}"
    return response


def list_response(parts: Iterator[Answer], export: Export) -> Response:
    """A whole list as CSV, by way of a temporary file.

    So a failure has its status rather than cut the list short, and a slow client holds no turn.
    """
    tables = (part.table(export.table) for part in parts)
    first = next(tables)
    response = _csv_response(spooled(csv_pieces(chain([first], tables))), first)
    response.headers["Cache-Control"] = "no-store"
    return response


def _csv_response(body: Iterable[bytes] | bytes, table: Table) -> Response:
    collection, route = (request.view_args or {}).get("name", ""), request.path.rpartition("/")[2]
    disposition = f'attachment; filename="{file_name(collection, route, table.title)}"'
    headers = {"Content-Disposition": disposition}
    return Response(body, 200, headers, content_type="text/csv; charset=utf-8")


def report_response(page: str, collection: str) -> Response:
    headers = {
        "Content-Disposition": f'attachment; filename="sumlens-{collection}-report.html"',
        "Content-Security-Policy": f"{POLICY}; frame-ancestors 'none'",
        "X-Content-Type-Options": "nosniff",
        "Cache-Control": "no-store",
    }
    return Response(page, 200, headers, content_type="text/html; charset=utf-8")


def names_format() -> bool:
    """Such a request may be for a whole list."""
    return body_is_large() or "format" in {*request.args, *body_names()}


def read_values(*models: Model) -> dict[str, Any]:
    """The parameters of the query string and, in a POST, of the JSON body."""
    values = from_strings(request.args.to_dict(flat=False), *models)
    body = _body()
    if both := sorted(values.keys() & body.keys()):
        raise InvalidInput(
            f"{both[0]} is in both the address and the body.", "Give it once.", both[0]
        )
    return values | body


def body_is_large() -> bool:
    """Such a body is left unread until its turn."""
    return "Transfer-Encoding" in request.headers or (request.content_length or 0) > _LARGE_BODY


def body_names() -> set[str]:
    """The names of the body's parameters. Their values, which may fill memory, stay undecoded."""
    return set(_body(names_only=True))


def _body(names_only: bool = False) -> dict[str, Any]:
    if request.method != "POST":
        return {}
    body = request.get_data(cache=names_only)
    request.stream.read(1)  # Werkzeug cuts a chunked body at the limit, and refuses only here
    try:
        return (_NAMES if names_only else _VALUES).decode(body or b"{}")
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InvalidInput(
            f"The body is not a JSON object ({error}).",
            r"Send the parameters as {...} in UTF-8, with no half of an emoji such as \ud83d.",
        ) from None


def json_response(value: object, status: int = 200, kind: str = "application/json") -> Response:
    headers = {"X-Content-Type-Options": "nosniff"}
    return Response(msgspec.json.encode(value), status, headers, content_type=kind)
