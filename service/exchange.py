"""Read a request's parameters, and write a JSON response."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

import msgspec
from flask import Response, request
from msgspec import Meta

from sumlens.errors import InvalidInput
from sumlens.model.parameters import Model, from_strings, parameters_of, parse
from sumlens.model.spreadsheet import to_csv
from sumlens.model.table import Table


class Export(msgspec.Struct):
    format: Annotated[Literal["json", "csv"], Meta(description="csv gives one table.")] = "json"
    table: Annotated[int, Meta(ge=1, description="Which table, as the command prints them.")] = 1


def take(values: dict[str, Any], model: Model) -> Any:
    """Move a model's parameters out of the values, into an instance."""
    taken = {name: values.pop(name) for name in parameters_of(model) if name in values}
    return parse(taken, model)[0]


def view_response(
    result: Any, tables: Callable[[Any], list[Table]] | None, export: Export
) -> Response:
    if export.format == "json" or tables is None:
        return json_response(result)
    listed = tables(result)
    if export.table > len(listed):
        raise InvalidInput(
            f"There is no table {export.table}.", f"Give 1 to {len(listed)}.", "table"
        )
    headers = {"Content-Disposition": 'attachment; filename="sumlens.csv"'}
    return Response(
        to_csv(listed[export.table - 1]), 200, headers, content_type="text/csv; charset=utf-8"
    )


def read_values(*models: Model) -> dict[str, Any]:
    """The parameters of the query string and, in a POST, of the JSON body."""
    values = from_strings(request.args.to_dict(flat=False), *models)
    body = _body() if request.method == "POST" else {}
    if both := sorted(values.keys() & body.keys()):
        raise InvalidInput(
            f"{both[0]} is in both the address and the body.", "Give it once.", both[0]
        )
    return values | body


def _body() -> dict[str, Any]:
    body = request.get_data(cache=False)
    request.stream.read(1)  # Werkzeug cuts a chunked body at the limit, and refuses only here
    try:
        return msgspec.json.decode(body or b"{}", type=dict[str, Any])
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InvalidInput(
            f"The body is not a JSON object ({error}).",
            r"Send the parameters as {...} in UTF-8, with no half of an emoji such as \ud83d.",
        ) from None


def json_response(value: object, status: int = 200, kind: str = "application/json") -> Response:
    headers = {"X-Content-Type-Options": "nosniff"}
    return Response(msgspec.json.encode(value), status, headers, content_type=kind)
