"""A collection that changes between any two searches of one answer."""

from itertools import count

import pytest

import sumlens
from sumlens.indexer.reindexing import reindex
from sumlens.store.collection import open_collection
from sumlens.store.indexed import IndexedSubset


def reports(numbers):
    return [{"id": str(n), "text": f"Then the Coast Guard saved {n} boats."} for n in numbers]


@pytest.fixture
def growing(name, monkeypatch):
    sumlens.index(name, documents=reports(range(10)), shards=2)
    search, numbers = IndexedSubset.search, count(10)

    def write_and_search(subset, *arguments):
        sumlens.index(name, documents=reports([next(numbers)]))
        return search(subset, *arguments)

    monkeypatch.setattr(IndexedSubset, "search", write_and_search)
    return name


def test_python_sees_one_state(growing, cluster):
    summary = sumlens.summarize(collection=growing, sample_size=5)
    assert summary.top_sumgrams[0].term_freq == summary.subset.documents
    assert cluster.request("GET", "/_search/point_in_time/_all")["pits"] == []


def test_http_sees_one_state_and_keeps_no_copy(growing, client):
    answer = client.get(f"/v1/collections/{growing}/summary?sample_size=5")
    assert answer.json["top_sumgrams"][0]["term_freq"] == answer.json["subset"]["documents"]
    assert (answer.headers["Cache-Control"], answer.headers.get("ETag")) == ("no-store", None)


def test_an_answer_outlasts_a_rebuild_of_a_changing_collection(cluster, name, monkeypatch):
    sumlens.index(name, documents=reports(range(10)))
    changes = [
        lambda: sumlens.index(name, documents=reports([10])),
        lambda: reindex(open_collection(cluster, name)),
    ]
    sample = IndexedSubset.sample

    def change_and_sample(subset, size):
        if changes:
            changes.pop(0)()
        return sample(subset, size)

    monkeypatch.setattr(IndexedSubset, "sample", change_and_sample)
    summary = sumlens.summarize(collection=name, sample_size=5)
    assert (summary.top_sumgrams[0].term_freq, summary.subset.documents) == (11, 11)
