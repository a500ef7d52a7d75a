"""An OpenSearch that is busy, partial or not OpenSearch, played by a proxy before the real one."""

import json
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

import sumlens
from sumlens.errors import Unavailable
from sumlens.store import writing
from sumlens.store.cluster import Cluster
from sumlens.store.collection import ensure_collection

BUSY = {"type": "rejected_execution_exception", "reason": "queue is full"}


@pytest.fixture
def faults(cluster, monkeypatch):
    """By the end of a path, what to answer instead: functions of the body and the real call."""
    planned = {}

    class Proxy(BaseHTTPRequestHandler):
        def answer(self):
            sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            path = self.path.partition("?")[0]

            def real(body):
                return cluster.request(self.command, self.path, body or None)

            queue = planned.get(path.rpartition("/")[2])
            status, body = queue.pop(0)(sent, real) if queue else (200, real(sent))
            text = isinstance(body, str)
            content = (body if text else json.dumps(body)).encode()
            self.send_response(status)
            self.send_header("Content-Type", "text/plain" if text else "application/json")
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content)

        do_GET = do_POST = answer

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as server:
        Thread(target=server.serve_forever, args=(0.01,)).start()
        with closing(Cluster(f"http://127.0.0.1:{server.server_port}")) as proxied:
            monkeypatch.setattr("sumlens.connection.connect", lambda: proxied)
            monkeypatch.setattr(writing, "RETRY_PAUSES", (0, 0, 0))
            yield planned
        server.shutdown()


@pytest.fixture
def existing(cluster, name):
    ensure_collection(cluster, name)
    return name


def busy(body, real):
    return 429, {"error": BUSY}


def busy_for_the_first_document(body, real):
    items = real(b"".join(body.splitlines(keepends=True)[2:]))["items"]
    return 200, {"items": [{"index": {"status": 429, "error": BUSY}}, *items]}


def partly(change):
    """Changes the answer to a search, or to the last of several."""

    def answer(body, real):
        found = real(body)
        found.get("responses", [found])[-1] |= change
        return 200, found

    return answer


def test_rejected_writes_are_tried_again(faults, existing):
    faults |= {"_mget": [busy], "_bulk": [busy, busy_for_the_first_document]}
    report = sumlens.index(existing, documents=["Red apples.", "More red apples.", "Pears."])
    assert (report.indexed, report.failed, faults) == (3, [], {"_mget": [], "_bulk": []})
    assert sumlens.summarize(collection=existing).subset.documents == 3


def test_retries_end_with_the_cause(faults, existing):
    faults["_bulk"] = [busy] * 4
    with pytest.raises(Unavailable, match="answered 429: queue is full"):
        sumlens.index(existing, documents=["Red apples."])


@pytest.mark.parametrize(
    "partial", [{"timed_out": True}, {"_shards": {"total": 3, "successful": 2, "failed": 1}}]
)
@pytest.mark.parametrize("route", ["_search", "_msearch"])
def test_a_partial_answer_is_an_error(faults, existing, route, partial):
    faults[route] = [partly(partial)]
    with pytest.raises(Unavailable, match="only a part"):
        sumlens.summarize(collection=existing)


def test_one_refused_search_of_several_is_an_error(faults, existing):
    faults["_msearch"] = [partly({"status": 429, "error": BUSY})]
    with pytest.raises(Unavailable, match="answered 429: queue is full"):
        sumlens.summarize(collection=existing)


@pytest.mark.parametrize(
    ("status", "body", "message"),
    [
        (401, "Unauthorized", "Check the user name"),
        (500, {"error": {"code": 7}}, "answered 500"),
        (200, "It works!", "does not answer as OpenSearch does"),
        (200, {"hello": "world"}, "does not answer as OpenSearch does"),
        (200, {}, "does not answer as OpenSearch does"),
    ],
)
def test_a_foreign_answer_is_explained(faults, status, body, message):
    faults["_mapping"] = [lambda *_: (status, body)]
    with pytest.raises(Unavailable, match=message):
        sumlens.summarize(collection="any")
