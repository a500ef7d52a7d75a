"""What the benchmarks share: the data, a running service, clocks and the table."""

import argparse
import gzip
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psutil
import urllib3

SUMLENS = str(Path(sys.executable).with_name("sumlens"))
_http = urllib3.PoolManager()
_FRESH = {"Cache-Control": "no-cache"}  # the service must compute every answer


def data_folder(description: str | None) -> Path:
    parser = argparse.ArgumentParser(description=description)
    default = Path(__file__).resolve().parents[2] / "shared" / "data"
    parser.add_argument("--data", type=Path, default=default, help="the folder of data sets")
    folder: Path = parser.parse_args().data
    return folder


def read_rows(*paths: Path) -> list[dict[str, Any]]:
    rows = []
    for path in paths:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as lines:
            rows += map(json.loads, lines)
    return rows


def write_rows(path: Path, rows: Iterable[dict[str, Any]]) -> Path:
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def seconds(job: Callable[..., object], *arguments: Any, **options: Any) -> float:
    started = time.perf_counter()
    job(*arguments, **options)
    return time.perf_counter() - started


def median_seconds(job: Callable[[Any], object], inputs: Iterable[Any]) -> float:
    return statistics.median(seconds(job, each) for each in inputs)


def http(method: str, url: str, body: object = None, **query: Any) -> Any:
    if method == "GET":
        response = _http.request(method, url, fields=query, headers=_FRESH, timeout=600)
    else:
        headers = {"Content-Type": "application/json"} | _FRESH
        response = _http.request(
            method, url, body=body and json.dumps(body), headers=headers, timeout=3600
        )
    if response.status != 200:
        raise RuntimeError(response.data.decode())
    return json.loads(response.data)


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
        yield url
        return
    with tempfile.TemporaryDirectory() as home:
        os.environ["SUMLENS_HOME"] = home
        try:
            yield json.loads(run(SUMLENS, "node", "start", "--json"))["url"]
        finally:
            run(SUMLENS, "node", "stop")


@contextmanager
def service() -> Iterator[tuple[str, psutil.Process]]:
    with psutil.Popen(
        [SUMLENS, "serve", "--port", "0", "--no-log-requests"], stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            yield (
                next(m[0] for line in server.stderr if (m := re.search(r"http://\S+", line))),
                server,
            )
        finally:
            server.terminate()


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
def news_collection(news: Path) -> Iterator[str]:
    """The name of a collection of all of `news`. One that is already there is used and kept."""
    listed = json.loads(run(SUMLENS, "collections", "list", "--json"))["collections"]
    if "bench-news" in (collection["name"] for collection in listed):
        yield "bench-news"
        return
    run(SUMLENS, "index", "bench-news", news)
    try:
        yield "bench-news"
    finally:
        run(SUMLENS, "collections", "delete", "-y", "bench-news")
