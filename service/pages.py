"""The explorer, the web component and their files."""

from pathlib import Path

from flask import Flask, Response, send_from_directory

_STATIC = Path(__file__).with_name("static")
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'"
)
# The system's own table may call a module text/plain, which browsers refuse to run.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def register(app: Flask) -> None:
    app.add_url_rule("/", "explorer", lambda: _send("index.html"))
    app.add_url_rule("/static/<path:name>", "explorer_file", _send)


def _send(name: str) -> Response:
    response = send_from_directory(_STATIC, name, mimetype=_TYPES.get(Path(name).suffix))
    response.headers["Content-Security-Policy"] = _POLICY
    response.headers["X-Content-Type-Options"] = "nosniff"
    # The address holds the search, which the sites that documents link to need not learn.
    response.headers["Referrer-Policy"] = "no-referrer"
    return response
