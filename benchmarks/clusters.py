"""Clusters beside Carrot2's Lingo and STC, which must be in `peers/carrot2` beside the data."""

import itertools
import random
import runpy
import statistics
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from harness import (
    Row,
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

import sumlens
from sumlens.node.install import ensure_installed
from sumlens.node.releases import DEFAULT_VERSION

PEERS = {"lingo": "Lingo", "stc": "STC"}
SEARCHES, WARM_UP = 8, 20


class Answers(NamedTuple):
    seconds: dict[str, float]  # by search
    clusters: dict[str, list[list[str]]]


def carrot2(folder: Path, searches: list[Row]) -> dict[str, Answers]:
    """By algorithm. The peer times its own third pass, so its JVM is warm."""
    java = ensure_installed(DEFAULT_VERSION).java  # that of the local node
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".tsv") as table:
        for search in searches:
            for document in search["documents"]:
                fields = (" ".join(document.get(name, "").split()) for name in ("title", "text"))
                cells = search["id"], search["q"], document["id"], " || ".join(filter(None, fields))
                print(*cells, sep="\t", file=table)
        table.flush()
        printed = run(java, "-cp", folder / "*", folder / "Cluster.java", table.name)
    answers = {name: Answers({}, defaultdict(list)) for name in PEERS}
    for line in printed.splitlines():
        name, search_id, milliseconds, _, ids = line.split("\t")
        answers[name].seconds[search_id] = float(milliseconds) / 1000
        answers[name].clusters[search_id].append(ids.split())
    return answers


def race_both(job: str, ours: float, peers: dict[str, Answers]) -> None:
    heading("Job", "Sumlens", "Peer", "Speed-up")
    for name, answers in peers.items():
        race(f"{job}, beside {PEERS[name]}", ours, statistics.median(answers.seconds.values()))


def snippets(data: Path, peer: Path) -> None:
    searches = read_rows(data / "gold" / "result-clusters.jsonl")
    ari = runpy.run_path(str(data.parent / "score.py"))["cluster_ari"]

    def cluster(search: Row) -> list[list[str]]:
        return [c.doc_ids for c in sumlens.clusters(search["documents"], q=search["q"]).clusters]

    found = {"Sumlens": {search["id"]: cluster(search) for search in searches}}
    ours = median_seconds(cluster, searches * 2)
    peers = carrot2(peer, searches)
    found |= {PEERS[name]: answers.clusters for name, answers in peers.items()}
    heading("Clusters by", "Adjusted Rand index")
    for name, clusters in found.items():
        row(name, f"{statistics.mean(ari(clusters[s['id']], s['labels']) for s in searches):.1f}")
    race_both("100 snippets, in Python", ours, peers)


def articles(data: Path, peer: Path) -> None:
    rows = read_rows(*sorted((data / "news").glob("*.jsonl.gz")))
    texts = {each["id"]: each["text"] for each in rows}
    with opensearch(), indexed("bench-news", data / "news"), service() as (base, _):

        def cluster(word: str) -> Row:
            return http("GET", f"{base}/v1/collections/bench-news/clusters", q=word)

        words = search_words(rows, random.Random(0))
        for word in itertools.islice(words, WARM_UP):
            cluster(word)
        timed = list(itertools.islice(words, SEARCHES))  # new, so that OpenSearch has none cached
        ours = median_seconds(cluster, timed)
        searches = []
        for word, answer in zip(timed, map(cluster, timed), strict=True):
            ids = [i for c in answer["clusters"] for i in c["doc_ids"]] + answer["other_doc_ids"]
            documents = [{"id": doc_id, "text": texts[doc_id]} for doc_id in ids]
            searches.append({"id": word, "q": word, "documents": documents})
    size = statistics.median_low(len(search["documents"]) for search in searches)
    race_both(f"{size} indexed articles, over HTTP", ours, carrot2(peer, searches))


def main() -> None:
    data = arguments(__doc__).data
    for job in (snippets, articles):
        job(data, data.resolve().parent / "peers" / "carrot2")


if __name__ == "__main__":
    main()
