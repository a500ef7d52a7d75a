"""Run the application under Gunicorn."""

import gc
import logging
import os
import shutil
import socket
import sys
import tempfile
from collections.abc import Callable, Sequence
from typing import NamedTuple

from flask import Flask
from gunicorn.app.base import BaseApplication

from sumlens.errors import Conflict
from sumlens.indexer.support.workers import worker_count
from sumlens.service.app import LOOPBACK_NAMES, create_app
from sumlens.service.middleware.access import Access
from sumlens.service.middleware.admission import REQUEST_SECONDS
from sumlens.service.middleware.observing import JsonLines
from sumlens.store.client.cluster import Cluster


class Settings(NamedTuple):
    host: str = "127.0.0.1"
    port: int = 8080  # 0 takes a free one
    workers: int | None = None
    origins: Sequence[str] = ()
    allowed_hosts: Sequence[str] = ()
    public: bool = False
    log_requests: bool = True


class _Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, app: Flask, settings: dict[str, object]) -> None:
        self._app, self._settings = app, settings
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._settings.items():
            self.cfg.set(name, value)

    def load(self) -> Flask:
        return self._app


def serve(
    opensearch_url: Callable[[], str],
    settings: Settings,
    when_ready: Callable[[str], None] | None = None,
) -> None:
    """Serve until a signal. After SIGTERM, requests under way are finished first."""
    literal = f"[{settings.host}]" if ":" in settings.host else settings.host
    with _listen(settings.host, settings.port, literal) as listener:
        address, port = listener.getsockname()[:2]
        exposed = not (address == "::1" or address.startswith("127."))
        access = Access(exposed, settings.public)
        hosts: Sequence[str] | None = (*LOOPBACK_NAMES, literal, *settings.allowed_hosts)
        if exposed and not settings.allowed_hosts:
            hosts = None
        # A new client: forked workers must not share the connections of an old one.
        cluster = Cluster(opensearch_url())
        url, readers = f"http://{literal}:{port}", access.who_can_read()

        def announce(_: object) -> None:
            print(f"Serving at {url} ({readers})", file=sys.stderr, flush=True)
            if when_ready:
                when_ready(url)

        with _MetricsFolder():
            app = create_app(cluster, hosts, settings.origins, access)
            _log_to_stdout(logging.INFO if settings.log_requests else logging.WARNING)
            gc.freeze()  # or each full collection would walk the libraries' objects, mid-request
            gunicorn: dict[str, object] = {
                "bind": f"fd://{listener.detach()}",
                "workers": settings.workers or worker_count(),
                "worker_class": "gthread",
                "threads": app.config["THREADS"],
                "graceful_timeout": REQUEST_SECONDS,
                "limit_request_line": 8190,
                "loglevel": "warning",
                "control_socket_disable": True,
                "when_ready": announce,
            }
            _Server(app, gunicorn).run()


def _listen(host: str, port: int, literal: str) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host.encode("idna").decode(), port), family=family)
    except (OSError, UnicodeError) as error:
        cause = str(error.args[-1]).partition(" (while")[0]  # os.strerror knows no lookup errors
        raise Conflict(
            f"Cannot listen on {literal}:{port} ({cause}).", "Choose another --port or --host."
        ) from None


class _MetricsFolder:
    """Where workers pool their metrics. A forked worker unwinds through this too, and leaves it."""

    def __enter__(self) -> None:
        self._owner = os.getpid()
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = tempfile.mkdtemp(prefix="sumlens-")

    def __exit__(self, *_: object) -> None:
        if os.getpid() == self._owner:
            shutil.rmtree(os.environ.pop("PROMETHEUS_MULTIPROC_DIR"), ignore_errors=True)


def _log_to_stdout(level: int) -> None:
    handler = logging.StreamHandler(sys.stdout)
    handler.setFormatter(JsonLines())
    logger = logging.getLogger("sumlens")
    logger.addHandler(handler)
    logger.setLevel(level)
