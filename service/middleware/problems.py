"""Every error as application/problem+json, with its cause and its fix."""

import logging

import msgspec
from flask import Flask, Response
from werkzeug.exceptions import HTTPException

from sumlens.errors import SumlensError
from sumlens.service.exchange import json_response

_FIXES = {
    404: "Check the address; GET /v1/collections lists the collections.",
    405: "Use a method from the Allow header.",
    413: "Send less, or index the documents with `sumlens index`.",
}


class Problem(msgspec.Struct, omit_defaults=True):
    title: str
    status: int
    detail: str
    fix: str
    parameter: str | None = None


def register(app: Flask) -> None:
    app.register_error_handler(SumlensError, _ours)
    app.register_error_handler(HTTPException, _http)
    app.register_error_handler(Exception, _unexpected)


def _respond(problem: Problem) -> Response:
    return json_response(problem, problem.status, "application/problem+json")


def _ours(error: SumlensError) -> Response:
    response = _respond(Problem(error.title, error.status, error.cause, error.fix, error.parameter))
    if error.status in (429, 503):
        response.headers["Retry-After"] = "2" if error.status == 429 else "5"
    if error.status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response


def _http(error: HTTPException) -> Response:
    status = error.code or 500
    fix = _FIXES.get(status, "Correct the request.")
    response = _respond(Problem(error.name, status, error.description or error.name, fix))
    response.headers.extend(pair for pair in error.get_headers() if pair[0] != "Content-Type")
    return response


def _unexpected(error: Exception) -> Response:
    logging.getLogger(__name__).error("A request failed", exc_info=error)
    fix = "Report it, with the entry in the service's log."
    return _respond(Problem("Failed", 500, "Sumlens met an error of its own.", fix))
