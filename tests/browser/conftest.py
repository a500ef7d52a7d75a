import shutil
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect, sync_playwright
from werkzeug.exceptions import NotFound
from werkzeug.middleware.http_proxy import ProxyMiddleware
from werkzeug.serving import make_server

import sumlens
from sumlens.service.app import create_app
from sumlens.store.collections.collection import open_collection

expect.set_options(timeout=20_000)

SUBJECTS = {
    "weather": ["Hurricane Harvey", "Corpus Christi", "Federal Emergency Management Agency"],
    "sport": ["World Series", "Houston Astros", "Minute Maid Park"],
}
PLACES = "bakery library harbor school museum market station garden bridge theater mill".split()
VERBS = "discussed mentioned recalled described praised questioned watched".split()


def story(number):
    """24 stories over four months: two thirds weather, and every fourth has the Red Cross."""
    desk = "sport" if number % 3 == 2 else "weather"
    subjects = SUBJECTS[desk][: 2 + number % 2] + ["Red Cross"] * (number % 4 == 0)
    sentences = [
        f"At the {PLACES[(number + at) % 11]} 🌀 they {VERBS[(number + at) % 7]} {subject} "
        f"near a {PLACES[(number * 3 + at * 5) % 11]}."
        for at, subject in enumerate(subjects)
    ]
    return {
        "id": f"story-{number}",
        "title": f"Story {number}",
        "text": " ".join(sentences),
        "url": f"https://{'ab'[number % 2]}.example/{number}",
        "date": f"2017-{8 + number // 6:02}-{1 + number % 6 * 5:02}",
        "captures": [f"2017-{8 + number // 6:02}-{1 + number % 6 * 5:02}T12:00:00Z"],
        "desk": desk,
        "tags": ["local", *["long"] * (number % 2)],
    }


@pytest.fixture(scope="module")
def stories(cluster, new_name):
    sumlens.index(name := new_name(), documents=map(story, range(24)))
    open_collection(cluster, name).set_replay("https://archive.example/web")
    return name


@contextmanager
def serving(server):
    thread = threading.Thread(target=server.serve_forever, args=[0.02])
    thread.start()
    try:
        yield f"http://127.0.0.1:{server.server_address[1]}"
    finally:
        server.shutdown()
        thread.join()
        server.server_close()


@pytest.fixture(scope="module")
def other_site(tmp_path_factory):
    """A second origin, and the folder that it serves."""
    folder = tmp_path_factory.mktemp("site")
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with serving(ThreadingHTTPServer(("127.0.0.1", 0), handler)) as origin:
        yield origin, folder


@pytest.fixture(scope="module")
def service(cluster, other_site):
    app = create_app(cluster, origins=[other_site[0]])
    with serving(make_server("127.0.0.1", 0, app, threaded=True)) as url:
        yield url


@pytest.fixture(scope="module")
def behind_proxy():
    @contextmanager
    def behind_proxy(target, prefix):
        routes = {f"{prefix}/": {"target": f"{target}/", "remove_prefix": True}}
        proxy = make_server("127.0.0.1", 0, ProxyMiddleware(NotFound(), routes), threaded=True)
        with serving(proxy) as origin:
            yield origin + prefix

    return behind_proxy


# Not for the whole run: Playwright keeps an event loop running in this thread.
@pytest.fixture(scope="module")
def context():
    if not (path := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("there is no chromium on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])
        yield browser.new_context(permissions=["clipboard-read", "clipboard-write"])


@pytest.fixture
def page(context, service, other_site):
    """Fails its test on a script error, a policy violation, an alert or a request elsewhere."""
    page, faults = context.new_page(), []
    ours = (f"{service}/", f"{other_site[0]}/", "data:")
    page.expose_function("violated", lambda directive: faults.append(directive))
    page.add_init_script(
        "addEventListener('securitypolicyviolation', (e) => violated(e.violatedDirective))"
    )
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda sent: sent.url.startswith(ours) or faults.append(sent.url))
    yield page
    page.close()
    assert faults == []


@pytest.fixture
def settle(page):
    """Waits until every panel shows its answer."""
    return lambda: expect(page.locator("[aria-busy=true]")).to_have_count(0)


@pytest.fixture
def visit(page, service, settle):
    def visit(collection, **state):
        page.goto(f"{service}/?{urlencode({'collection': collection, **state}, doseq=True)}")
        settle()

    return visit


@pytest.fixture
def hold(page):
    """Keeps back the answers whose address has some text, until `release()` in the page.

    They ignore their abort signal, like an answer that had arrived when it was abandoned.
    """

    def hold(text):
        page.evaluate(
            """(text) => {
                const real = fetch, waiting = [], gate = Promise.withResolvers();
                window.signals = [];
                window.fetch = (url, options) => {
                    if (!url.includes(text)) return real(url, options);
                    signals.push(options.signal);
                    const body = real(url).then((response) => response.json());
                    waiting.push(body);
                    return gate.promise.then(() => ({ ok: true, json: () => body }));
                };
                window.release = async () => {
                    await Promise.all(waiting);
                    gate.resolve();
                    await new Promise((done) => setTimeout(done, 50));
                    return signals.map((signal) => signal.aborted);
                };
            }""",
            text,
        )

    return hold
