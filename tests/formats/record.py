"""Write the current format's record, with `make format-record`. A released one must not change."""

import json
import os
import shutil
import tempfile
from pathlib import Path
from unittest.mock import patch

import msgspec
from formats.test_formats import CURRENT, SECRET, lists_digest, run, sources
from news import NEWS

import sumlens
from sumlens import node
from sumlens.connection import connect
from sumlens.indexer.storage.analysing import index_records
from sumlens.mappings import collection_index, ledger_index
from sumlens.store.collections.collection import open_collection
from sumlens.store.collections.hits import document_as_given


def command(*arguments):
    result = run(*arguments)
    assert result.exit_code == 0, result.output


def stored_records(scratch):
    """The ledger's entries, then the documents as they were sent."""
    given, crawl = sources(scratch)
    sumlens.index("news", crawl, **given)
    collection = open_collection(connect(), "news")
    collection.cluster.refresh(collection.ledger)
    entries = collection.cluster.search(collection.ledger, {"size": 1000, "sort": ["key"]})
    body = {"size": 1000, "sort": ["id"], "_source": True, "stored_fields": ["fingerprint"]}
    documents = list(map(document_as_given, collection.search(body)["hits"]["hits"]))
    return [*(hit["_source"] for hit in entries["hits"]["hits"]), *index_records(documents)]


def write_home(home):
    with patch("secrets.token_urlsafe", return_value=SECRET):
        command("tokens", "create", "loader", "--write", "--collection", "news")
    connect().request("PUT", "/their-articles")
    connect().request("PUT", "/their-articles/_doc/1", {"body": NEWS[0]["text"]}, refresh="true")
    command("attach", "theirs", "--index", "their-articles", "--text-field", "body")
    shutil.copytree(home / "attached", CURRENT / "home" / "attached")
    shutil.copy(home / "tokens.json", CURRENT / "home")


def write_model(scratch):
    examples = ({"text": row["text"], "summary": row["text"].split(". ")[0]} for row in NEWS)
    (scratch / "examples.jsonl").write_text("\n".join(map(json.dumps, examples)))
    command("train", "digest", scratch / "examples.jsonl", "-o", CURRENT / "digest-model.json")


def record(scratch):
    os.environ.pop("SUMLENS_OPENSEARCH_URL", None)  # a node of its own, in which no name is taken
    os.environ["SUMLENS_HOME"] = str(scratch / "home")
    try:
        lines = msgspec.json.Encoder().encode_lines(stored_records(scratch))
        shutil.rmtree(CURRENT, ignore_errors=True)
        write_home(scratch / "home")
    finally:
        node.stop()
    (CURRENT / "records.jsonl").write_bytes(lines)
    bodies = {"collection": collection_index(), "ledger": ledger_index()}
    (CURRENT / "indexes.json").write_bytes(msgspec.json.encode(bodies))
    (CURRENT / "lists.txt").write_text(lists_digest())
    write_model(scratch)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        record(Path(folder))
