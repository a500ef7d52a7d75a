"""The explorer, the web component, the API's page and their files."""

from importlib.resources import files
from pathlib import Path

from flask import Blueprint, Response, send_from_directory

blueprint = Blueprint("pages", __name__)
_STATIC = Path(__file__).with_name("static")
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'"
)
# Swagger UI sets styles inline and draws its icons from data addresses.
_DOCS_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "frame-ancestors 'none'"
)
# The system's own table may call a module text/plain, which browsers refuse to run.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


@blueprint.get("/docs")
def docs() -> Response:
    return page("docs.html", _DOCS_POLICY)


@blueprint.get('/docs/<any("swagger-ui.css", "swagger-ui-bundle.js"):name>')
def docs_file(name: str) -> Response:
    return send_from_directory(str(files("flask_swagger_ui") / "dist"), name)


@blueprint.get("/")
@blueprint.get("/static/<path:name>")
def page(name: str = "index.html", policy: str = _POLICY) -> Response:
    response = send_from_directory(_STATIC, name, mimetype=_TYPES.get(Path(name).suffix))
    response.headers["Content-Security-Policy"] = policy
    response.headers["X-Content-Type-Options"] = "nosniff"
    # The address holds the search, which the sites that documents link to need not learn.
    response.headers["Referrer-Policy"] = "no-referrer"
    return response
