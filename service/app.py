"""The application factory."""

from collections.abc import Sequence

from flask import Flask

from sumlens.service import openapi, pages, routes
from sumlens.service.middleware import cors, observing, problems
from sumlens.service.middleware.access import Access
from sumlens.service.middleware.admission import Admission
from sumlens.service.middleware.caching import ResponseCache
from sumlens.store.client.cluster import Cluster
from sumlens.store.collections.recent import RecentCollections

MAX_BODY_BYTES = 32 * 1024 * 1024
LOOPBACK_NAMES = ("localhost", "127.0.0.1", "[::1]")


def create_app(
    cluster: Cluster,
    hosts: Sequence[str] | None = LOOPBACK_NAMES,
    origins: Sequence[str] = (),
    access: Access | None = None,
) -> Flask:
    """Requests must name one of `hosts`, so that no web page can rebind its own name to us."""
    app = Flask(__name__, static_folder=None)
    access, admission = access or Access(), Admission()
    app.config.update(
        MAX_CONTENT_LENGTH=MAX_BODY_BYTES,
        TRUSTED_HOSTS=hosts and list(hosts),
        THREADS=admission.threads,
    )
    observing.register(app, access.reader)
    problems.register(app)
    cors.register(app, origins)
    app.extensions["sumlens"] = routes.Service(
        cluster, access, admission, ResponseCache(), RecentCollections()
    )
    app.url_map.converters["text"], app.url_map.merge_slashes = routes.AnyText, False
    for module in (routes, openapi, pages):
        app.register_blueprint(module.blueprint)
    return app
