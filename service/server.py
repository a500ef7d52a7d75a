"""Run the application under Gunicorn."""

import gc
import os
import socket
from collections.abc import Callable, Sequence

from flask import Flask
from gunicorn.app.base import BaseApplication

from sumlens.errors import Conflict
from sumlens.service.app import LOOPBACK_NAMES, create_app
from sumlens.store.cluster import Cluster

_THREADS = 2  # one computes while the other waits for OpenSearch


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
    opensearch_url: str,
    host: str,
    port: int,
    workers: int | None,
    announce: Callable[[str], None],
    origins: Sequence[str] = (),
) -> None:
    """Serve until a signal ends the process. Port 0 takes a free one."""
    literal = f"[{host}]" if ":" in host else host
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        cause = str(error.strerror).partition(" (while")[0]  # os.strerror knows no lookup errors
        raise Conflict(
            f"Cannot listen on {literal}:{port} ({cause}).",
            "Choose another --port or --host.",
        ) from None
    address, port = listener.getsockname()[:2]
    loopback = address == "::1" or address.startswith("127.")
    # A new client: forked workers must not share the connections of an old one.
    app = create_app(
        Cluster(opensearch_url), (*LOOPBACK_NAMES, literal) if loopback else None, origins
    )
    gc.freeze()  # or each full collection would walk the libraries' objects, mid-request
    settings: dict[str, object] = {
        "bind": f"fd://{listener.detach()}",
        "workers": workers or os.cpu_count() or 1,
        "worker_class": "gthread",
        "threads": _THREADS,
        "limit_request_line": 8190,
        "loglevel": "warning",
        "control_socket_disable": True,
        "when_ready": lambda _: announce(f"http://{literal}:{port}"),
    }
    _Server(app, settings).run()
