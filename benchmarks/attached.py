"""An attached plain index of `news`, beside the indexed collection and significant_text."""

import itertools
import random
import statistics

import plain_index
from harness import (
    SUMLENS,
    TOP,
    arguments,
    heading,
    http,
    indexed,
    median_seconds,
    opensearch,
    race,
    read_rows,
    row,
    run,
    search_words,
    service,
)

PLAIN = "bench-plain"


def main() -> None:
    news = arguments(__doc__).data / "news"
    rows = read_rows(*sorted(news.glob("*.jsonl.gz")))
    with opensearch() as engine, indexed("bench-news", news), service() as (base, _):
        plain_index.create(engine, PLAIN, rows)
        run(SUMLENS, "attach", PLAIN, "--index", PLAIN, "--text-field", "text")

        def top(collection: str, word: str) -> set[str]:
            address = f"{base}/v1/collections/{collection}/summary"
            return {
                g["ngram"]
                for g in http("GET", address, top_sumgram_count=TOP, q=word)["top_sumgrams"]
            }

        def peer(word: str) -> None:
            plain_index.significant_text(engine, PLAIN, word)

        try:
            words = search_words(rows, random.Random())
            shared = []
            for word in itertools.islice(words, 15):  # these also warm the JVM up
                shared.append(len(top(PLAIN, word) & top("bench-news", word)))
                peer(word)
            heading("Attached index", "Top 20 shared with the indexed collection")
            row("all documents", len(top(PLAIN, "") & top("bench-news", "")))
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
            plain_index.delete(engine, PLAIN)


if __name__ == "__main__":
    main()
