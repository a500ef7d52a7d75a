"""Summaries without an index, beside sumgram: the command and the function. Very long texts."""

import random
import statistics
import sys
import tempfile
from pathlib import Path

from harness import (
    SUMLENS,
    arguments,
    duration,
    heading,
    http,
    measure,
    opensearch,
    race,
    read_rows,
    row,
    run,
    seconds,
    service,
    worker_peak,
    write_rows,
)

# Each system runs in a process of its own, after one small call that loads what it needs.
CALL = """
import json, sys, time
from {module} import get_top_sumgrams
documents = [json.loads(line) for line in open(sys.argv[1])]
get_top_sumgrams([dict(document) for document in documents[-3:]], 2, {{"top_sumgram_count": 20}})
started = time.perf_counter()
get_top_sumgrams(documents[:-3], 2, {{"top_sumgram_count": 20}})
print(time.perf_counter() - started)
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


def call(module: str, path: Path) -> tuple[float, float]:
    taken, kilobytes = run(sys.executable, "-c", CALL.format(module=module), path).split()
    return float(taken), int(kilobytes) / 1000


def long_texts(data: Path) -> None:
    news = "\n\n".join(r["text"] for r in read_rows(*sorted((data / "news").glob("*.jsonl.gz"))))
    size = 9_000_000
    heading("Posted for a summary", "Time", "Peak memory of the worker")
    for name, texts in {
        "three texts of 9,000,000 characters": [news[n * size : (n + 1) * size] for n in range(3)],
        '9.9 MB of "ab "': ["ab " * 3_300_000],
        '9.9 MB of "!"': ["!" * 9_900_000],
    }.items():
        with service("--workers", "1") as (base, server):
            taken = seconds(http, "POST", f"{base}/v1/summary", {"documents": texts})
            row(name, duration(taken), f"{worker_peak(server):.0f} MB")


def main() -> None:
    data = arguments(__doc__).data
    heading("Job", "Sumlens", "sumgram", "Times faster")
    commands = [SUMLENS, "summarize"], [Path(SUMLENS).with_name("sumgram")]
    ours, peer = (
        statistics.median(measure(*command, data / "harvey-447")[0] for _ in range(3))
        for command in commands
    )
    race("the command on harvey-447", ours, peer)
    rows = read_rows(data / "news" / "part-1.jsonl.gz")
    with tempfile.TemporaryDirectory() as scratch:
        for size, trials in ((100, 5), (2000, 1)):
            results = []
            for _ in range(trials):
                chosen = ({"id": r["id"], "text": r["text"]} for r in random.sample(rows, size + 3))
                path = write_rows(Path(scratch, "documents.jsonl"), chosen)
                results.append((*call("sumlens", path), *call("sumgram.sumgram", path)))
            ours, our_memory, peer, peer_memory = map(statistics.median, zip(*results, strict=True))
            race(f"get_top_sumgrams on {size:,}", ours, peer)
            row("its peak memory", f"{our_memory:.0f} MB", f"{peer_memory:.0f} MB", "")
    with opensearch():
        long_texts(data)


if __name__ == "__main__":
    main()
