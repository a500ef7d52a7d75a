"""How time, memory and the index grow: ten times `news`, a million posts, and books."""

import itertools
import random
import tempfile
import time
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import generated
from harness import (
    TOP,
    Row,
    arguments,
    duration,
    heading,
    http,
    indexed,
    median_seconds,
    opensearch,
    periods,
    read_rows,
    row,
    search_words,
    seconds,
    service,
    worker_peak,
    write_rows,
)

import sumlens

POSTS = 1_000_000
BOOKS, BOOK_WORDS = 8, 250_000
TRIALS = 15
WARM_UP = 60  # requests, for the JVM's compiler


def phrases(collection: str, **options: Any) -> set[str]:
    summary = sumlens.summarize(collection=collection, top_sumgram_count=TOP, **options)
    return {gram.ngram for gram in summary.top_sumgrams}


def report_indexing(engine: str, name: str, cost: tuple[float, float] | None) -> None:
    address = f"{engine}/sumlens-{name}/_stats/docs,merge"
    while (stats := http("GET", address)["_all"]["primaries"])["merges"]["current"]:
        time.sleep(1)  # background merges would be charged to whatever is timed next
    segments = http("GET", f"{engine}/_cat/segments/sumlens-{name}", format="json", bytes="b")
    segments = [segment for segment in segments if segment["searchable"] == "true"]
    megabytes = sum(int(segment["size"]) for segment in segments) / 1e6
    taken = (duration(cost[0]), f"{cost[1]:.0f} MB") if cost else ("kept", "")
    row(name, f"{stats['docs']['count']:,}", *taken, f"{megabytes:,.0f} MB", len(segments))


def report_summaries(name: str, articles: list[Row]) -> None:
    rng = random.Random()  # unseeded: no run asks for the subsets that an earlier one did
    with service() as (base, server):

        def median(queries: Iterable[dict[str, str]], trials: int = TRIALS) -> str:
            address = f"{base}/v1/collections/{name}/summary"
            chosen = itertools.islice(queries, trials)
            return duration(
                median_seconds(lambda q: http("GET", address, top_sumgram_count=TOP, **q), chosen)
            )

        dates = ({"from": first, "to": last} for first, last in periods(articles, 2000, rng))
        words = ({"q": word} for word in search_words(articles, rng))
        median(dates, WARM_UP)
        # A filter that excludes nothing, but that OpenSearch's request cache has not seen.
        everything = ({"q": f"-absent{rng.random()}"} for _ in itertools.count())
        times = median(everything), median(dates, 3 * TRIALS), median(words)
        peak = worker_peak(server)
    found: set[str] = set()
    exhaustive = seconds(lambda: found.update(phrases(name, exhaustive=True)))
    row(name, *times, f"{peak:.0f} MB", duration(exhaustive), len(found & phrases(name)))


def main() -> None:
    articles = read_rows(*sorted((arguments(__doc__).data / "news").glob("*.jsonl.gz")))
    collections: dict[str, Callable[[], Iterable[Row]]] = {
        "bench-books": lambda: generated.books(articles, BOOKS, BOOK_WORDS),
        "bench-news": lambda: articles,
        "bench-posts": lambda: generated.posts(articles, POSTS),
        "bench-tenfold": lambda: generated.tenfold(articles),
    }
    with opensearch() as engine, tempfile.TemporaryDirectory() as scratch, ExitStack() as held:
        heading("Collection", "Documents", "Indexing", "Indexer's peak", "Index", "Segments")
        for name, rows in collections.items():
            source = write_rows(Path(scratch, "rows.jsonl"), rows())
            report_indexing(engine, name, held.enter_context(indexed(name, source)))
        heading(
            *("Collection", "Summary of everything", "Of 2,000 articles' dates", "Of one word"),
            *("Worker's peak", "Exhaustive", f"Of its top {TOP}, the default finds"),
        )
        for name in collections:
            report_summaries(name, articles)


if __name__ == "__main__":
    main()
