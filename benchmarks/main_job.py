"""Indexing, and summaries of indexed subsets over HTTP, beside sumgram and significant_text."""

import itertools
import random
import tempfile
from pathlib import Path

from harness import (
    SUMLENS,
    TOP,
    Row,
    arguments,
    duration,
    heading,
    http,
    measure,
    median_seconds,
    opensearch,
    periods,
    race,
    read_rows,
    row,
    run,
    search_words,
    seconds,
    service,
    worker_peak,
    write_rows,
)
from peers import sumgrams
from plain_index import significant_text

TRIALS = 21
WARM_UP = 150  # requests, on other subsets, for the JVM's compiler


def sumgram_seconds(rows: list[Row]) -> float:
    return seconds(sumgrams, [article["text"] for article in rows])


def disk_ratio(engine: str, name: str, rows: list[Row]) -> str:
    """Segments and translog. The store's own figure can be ten seconds old."""
    segments = http("GET", f"{engine}/_cat/segments/sumlens-{name}", format="json", bytes="b")
    stats = http("GET", f"{engine}/sumlens-{name}/_stats/translog")["_all"]["primaries"]
    used = sum(int(segment["size"]) for segment in segments if segment["prirep"] == "p")
    used += stats["translog"]["size_in_bytes"]
    return f"{used / sum(len(article['text'].encode()) for article in rows):.2f}×"


def time_summaries(rows: list[Row], base: str, engine: str) -> None:
    rng = random.Random()  # unseeded: no run asks for the subsets that an earlier one did
    summary = f"{base}/v1/collections/bench-job/summary"

    def of_period(period: tuple[str, str]) -> None:
        http("GET", summary, top_sumgram_count=TOP, **{"from": period[0], "to": period[1]})

    def of_word(word: str) -> None:
        http("GET", summary, top_sumgram_count=TOP, q=word)

    def peer_of_word(word: str) -> None:
        significant_text(engine, "sumlens-bench-job", word)

    words = search_words(rows, rng)
    for period in itertools.islice(periods(rows, 3000, rng), WARM_UP):
        of_period(period)
    for word in itertools.islice(words, 30):
        of_word(word)
        peer_of_word(word)
    for size in (500, 2000, 10_000):
        chosen = list(itertools.islice(periods(rows, size, rng), TRIALS))
        first, last = chosen[0]
        peer = sumgram_seconds([a for a in rows if a["date"] and first <= a["date"] <= last])
        race(f"summary of {size:,}, beside sumgram", median_seconds(of_period, chosen), peer)
    fresh = list(itertools.islice(words, TRIALS))
    ours, peer = median_seconds(of_word, fresh), median_seconds(peer_of_word, fresh)
    race("one-word search, beside significant_text", ours, peer)
    everything = median_seconds(lambda _: http("GET", summary, top_sumgram_count=TOP), range(5))
    row(f"summary of all {len(rows):,}", duration(everything), "", "")


def main() -> None:
    news = arguments(__doc__).data / "news"
    rows = read_rows(*sorted(news.glob("*.jsonl.gz")))
    with opensearch() as engine, tempfile.TemporaryDirectory() as scratch:
        heading("Job", "Sumlens", "Peer", "Times faster")
        whole, indexer_megabytes = measure(SUMLENS, "index", "bench-job", news)
        row(f"indexing all {len(rows):,}", duration(whole), "", "")
        disk = {f"when indexing all {len(rows):,} ends": disk_ratio(engine, "bench-job", rows)}
        part = random.sample(rows, 10_000)
        ours, _ = measure(
            SUMLENS, "index", "bench-part", write_rows(Path(scratch, "a.jsonl"), part)
        )
        disk["when indexing 10,000 ends"] = disk_ratio(engine, "bench-part", part)
        run(SUMLENS, "collections", "delete", "-y", "bench-part")
        race("indexing 10,000, beside one sumgram run", ours, sumgram_seconds(part))
        with service() as (base, server):
            time_summaries(rows, base, engine)
            worker_megabytes = worker_peak(server)
        run(SUMLENS, "collections", "merge", "bench-job")
        disk["of all, merged"] = disk_ratio(engine, "bench-job", rows)
        run(SUMLENS, "collections", "delete", "-y", "bench-job")
    heading("Resource", "Used")
    row("indexer, all processes, peak", f"{indexer_megabytes:.0f} MB")
    row("largest service worker, peak", f"{worker_megabytes:.0f} MB")
    for when, ratio in disk.items():
        row(f"disk ÷ text, {when}", ratio)


if __name__ == "__main__":
    main()
