"""Read a request's parameters, and write a JSON response."""

from typing import Any

import msgspec
from flask import Response, request

from sumlens.errors import InvalidInput
from sumlens.parameters import Model, from_strings, parse


def read_parameters(*models: Model) -> list[Any]:
    """One instance of each model."""
    return parse(read_values(*models), *models)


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
    try:
        return msgspec.json.decode(request.get_data(cache=False) or b"{}", type=dict[str, Any])
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InvalidInput(
            f"The body is not a JSON object ({error}).", "Send the parameters as {...} in UTF-8."
        ) from None


def json_response(value: object, status: int = 200, kind: str = "application/json") -> Response:
    headers = {"X-Content-Type-Options": "nosniff"}
    return Response(msgspec.json.encode(value), status, headers, content_type=kind)
