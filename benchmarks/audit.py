"""An audit's time and memory beside those of indexing, and how well it finds copies and strays."""

import json
import random
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from harness import (
    SUMLENS,
    Row,
    arguments,
    duration,
    heading,
    measure,
    opensearch,
    read_rows,
    row,
    run,
    write_rows,
)
from sklearn.metrics import roc_auc_score

import sumlens

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from crawls import near_copies, pair_scores


def speed(articles: list[Row], scratch: Path) -> None:
    heading("Articles", "Indexing", "Audit", "Share of indexing", "Audit's memory")
    times = []
    for rows in (random.Random(0).sample(articles, len(articles) // 10), articles):
        indexing, _ = measure(
            SUMLENS, "index", "bench-audit", write_rows(scratch / "a.jsonl", rows)
        )
        try:
            auditing, megabytes = measure(SUMLENS, "audit", "-c", "bench-audit")
            times.append(
                json.loads(run(SUMLENS, "audit", "-c", "bench-audit", "--json"))["took_ms"]
            )
        finally:
            run(SUMLENS, "collections", "delete", "-y", "bench-audit")
        share, memory = f"{auditing / indexing:.0%}", f"{megabytes:.0f} MB"
        row(f"{len(rows):,}", duration(indexing), duration(auditing), share, memory)
    growth = times[1] / times[0]
    print(f"\nWithout the command's start, ten times as many take {growth:.1f} times as long.")


def copies(articles: list[Row]) -> None:
    rng = random.Random(0)
    texts = [article["text"] for article in rng.sample(articles, 2000)]
    families = [[text, *near_copies(text, rng)] for text in texts[:500]]
    families += [[text] for text in texts[500:]]
    documents = [
        {"id": f"{family}-{n}", "text": text}
        for family, members in enumerate(families)
        for n, text in enumerate(members)
    ]
    groups = [group.doc_ids for group in sumlens.audit(documents, top=1000).duplicates]
    precision, recall = pair_scores(groups, lambda i: i.split("-")[0], map(len, families))
    row("generated near copies: precision, recall", f"{precision:.3f}, {recall:.3f}")


def harvey(folder: Path) -> None:
    texts = {path.name: path.read_text("utf-8", "replace") for path in sorted(folder.iterdir())}
    texts = {name: text for name, text in texts.items() if text.strip() and text[:4] != "%PDF"}
    found = sumlens.audit([{"id": name, "text": text} for name, text in texts.items()], top=1000)
    same = defaultdict(set)
    for name, text in texts.items():
        same[text].add(name)
    exact = [group for group in same.values() if len(group) > 1]
    listed = sum(any(group <= set(each.doc_ids) for each in found.duplicates) for group in exact)
    row("Harvey: exact groups found", f"{listed} of {len(exact)}")
    scores = {far.doc_id: far.score for far in found.off_topic} | {j.doc_id: 1 for j in found.junk}
    strays = ["harvey" not in text.lower() for text in texts.values()]
    auc = roc_auc_score(strays, [scores[name] for name in texts])
    row('Harvey: pages without "Harvey" first, AUC', f"{auc:.3f}")


def strays(articles: list[Row]) -> None:
    """Each of the ten largest topics, with a fifth as many articles of other topics."""
    rng, by_topic = random.Random(0), defaultdict(list)
    for article in articles:
        by_topic[article["topic"]].append(article)
    aucs = []
    for topic in sorted(by_topic, key=lambda topic: -len(by_topic[topic]))[:10]:
        others = rng.sample([article for article in articles if article["topic"] != topic], 60)
        mixed = rng.sample(by_topic[topic], 300) + others
        documents = [{"id": n, "text": article["text"]} for n, article in enumerate(mixed)]
        ranked = sumlens.audit(documents, top=1000).off_topic
        aucs.append(
            roc_auc_score([int(r.doc_id) >= 300 for r in ranked], [r.score for r in ranked])
        )
    row("news: articles of other topics first, mean AUC", f"{sum(aucs) / len(aucs):.3f}")


def main() -> None:
    data = arguments(__doc__).data
    articles = read_rows(*sorted((data / "news").glob("*.jsonl.gz")))
    with opensearch(), tempfile.TemporaryDirectory() as scratch:
        speed(articles, Path(scratch))
    heading("Measure", "Sumlens")
    copies(articles)
    harvey(data / "harvey-447")
    strays(articles)


if __name__ == "__main__":
    main()
