"""Nodes are killed under a running indexer and service. `make test-faults` runs these."""

import itertools
import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from cluster.nodes import two_nodes, wait_for

import sumlens
from sumlens.service.app import create_app
from sumlens.store.client.cluster import Cluster
from sumlens.store.collections import writing

NAMES = ["Red Cross", "Corpus Christi", "Coast Guard", "Port Aransas", "Gulf Coast"]
FRESH = {"Cache-Control": "no-cache"}


def documents(first, count):
    for number in range(first, first + count):
        rng = random.Random(number)
        text = " ".join(
            f"People near {rng.choice(NAMES)} counted {rng.random()} boats." for _ in range(3)
        )
        yield {"id": str(number), "text": text}


@pytest.fixture(scope="module")
def nodes(tmp_path_factory):
    with two_nodes(tmp_path_factory.mktemp("nodes")) as both, pytest.MonkeyPatch.context() as patch:
        patch.setenv("SUMLENS_OPENSEARCH_URL", both[0].url)
        yield both


@pytest.fixture
def service(nodes):
    wait_for(nodes[0].url, nodes=2, status="green")
    with closing(Cluster(nodes[0].url)) as cluster:
        yield create_app(cluster).test_client()


def summary(service, name):
    answer = service.get(f"/v1/collections/{name}/summary?sample_size=50", headers=FRESH)
    if answer.status_code != 200:
        assert (answer.status_code, answer.headers["Retry-After"]) == (503, "5")
        return None
    return answer.json["subset"]["documents"], [
        (g["ngram"], g["term_freq"]) for g in answer.json["top_sumgrams"]
    ]


def test_a_lost_node_costs_nothing_with_a_replica_and_all_without(nodes, service):
    for name, replicas in (("copied", 1), ("single", 0)):
        sumlens.index(name, documents=documents(0, 500), shards=4, replicas=replicas)
    wait_for(nodes[0].url, status="green")
    whole = summary(service, "copied")
    assert whole[0] == 500
    assert summary(service, "single") == whole
    nodes[1].kill()
    assert {str(summary(service, "copied")) for _ in range(20)} <= {str(whole), "None"}
    wait_for(nodes[0].url, nodes=1)
    assert sumlens.index("copied", documents=documents(0, 500)).unchanged == 500
    assert summary(service, "copied") == whole
    assert summary(service, "single") is None  # two of its shards are gone
    nodes[1].start()
    wait_for(nodes[0].url, status="green")
    assert summary(service, "single") == whole


def test_a_kill_during_indexing_and_queries_loses_nothing_acknowledged(nodes, service):
    acknowledged, answers = [], []

    def write():
        for first in range(0, 4000, 100):
            assert sumlens.index("killed", documents=documents(first, 100), shards=2).failed == []
            acknowledged.append(first)

    def write_until_refused():
        with pytest.raises(sumlens.SumlensError, match="cannot be reached"):
            write()

    with ThreadPoolExecutor(1) as pool, pytest.MonkeyPatch.context() as patch:
        patch.setattr(writing, "RETRY_PAUSES", (0.1,))
        writer = pool.submit(write_until_refused)
        while len(acknowledged) < 5 and not writer.done():
            time.sleep(0.01)
        for number in itertools.takewhile(lambda _: not writer.done(), itertools.count()):
            answers.append(summary(service, "killed"))
            if number == 3:
                nodes[0].kill()
        writer.result()
    assert summary(service, "killed") is None
    nodes[0].start()
    wait_for(nodes[0].url, nodes=2, status="green")
    written = 100 * len(acknowledged)
    assert sumlens.index("killed", documents=documents(0, written)).unchanged == written
    assert summary(service, "killed")[0] >= written
    # Each answer given meanwhile is that of one state of the collection. Shards refresh one by
    # one, so a state may hold any part of the last batch.
    for total, counts in filter(None, answers):
        part = total % 100
        texts = [document["text"].lower() for document in documents(0, total - part)]
        for ngram, count in counts:
            assert 0 <= count - sum(ngram in text for text in texts) <= part, (ngram, total)


def test_a_write_block_stops_the_run_with_its_cause(nodes, service, monkeypatch):
    monkeypatch.setattr(writing, "RETRY_PAUSES", (0.1,))
    sumlens.index("blocked", documents=documents(0, 10))
    with closing(Cluster(nodes[0].url)) as cluster:
        cluster.request("PUT", "/sumlens-blocked/_block/write")
        with pytest.raises(sumlens.SumlensError, match=r"does not accept writes.*blocked"):
            sumlens.index("blocked", documents=documents(0, 20))
        assert summary(service, "blocked")[0] == 10
        cluster.request("PUT", "/sumlens-blocked/_settings", {"index.blocks.write": None})
    assert sumlens.index("blocked", documents=documents(0, 20)).indexed == 10
