"""Indexing, and summaries of indexed subsets over HTTP, beside sumgram and significant_text."""

import itertools
import random
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from harness import (
    SUMLENS,
    data_folder,
    duration,
    heading,
    http,
    measure,
    median_seconds,
    opensearch,
    race,
    read_rows,
    row,
    run,
    seconds,
    service,
    write_rows,
)
from sumgram.sumgram import get_top_sumgrams

TOP = 20
TRIALS = 21
WARM_UP = 150  # requests, on other subsets, for the JVM's compiler
Row = dict[str, Any]


def periods(rows: list[Row], size: int, rng: random.Random) -> Iterator[tuple[str, str]]:
    """Date ranges, none twice, that hold at least `size` articles and barely more."""
    days = sorted(article["date"] for article in rows if article["date"])
    ranges = {(days[first], days[first + size - 1]) for first in range(len(days) - size)}
    yield from rng.sample(sorted(ranges), len(ranges))


def search_words(rows: list[Row], rng: random.Random) -> Iterator[str]:
    counts = Counter(word for article in rows for word in article["title"].lower().split())
    words = [word for word, _ in counts.most_common(600) if word.isalpha() and len(word) > 4]
    yield from rng.sample(words, len(words))


def sumgram_seconds(rows: list[Row]) -> float:
    documents = [{"id": article["id"], "text": article["text"]} for article in rows]
    return seconds(get_top_sumgrams, documents, 2, {"top_sumgram_count": TOP})


def significant_text(engine: str, index: str, word: str) -> None:
    words = {"words": {"significant_text": {"field": "text", "size": TOP}}}
    sampler = {"sample": {"sampler": {"shard_size": 200}, "aggs": words}}
    body = {"size": 0, "query": {"match": {"text": word}}, "aggs": sampler}
    http("POST", f"{engine}/{index}/_search?request_cache=false", body)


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
    news = data_folder(__doc__) / "news"
    rows = read_rows(*sorted(news.glob("*.jsonl.gz")))
    with opensearch() as engine, tempfile.TemporaryDirectory() as scratch:
        heading("Job", "Sumlens", "Peer", "Times faster")
        whole, indexer_megabytes = measure(SUMLENS, "index", "bench-job", news)
        row(f"indexing all {len(rows):,}", duration(whole), "", "")
        part = random.sample(rows, 10_000)
        ours, _ = measure(
            SUMLENS, "index", "bench-part", write_rows(Path(scratch, "a.jsonl"), part)
        )
        run(SUMLENS, "collections", "delete", "-y", "bench-part")
        race("indexing 10,000, beside one sumgram run", ours, sumgram_seconds(part))
        with service() as (base, server):
            time_summaries(rows, base, engine)
            worker_megabytes = max(w.memory_info().rss for w in server.children()) / 1e6
        run(SUMLENS, "collections", "merge", "bench-job")
        segments = http(
            "GET", f"{engine}/_cat/segments/sumlens-bench-job", format="json", bytes="b"
        )
        run(SUMLENS, "collections", "delete", "-y", "bench-job")
    text_bytes = sum(len(article["text"].encode()) for article in rows)
    heading("Resource", "Used")
    row("indexer, all processes, peak", f"{indexer_megabytes:.0f} MB")
    row("largest service worker", f"{worker_megabytes:.0f} MB")
    row("merged index ÷ text", f"{sum(int(s['size']) for s in segments) / text_bytes:.1f}×")


if __name__ == "__main__":
    main()
