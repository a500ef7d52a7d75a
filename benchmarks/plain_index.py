"""An ordinary OpenSearch index of articles, as a peer and as something to attach."""

import json

from harness import TOP, Row, http

KEYWORDS = ("source", "site", "topic", "bias", "authors")
_KINDS = {"text": "text", "title": "text", "date": "date"} | dict.fromkeys(KEYWORDS, "keyword")


def create(engine: str, index: str, articles: list[Row]) -> None:
    properties = {name: {"type": kind} for name, kind in _KINDS.items()}
    mappings = {"dynamic": False, "properties": properties}
    http("PUT", f"{engine}/{index}", {"settings": {"number_of_replicas": 0}, "mappings": mappings})
    for first in range(0, len(articles), 1000):
        actions = (({"index": {"_id": a["id"]}}, a) for a in articles[first : first + 1000])
        lines = "".join(json.dumps(line) + "\n" for action in actions for line in action)
        if http("POST", f"{engine}/{index}/_bulk", lines)["errors"]:
            raise RuntimeError(f"{index} refused some articles")
    http("GET", f"{engine}/{index}/_refresh")


def delete(engine: str, index: str) -> None:
    http("DELETE", f"{engine}/{index}")


def search(engine: str, index: str, body: Row) -> None:
    http("POST", f"{engine}/{index}/_search?request_cache=false", body)


def significant_text(engine: str, index: str, word: str) -> None:
    words = {"words": {"significant_text": {"field": "text", "size": TOP}}}
    sampler = {"sample": {"sampler": {"shard_size": 200}, "aggs": words}}
    search(engine, index, {"size": 0, "query": {"match": {"text": word}}, "aggs": sampler})
