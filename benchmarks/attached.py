"""An attached plain index of `news`, beside the indexed collection and significant_text."""

import itertools
import json
import random
import statistics

import urllib3
from harness import (
    SUMLENS,
    data_folder,
    heading,
    http,
    median_seconds,
    news_collection,
    opensearch,
    race,
    read_rows,
    row,
    run,
    service,
)
from main_job import TOP, search_words, significant_text

PLAIN = "bench-plain"
KINDS = {"text": "text", "title": "text", "source": "keyword", "topic": "keyword", "date": "date"}


def build_plain_index(engine: str, rows: list[dict]) -> None:
    mappings = {
        "dynamic": False,
        "properties": {name: {"type": kind} for name, kind in KINDS.items()},
    }
    http("PUT", f"{engine}/{PLAIN}", {"settings": {"number_of_replicas": 0}, "mappings": mappings})
    for first in range(0, len(rows), 1000):
        actions = (({"index": {"_id": r["id"]}}, r) for r in rows[first : first + 1000])
        lines = "".join(json.dumps(line) + "\n" for action in actions for line in action)
        headers = {"Content-Type": "application/x-ndjson"}
        urllib3.PoolManager().request(
            "POST", f"{engine}/{PLAIN}/_bulk", body=lines, headers=headers
        )
    http("GET", f"{engine}/{PLAIN}/_refresh")


def main() -> None:
    news = data_folder(__doc__) / "news"
    rows = read_rows(*sorted(news.glob("*.jsonl.gz")))
    with opensearch() as engine, news_collection(news) as indexed, service() as (base, _):
        build_plain_index(engine, rows)
        run(SUMLENS, "attach", PLAIN, "--index", PLAIN, "--text-field", "text")

        def top(collection: str, word: str) -> set[str]:
            address = f"{base}/v1/collections/{collection}/summary"
            return {
                g["ngram"]
                for g in http("GET", address, top_sumgram_count=TOP, q=word)["top_sumgrams"]
            }

        def peer(word: str) -> None:
            significant_text(engine, PLAIN, word)

        try:
            words = search_words(rows, random.Random())
            shared = []
            for word in itertools.islice(words, 15):  # these also warm the JVM up
                shared.append(len(top(PLAIN, word) & top(indexed, word)))
                peer(word)
            heading("Attached index", "Top 20 shared with the indexed collection")
            row("all documents", len(top(PLAIN, "") & top(indexed, "")))
            row("one-word searches: median, least", f"{statistics.median(shared)}, {min(shared)}")
            fresh = list(itertools.islice(words, 15))
            heading("Job", "Sumlens", "significant_text", "Times faster")
            race(
                "one-word search",
                median_seconds(lambda w: top(PLAIN, w), fresh),
                median_seconds(peer, fresh),
            )
        finally:
            run(SUMLENS, "collections", "delete", "-y", PLAIN)
            http("DELETE", f"{engine}/{PLAIN}", None)


if __name__ == "__main__":
    main()
