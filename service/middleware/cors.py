"""Let pages from the configured origins, and no others, read the API."""

import re
from collections.abc import Sequence

from flask import Flask, Response, request

from sumlens.errors import InvalidInput

_EXPOSED = "ETag, Retry-After, Sumlens-Hidden, X-Request-Id"
_ORIGIN = re.compile(r"https?://[^/\s*?#@]+")


def register(app: Flask, origins: Sequence[str]) -> None:
    allowed = {origin.removesuffix("/").lower() for origin in origins}
    for origin in allowed:
        if not _ORIGIN.fullmatch(origin):
            raise InvalidInput(
                f"{origin[:200]!r} is not an origin.",
                "Give a scheme, a host and any port: https://search.example.org.",
                "cors_origin",
            )

    @app.after_request
    def share(response: Response) -> Response:
        if allowed:
            response.vary.add("Origin")
        if request.origin in allowed:
            response.headers["Access-Control-Allow-Origin"] = request.origin or ""
            response.headers["Access-Control-Expose-Headers"] = _EXPOSED
            if request.method == "OPTIONS":
                response.headers["Access-Control-Allow-Methods"] = "GET, POST"
                response.headers["Access-Control-Allow-Headers"] = (
                    "Authorization, Cache-Control, Content-Type, If-None-Match"
                )
                response.headers["Access-Control-Max-Age"] = "3600"
        return response
