"""Request ids, a JSON log line for each request, and Prometheus metrics.

Neither the query string nor any header is logged: they may hold searches and secrets.
"""

import logging
import os
import re
import time
from collections.abc import Callable
from datetime import UTC, datetime
from uuid import uuid4

import msgspec
from flask import Flask, Response, g, has_request_context, request

_GIVEN_ID = re.compile(r"[\w.-]{1,64}", re.ASCII)
_SECONDS = (0.01, 0.025, 0.05, 0.1, 0.15, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120)
_VERBS = ("GET", "HEAD", "POST", "DELETE", "OPTIONS")
_log = logging.getLogger("sumlens.service")


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC),
            "level": record.levelname.lower(),
            "message": record.getMessage(),
            "request_id": g.get("request_id") if has_request_context() else None,
            **getattr(record, "facts", {}),
        }
        if record.exc_info:
            line["exception"] = self.formatException(record.exc_info)
        return msgspec.json.encode(line).decode()


def register(app: Flask, may_read: Callable[[], object]) -> None:
    # Imported here: on import, the library looks for the folder that worker processes share.
    from prometheus_client import (
        CONTENT_TYPE_LATEST,
        CollectorRegistry,
        Histogram,
        generate_latest,
        multiprocess,
    )

    own = CollectorRegistry()
    labels = "route", "method", "status"
    seconds = Histogram(
        "sumlens_request_seconds", "Time to answer.", labels, registry=own, buckets=_SECONDS
    )

    @app.before_request
    def start() -> None:
        given = request.headers.get("X-Request-Id", "")
        g.request_id = given if _GIVEN_ID.fullmatch(given) else uuid4().hex
        g.started = time.perf_counter()

    @app.after_request
    def finish(response: Response) -> Response:
        taken = time.perf_counter() - g.started
        route = request.url_rule.rule if request.url_rule else "unknown"
        verb = request.method if request.method in _VERBS else "other"
        seconds.labels(route, verb, response.status_code).observe(taken)
        facts = {"method": verb, "path": request.path[:300], "status": response.status_code}
        _log.info("request", extra={"facts": facts | {"ms": round(1000 * taken)}})
        response.headers["X-Request-Id"] = g.request_id
        return response

    @app.get("/metrics")
    def metrics() -> Response:
        may_read()
        registry = own
        if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
            registry = CollectorRegistry()
            multiprocess.MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
        return Response(generate_latest(registry), content_type=CONTENT_TYPE_LATEST)
