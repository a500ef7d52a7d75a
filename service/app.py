"""The application factory."""

from collections.abc import Sequence

from flask import Flask

from sumlens.service import cors, openapi, pages, problems, routes
from sumlens.store.cluster import Cluster

MAX_BODY_BYTES = 32 * 1024 * 1024
LOOPBACK_NAMES = ("localhost", "127.0.0.1", "[::1]")


def create_app(
    cluster: Cluster, hosts: Sequence[str] | None = LOOPBACK_NAMES, origins: Sequence[str] = ()
) -> Flask:
    """Requests must name one of `hosts`, so that no web page can rebind its own name to us."""
    app = Flask(__name__, static_folder=None)
    app.config.update(MAX_CONTENT_LENGTH=MAX_BODY_BYTES, TRUSTED_HOSTS=hosts and list(hosts))
    problems.register(app)
    cors.register(app, origins)
    routes.register(app, cluster)
    openapi.register(app)
    pages.register(app)
    return app
