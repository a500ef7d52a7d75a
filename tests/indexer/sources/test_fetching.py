import gzip
import io
import ssl
import subprocess
import sys
import threading
import time
import zipfile
from contextlib import ExitStack, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise

import pytest
import trustme

from sumlens.indexer.items import Failure, Raw, Read, Skipped
from sumlens.indexer.sources.fetching import client, request, target
from sumlens.indexer.sources.walking import read_sources

HTML = {"Content-Type": "text/html; charset=latin1"}
PAGE = 200, HTML, b"<p>Hello</p>"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append((self.path, self.headers, time.monotonic()))
        answer = self.server.routes.get(self.path, (404, {}, b""))
        answer = answer.pop(0) if isinstance(answer, list) else answer
        with suppress(OSError):
            if callable(answer):
                answer(self.wfile)
                return
            self.send_response(answer[0])
            for name, value in answer[1].items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(answer[2])

    def log_message(self, *details):
        pass


@pytest.fixture
def serve(monkeypatch):
    monkeypatch.setattr(client, "PAUSE", 0.01)
    with ExitStack() as stack:

        def start(routes, address="127.0.0.1", tls=None):
            try:
                server = stack.enter_context(ThreadingHTTPServer((address, 0), Handler))
            except OSError:
                pytest.skip("needs a second loopback address")
            if tls:
                server.socket = tls.wrap_socket(server.socket, server_side=True)
            server.routes, server.asked = routes, []
            server.url = f"http{'s' if tls else ''}://{address}:{server.server_port}"
            threading.Thread(target=server.serve_forever, args=(0.01,)).start()
            stack.callback(server.shutdown)
            return server

        yield start


def read(*sources):
    return list(read_sources([str(source) for source in sources]))


def paths(server):
    return [path for path, _, _ in server.asked]


def fetched(url):
    return Raw("html", b"<p>Hello</p>", "latin1", {"id": url, "url": url}, url, "")


def moved(location):
    return 302, {"Location": location}, b""


def drip(start):
    def answer(out):
        out.write(start)
        for _ in range(100):
            out.write(b"x")
            time.sleep(0.05)

    return answer


def test_the_url_asked_for_is_kept_and_credentials_stay_with_their_origin(serve):
    other = serve({"/c": PAGE})
    server = serve({"/a": moved("b"), "/b": moved(other.url + "/c")})
    assert read(server.url.replace("//", "//ana:p%40ss@") + "/a") == [fetched(server.url + "/a")]
    sent = [headers for _, headers, _ in server.asked + other.asked]
    assert [each["Authorization"] for each in sent] == [*["Basic YW5hOnBAc3M="] * 2, None]
    assert sent[0]["User-Agent"].startswith("Sumlens/")


def test_hosts_are_fetched_at_once_and_results_keep_their_order(serve):
    def after_the_other(out):
        if asked.wait(5):
            out.write(b"HTTP/1.0 200 OK\r\n\r\nfirst")

    def at_once(out):
        out.write(b"HTTP/1.0 200 OK\r\n\r\nsecond")
        asked.set()

    asked = threading.Event()
    slow, quick = serve({"/": after_the_other}), serve({"/": at_once}, "127.0.0.2")
    assert [item.content for item in read(slow.url, quick.url)] == [b"first", b"second"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_list_obeys_robots_and_pauses(serve, tmp_path, encoding):
    robots = b"User-agent: sumlens\nDisallow: /no\nCrawl-delay: 0.1"
    server = serve({"/robots.txt": (200, {}, robots), "/a": PAGE, "/b": moved("/no")})
    lines = ["# mine", "", *(f"{server.url}/{path} " for path in ("a", "no", "b", "a"))]
    (path := tmp_path / "list.txt").write_text("\r\n".join(lines), encoding)
    forbidden = Skipped("forbidden by robots.txt", source=server.url + "/no")
    assert read(path) == [fetched(server.url + "/a"), forbidden, forbidden]
    assert paths(server) == ["/robots.txt", "/a", "/b"]
    assert min(after[2] - before[2] for before, after in pairwise(server.asked)) >= 0.1


def test_a_piped_list(serve, monkeypatch):
    server = serve({f"/{at}": PAGE for at in range(140)})
    urls = [f"{server.url}/{at}" for at in range(140)]
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("\n".join(urls).encode())))
    assert read("-") == list(map(fetched, urls))


def test_only_a_named_list_is_fetched(serve, tmp_path):
    server = serve({})
    line = f"{server.url}/secret\n"
    server.routes["/list.txt"] = 200, {"Content-Type": "text/plain"}, line.encode()
    (folder := tmp_path / "folder").mkdir()
    (folder / "list.urls").write_text(line)
    (prose := tmp_path / "prose.txt").write_text(line + "and some words")
    with zipfile.ZipFile(archive := tmp_path / "a.zip", "w") as members:
        members.writestr("list.txt", line)
    items = read(folder, prose, archive, server.url + "/list.txt")
    assert [type(item) for item in items] == [Read, Read, Read, Raw]
    assert paths(server) == ["/list.txt"]


def test_a_stray_line_in_a_list_is_named(serve, tmp_path):
    (path := tmp_path / "a.urls").write_text(f"{serve({}).url}\nwords")
    reason = "It is not an http or https URL. Mend or remove the line."
    assert read(path) == [Failure(str(path), "line 2", reason)]


def test_files_are_read_as_files(serve):
    rows = b'{"text": "One"}\n{"text": "Two"}'
    server = serve(
        {
            "/a.jsonl.gz?x=1": (200, {}, gzip.compress(rows)),
            "/b": (200, {"Content-Type": "text/csv"}, b"id,text\n1,Three"),
            "/c": (200, {"Content-Type": "image/png"}, b"x"),
        }
    )
    *documents, image = read(*(server.url + path for path in server.routes))
    assert [item.document.text for item in documents] == ["One", "Two", "Three"]
    assert image == Skipped("not text", source=server.url + "/c")


def test_retry_after(serve):
    server = serve({"/": [(429, {"Retry-After": "1"}, b""), PAGE]})
    assert read(server.url) == [fetched(server.url)]
    assert server.asked[1][2] - server.asked[0][2] >= 1


GZIP = HTML | {"Content-Encoding": "gzip"}
BOMB = gzip.compress(b" " * 1_000_000) * 200
CHUNKED = b"%x\r\n%b\r\n0\r\n\r\n" % (len(BOMB), BOMB)
FAILURES = {
    "It unpacks to over 200 times": (
        200,
        {"Content-Encoding": "gzip", "Transfer-Encoding": "chunked"},
        CHUNKED,
    ),
    "The server answers 404 Not Found.": (404, {}, b""),
    "The server answers 503 Service Unavailable.": (503, {}, b""),
    "The server asks for a wait of 3,600 s.": (429, {"Retry-After": "3600"}, b""),
    "It redirects over 10 times.": moved("/"),
    "It does not lead to an http or https address.": moved("file:///nothing"),
    "The answer breaks off before its end.": (200, {"Content-Length": "9"}, b"x"),
    "Its compression is damaged.": (200, GZIP, b"plain"),
    "It is over 50 MB.": (200, GZIP, BOMB),
    "It takes over 1 s to fetch.": drip(b"HTTP/1.0 200 OK\r\n\r\n"),
    "It takes over 1 s": drip(b"HTTP/1.0 200 OK\r\nSlow: "),
    "It cannot be fetched (RemoteDisconnected": lambda out: None,
}


@pytest.mark.parametrize("reason", FAILURES)
def test_failures_give_the_cause(serve, monkeypatch, reason):
    if "takes" in reason:
        monkeypatch.setattr(client, "MAX_SECONDS", 1)
    server = serve({"/": FAILURES[reason]})
    (failure,) = read(server.url.replace("//", "//ana:secret@"))
    assert str(failure).startswith(f"{server.url}: {reason}")


@pytest.mark.parametrize("path", ["/a", "/robots.txt"])
def test_no_redirect_from_public_to_private(serve, monkeypatch, tmp_path, path):
    for module in (client, target):  # the first loopback address stands in for a public one
        monkeypatch.setattr(module, "is_public", "127.0.0.1".__eq__)
    private = serve({"/": PAGE}, "127.0.0.2")
    (listed := tmp_path / "list").write_text(serve({path: moved(private.url)}).url + "/a")
    (failure,) = read(listed)
    assert "It redirects from a public host to a private one, 127.0.0.2." in failure.reason
    assert private.asked == []


def test_private_addresses_in_disguise():
    private = ["10.0.0.1", "::1", "::ffff:127.0.0.1", "64:ff9b::7f00:1", "2002:7f00:1::", "fe80::1"]
    assert list(filter(target.is_public, private)) == []


@pytest.mark.parametrize(
    ("trusted", "name", "good"),
    [(True, "127.0.0.1", True), (False, "127.0.0.1", False), (True, "other.test", False)],
)
def test_tls_is_verified(serve, monkeypatch, tmp_path, trusted, name, good):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert(name).configure_cert(context)
    if trusted:
        authority.cert_pem.write_to_path(tmp_path / "ca.pem")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    monkeypatch.setattr(request, "_tls", request._tls.__wrapped__)
    server = serve({"/": PAGE}, tls=context)
    (item,) = read(server.url)
    assert item == fetched(server.url) if good else "certificate is not trusted" in item.reason


def test_the_service_does_not_import_fetching():
    script = "import sys, sumlens.service.app; print('sumlens.indexer.sources.urls' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script]) == b"False\n"
