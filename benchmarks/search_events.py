"""The events of a search of `news`, beside a summary of the same search.

A file named events.py here would hide the `events` package, which opensearch-py imports.
"""

import itertools
import random
import statistics

from harness import (
    arguments,
    duration,
    heading,
    http,
    indexed,
    opensearch,
    read_rows,
    row,
    search_words,
    seconds,
    service,
    worker_peak,
)

NAMED = ["hurricane", "shooting", '"supreme court"', "trump"]
REPEATS, RANDOM_SEARCHES = 7, 30


def main() -> None:
    news = arguments(__doc__).data / "news"
    words = search_words(read_rows(*sorted(news.glob("*.jsonl.gz"))), random.Random(1))
    with opensearch(), indexed("bench-news", news), service() as (base, server):

        def ask(route: str, q: str) -> dict:
            return http("GET", f"{base}/v1/collections/bench-news/{route}", q=q)

        def times(searches: list[str]) -> list[str]:
            pairs = [(seconds(ask, "events", q), seconds(ask, "summary", q)) for q in searches]
            events, summary = map(statistics.median, zip(*pairs, strict=True))
            return [duration(events), duration(summary), f"{events / summary:.1f}"]

        times(list(itertools.islice(words, RANDOM_SEARCHES)))  # warms the JVM up
        heading("Search", "Documents", "Events", "Summary", "Times as long", "Worker's peak")
        for q in NAMED:
            documents = ask("events", q)["subset"]["documents"]
            row(q, f"{documents:,}", *times([q] * REPEATS), f"{worker_peak(server):.0f} MB")
        fresh = times(list(itertools.islice(words, RANDOM_SEARCHES)))
        row(f"{RANDOM_SEARCHES} words of headlines", "", *fresh, f"{worker_peak(server):.0f} MB")


if __name__ == "__main__":
    main()
