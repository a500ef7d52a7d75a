"""A server on loopback that stands before the real OpenSearch."""

import json
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from sumlens.store.client.cluster import Refused


def relay(cluster, method, path, body):
    try:
        return 200, cluster.request(method, path, body or None)
    except Refused as refusal:
        return error(refusal.http_status, refusal.kind, refusal.reason)


def error(status, kind, reason):
    return status, {"error": {"type": kind, "reason": reason}, "status": status}


@contextmanager
def serving(respond, headers=()):
    """Its URL. `respond` turns a request and its body into a status and a text or JSON."""

    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            status, body = respond(self, sent)
            text = isinstance(body, str)
            content = (body if text else json.dumps(body)).encode()
            self.send_response(status)
            self.send_header("Content-Type", "text/plain" if text else "application/json")
            self.send_header("Content-Length", str(len(content)))
            for header in headers:
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(content)

        do_GET = do_POST = do_PUT = do_DELETE = answer

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
