"""Two nodes that replicate as managed clusters do. `make test-faults` runs these."""

import itertools
import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest
from click.testing import CliRunner
from cluster.nodes import two_nodes, wait_for
from warcs import by_record, page, response

import sumlens
from sumlens.cli import main
from sumlens.indexer.reindex import reindex
from sumlens.indexer.storage.removing import remove_document
from sumlens.store.client.cluster import Cluster
from sumlens.store.collections.collection import open_collection

URL = "https://harbour.example/news"


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    with two_nodes(tmp_path_factory.mktemp("nodes")) as both, pytest.MonkeyPatch.context() as patch:
        patch.setenv("SUMLENS_OPENSEARCH_URL", both[0].url)
        with closing(Cluster(both[0].url)) as cluster:
            template = {"settings": {"replication.type": "SEGMENT", "max_result_window": 100}}
            body = {"index_patterns": ["sumlens-lag*"], "template": template}
            cluster.request("PUT", "/_index_template/lagging", body)
            yield cluster


@contextmanager
def cluster_settings(cluster, settings):
    wait_for(cluster.url, status="green")
    cluster.request("PUT", "/_cluster/settings", {"persistent": settings})
    try:
        yield
    finally:
        cluster.request("DELETE", "/" + ",".join(cluster.request("GET", "/sumlens-*/_alias")))
        cluster.request("PUT", "/_cluster/settings", {"persistent": dict.fromkeys(settings)})


def lagging(cluster):
    return cluster_settings(cluster, {"indices.replication.max_bytes_per_sec": "1kb"})


def run(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)))
    assert result.exit_code == 0, result.output
    return result.stdout


def exported(name):
    return list(map(json.loads, run("collections", "export", name).splitlines()))


def write(name, texts, **options):
    documents = [{"id": key, "text": text} for key, text in texts.items()]
    return sumlens.index(name, documents=documents, **options)


def test_a_rebuild_loses_no_acknowledged_write(pair):
    expected = {str(n): f"Old text {n}." for n in range(200)}
    write("lag", {}, shards=6)
    with lagging(pair), ThreadPoolExecutor(1) as pool:
        write("lag", expected)
        on_replicas = pair.request("GET", "/sumlens-lag/_count", preference="_replica")["count"]
        assert on_replicas < len(expected)
        rebuilding = pool.submit(reindex, open_collection(pair, "lag"))
        for n in itertools.takewhile(lambda _: not rebuilding.done(), range(100)):
            changes = {str(n): f"New text {n}.", f"added-{n}": "Added."}
            assert write("lag", changes).failed == []
            remove_document(open_collection(pair, "lag"), str(199 - n))
            expected |= changes
            del expected[str(199 - n)]
        rebuilding.result()
        assert write("lag", expected).unchanged == len(expected)
        assert {row["id"]: row["text"] for row in exported("lag")} == expected


def test_captures_are_settled_though_replicas_lag(pair, tmp_path):
    def add(day):
        urls = [f"{URL}/{n}" for n in range(8)]
        records = [response(url, day, page(f"{url} on {day}")) for url in urls]
        (tmp_path / f"{day}.warc.gz").write_bytes(by_record(records))
        run("index", "lag-web", tmp_path / f"{day}.warc.gz")

    write("lag-web", {}, shards=6)
    with lagging(pair):
        add("2020-01-01")
        add("2021-01-01")
        rows = exported("lag-web")
        newest = [row["date"][:4] for row in rows if not row.get("superseded")]
        assert (len(rows), newest) == (16, ["2021"] * 8)


def test_a_cluster_keeps_what_a_new_replica_would_replay(pair):
    write("replayed", {"a": "Some text."})
    (index,) = pair.request("GET", "/sumlens-replayed").values()
    assert list(index["mappings"]["_source"]) == ["excludes"]
    assert "require" not in str(index["settings"]["index"].get("routing"))


def test_indexes_are_created_where_copies_come_in_threes(pair, tmp_path):
    awareness = {"attributes": "zone", "force.zone.values": "a,b,c", "balance": True}
    settings = {f"cluster.routing.allocation.awareness.{k}": v for k, v in awareness.items()}
    (tmp_path / "a.warc.gz").write_bytes(by_record([response(URL, "2020-01-01", page("tolls"))]))
    with cluster_settings(pair, settings):
        run("index", "zoned", tmp_path / "a.warc.gz")  # captures need the ledger too
        run("reindex", "zoned")
        assert len(exported("zoned")) == 1
        assert open_collection(pair, "zoned").settings()["index.auto_expand_replicas"] == "0-2"
        checks = json.loads(run("doctor", "--json"))["checks"]
        assert {each["check"]: each["verdict"] for each in checks}["rights"] == "ok"
        with pytest.raises(sumlens.SumlensError, match="Ask for 2 replicas"):
            write("other", {}, replicas=1)
