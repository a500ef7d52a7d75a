"""Five minutes of mixed requests from 16 clients, while documents are being indexed."""

import random
import statistics
import subprocess
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor

import urllib3
from harness import (
    SUMLENS,
    arguments,
    duration,
    heading,
    opensearch,
    read_rows,
    row,
    run,
    search_words,
    service,
)

CLIENTS = 16
SECONDS = 300
MIX = {
    "summary": 40,
    "facets": 20,
    "documents": 20,
    "digest": 8,
    "keyphrases": 5,
    "trends": 5,
    "collocations": 1,
    "topics": 1,
}


def main() -> None:
    parts = sorted((arguments(__doc__).data / "news").glob("*.jsonl.gz"))
    words = list(search_words(read_rows(parts[0]), random.Random(0)))
    times, statuses = defaultdict(list), Counter()
    with opensearch(), service() as (base, server):
        run(SUMLENS, "index", "bench-load", parts[0])
        end = time.monotonic() + SECONDS

        def client(seed: int) -> None:
            rng, pool = random.Random(seed), urllib3.PoolManager(retries=False, timeout=150)
            while time.monotonic() < end:
                (route,) = rng.choices(list(MIX), list(MIX.values()))
                query = {"q": rng.choice(words)} | (
                    {"term": "white house"} if route == "trends" else {}
                )
                started = time.perf_counter()
                address = f"{base}/v1/collections/bench-load/{route}"
                answer = pool.request(
                    "GET", address, fields=query, headers={"Cache-Control": "no-cache"}
                )
                statuses[answer.status] += 1
                if answer.status == 200:
                    times[route].append(time.perf_counter() - started)
                else:
                    time.sleep(int(answer.headers.get("Retry-After", 1)))

        def index(label: int) -> subprocess.Popen:
            """The label makes every document differ from its last version."""
            command = [SUMLENS, "index", "bench-load", *parts[1:], "--set", f"pass={label}"]
            return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

        memory, indexer = [], index(0)
        with ThreadPoolExecutor(CLIENTS) as pool:
            clients = [pool.submit(client, seed) for seed in range(CLIENTS)]
            while time.monotonic() < end:
                time.sleep(1)
                memory.append(max(worker.memory_info().rss for worker in server.children()) / 1e6)
                if indexer.poll() is not None:
                    statuses[f"indexer exit {indexer.returncode}"] += 1
                    indexer = index(len(memory))
            indexer.kill()
            indexer.wait()
            for each in clients:
                each.result()
        run(SUMLENS, "collections", "delete", "-y", "bench-load")
    heading("Route", "Answers", "p50", "p95", "p99")
    for route, taken in {**times, "all": [t for some in times.values() for t in some]}.items():
        cuts = statistics.quantiles(taken, n=100, method="inclusive")
        row(route, len(taken), *(duration(cuts[at]) for at in (49, 94, 98)))
    fifth = len(memory) // 5
    minutes = [memory[at * fifth : (at + 1) * fifth] for at in range(5)]
    print(f"\n{statuses[200] / SECONDS:.1f} answers a second. Outcomes: {dict(statuses)}.")
    for name, figure in (("median", statistics.median), ("peak", max)):
        figures = ", ".join(f"{figure(minute):.0f}" for minute in minutes)
        print(f"The largest worker's {name}, minute by minute: {figures} MB.")


if __name__ == "__main__":
    main()
