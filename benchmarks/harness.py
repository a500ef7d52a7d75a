"""What the benchmarks share: the data, a running service, clocks and the table."""

import argparse
import gzip
import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlencode

import psutil
import urllib3

from sumlens import node

Row = dict[str, Any]

TOP = 20
SUMLENS = str(Path(sys.executable).with_name("sumlens"))
_http = urllib3.PoolManager(timeout=3600)
_FRESH = {"Cache-Control": "no-cache"}  # the service must compute every answer


def arguments(description: str | None = None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True, help="the folder of data sets")
    parser.add_argument(
        "--keep",
        action="store_true",
        help="leave the collections at SUMLENS_OPENSEARCH_URL, for the next run to use",
    )
    return parser.parse_args()


def read_rows(*paths: Path) -> list[Row]:
    rows = []
    for path in paths:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as lines:
            rows += map(json.loads, lines)
    return rows


def write_rows(path: Path, rows: Iterable[Row]) -> Path:
    with path.open("w") as lines:
        lines.writelines(json.dumps(row) + "\n" for row in rows)
    return path


def periods(articles: list[Row], size: int, rng: random.Random) -> Iterator[tuple[str, str]]:
    """Date ranges, none twice, that hold at least `size` articles and barely more."""
    days = sorted(article["date"] for article in articles if article["date"])
    ranges = {(days[first], days[first + size - 1]) for first in range(len(days) - size)}
    yield from rng.sample(sorted(ranges), len(ranges))


def search_words(articles: list[Row], rng: random.Random) -> Iterator[str]:
    counts = Counter(word for article in articles for word in article["title"].lower().split())
    words = [word for word, _ in counts.most_common(600) if word.isalpha() and len(word) > 4]
    yield from rng.sample(words, len(words))


def seconds(job: Callable[..., object], *arguments: Any, **options: Any) -> float:
    started = time.perf_counter()
    job(*arguments, **options)
    return time.perf_counter() - started


def median_seconds(job: Callable[[Any], object], inputs: Iterable[Any]) -> float:
    return statistics.median(seconds(job, each) for each in inputs)


def http(method: str, url: str, body: object = None, token: str = "", **query: Any) -> Any:
    """A string is sent as it is. An answer in JSON is decoded."""
    headers = _FRESH | ({"Authorization": f"Bearer {token}"} if token else {})
    if credentials := urllib3.util.parse_url(url).auth:
        headers |= urllib3.make_headers(basic_auth=unquote(credentials))
    if method == "GET":
        address = f"{url}?{urlencode(query, doseq=True)}" if query else url
        response = _http.request(method, address, headers=headers)
    else:
        headers["Content-Type"] = "application/json"
        text = body if body is None or isinstance(body, str) else json.dumps(body)
        response = _http.request(method, url, body=text, headers=headers)
    if response.status != 200:
        raise RuntimeError(response.data.decode())
    return response.json() if "json" in response.headers["Content-Type"] else response.data


def run(*command: object) -> str:
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    if done.returncode:
        raise RuntimeError(done.stderr)
    return done.stdout


def measure(*command: object) -> tuple[float, float]:
    """A command's seconds, and the peak megabytes resident in all its processes together."""
    started = time.perf_counter()
    process = psutil.Popen(
        list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    )
    peaks, done = [0], threading.Event()

    def watch() -> None:
        while not done.wait(0.1):
            try:
                family = [process, *process.children(recursive=True)]
                peaks.append(sum(member.memory_info().rss for member in family))
            except psutil.Error:
                continue

    threading.Thread(target=watch, daemon=True).start()
    _, errors = process.communicate()
    done.set()
    if process.returncode:
        raise RuntimeError(errors.decode())
    return time.perf_counter() - started, max(peaks) / 1e6


@contextmanager
def opensearch() -> Iterator[str]:
    """SUMLENS_OPENSEARCH_URL, or else a new local node that is removed afterwards."""
    if url := os.environ.get("SUMLENS_OPENSEARCH_URL"):
        yield node.with_secret(url)
        return
    with tempfile.TemporaryDirectory() as home:
        os.environ["SUMLENS_HOME"] = home
        try:
            yield node.ensure_running()
        finally:
            run(SUMLENS, "node", "stop")


@contextmanager
def service(*flags: str) -> Iterator[tuple[str, psutil.Process]]:
    with psutil.Popen(
        [SUMLENS, "serve", "--port", "0", "--no-log-requests", *flags],
        stderr=subprocess.PIPE,
        text=True,
    ) as server:
        try:
            yield (
                next(m[0] for line in server.stderr if (m := re.search(r"http://\S+", line))),
                server,
            )
        finally:
            server.terminate()


def worker_peak(server: psutil.Process) -> float:
    """The most megabytes that any of its workers has held."""
    statuses = (Path(f"/proc/{worker.pid}/status").read_text() for worker in server.children())
    return max(int(status.split("VmHWM:")[1].split()[0]) for status in statuses) * 1024 / 1e6


def heading(*columns: str) -> None:
    print()
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def duration(value: float) -> str:
    return f"{value:.1f} s" if value >= 1 else f"{value * 1000:.0f} ms"


def race(job: str, ours: float, peer: float) -> None:
    row(job, duration(ours), duration(peer), f"{peer / ours:.1f}×")


@contextmanager
def indexed(name: str, source: Path, *flags: str) -> Iterator[tuple[float, float] | None]:
    """What indexing cost, as `measure` gives it. A collection already there is used and kept."""
    listed = json.loads(run(SUMLENS, "collections", "list", "--json"))["collections"]
    if name in (collection["name"] for collection in listed):
        yield None
        return
    cost = measure(SUMLENS, "index", name, source, *flags)
    try:
        yield cost
    finally:
        if not arguments().keep:
            run(SUMLENS, "collections", "delete", "-y", name)
