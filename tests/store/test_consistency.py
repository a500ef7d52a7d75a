"""A collection that changes between any two searches of one answer."""

from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest
from warcs import by_record, page, response

import sumlens
from sumlens.errors import Conflict, NotFound
from sumlens.indexer.reindex import reindex
from sumlens.indexer.storage import removing
from sumlens.store.client.cluster import Cluster
from sumlens.store.collections.collection import open_collection
from sumlens.store.collections.documents import CollectionStore
from sumlens.store.subsets.indexed import IndexedSubset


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


def test_readers_of_a_collection_that_is_deleted_get_it_whole_or_a_404(cluster, client, name):
    def read(route):
        url, fresh = f"/v1/collections/{name}{route}", {"Cache-Control": "no-cache"}
        while (
            answer := client.application.test_client().get(url, headers=fresh)
        ).status_code == 200:
            pass
        return answer.status_code

    for _ in range(3):
        sumlens.index(name, documents=reports(range(20)), shards=4)
        with ThreadPoolExecutor(3) as pool:
            statuses = pool.map(read, ["", "/summary", "/documents"])
            sumlens.summarize(collection=name)
            open_collection(cluster, name).delete()
            assert list(statuses) == [404] * 3


def test_a_write_never_brings_back_a_deleted_ledger(cluster, name):
    sumlens.index(name, documents=[])
    store = CollectionStore(collection := open_collection(cluster, name))
    store.remember({"key": 0})
    collection.delete()
    with pytest.raises(NotFound, match="just been deleted"):
        store.remember({"key": 1})
    assert cluster.request("GET", f"/{collection.alias}*/_alias") == {}


def test_a_capture_is_removed_only_under_the_lock(cluster, client, name, tmp_path, monkeypatch):
    days = "2020-01-01", "2021-01-01"
    records = [response("https://harbour.example/", day, page(day)) for day in days]
    (tmp_path / "a.warc.gz").write_bytes(by_record(records))
    sumlens.index(name, tmp_path / "a.warc.gz")
    collection, listing = open_collection(cluster, name), f"/v1/collections/{name}/documents"
    (newest,) = client.get(listing).json["documents"]
    monkeypatch.setattr(removing, "LOCK_SECONDS", 0)
    with collection.lock("captures"), pytest.raises(Conflict, match="being added"):
        removing.remove_document(collection, newest["doc_id"])
    removing.remove_document(collection, newest["doc_id"])
    (left,) = client.get(listing).json["documents"]
    assert left["doc_details"]["date"].startswith("2020")


def asked_again(client, name, path):
    return client.get(f"/v1/collections/{name}/{path}", headers={"Cache-Control": "no-cache"})


def dated(numbers, **fields):
    return [
        report | {"date": f"20{10 + int(report['id'])}-01-01"} | fields
        for report in reports(numbers)
    ]


@pytest.mark.parametrize("path", ["facets", "trends?term=coast+guard", "contexts?term=coast+guard"])
def test_a_listing_of_a_quiet_collection_takes_one_search(cluster, client, name, path, monkeypatch):
    sumlens.index(name, documents=dated(range(3), kind="boat"))
    first, paths, request = asked_again(client, name, path), [], Cluster.request

    def noted(self, method, path, *arguments, **params):
        paths.append(path.rpartition("/")[2])
        return request(self, method, path, *arguments, **params)

    monkeypatch.setattr(Cluster, "request", noted)
    again = asked_again(client, name, path)
    assert (again.json, again.headers["ETag"]) == (first.json, first.headers["ETag"])
    assert sorted(paths) == ["_mapping", "_search", "_search"]  # one of them reads the state


def test_a_listing_follows_every_change_since_the_last(cluster, client, name):
    def settled(path="facets"):
        first, *later = (asked_again(client, name, path).json for _ in range(3))
        assert later == [first, first]
        return first

    sumlens.index(name, documents=dated(range(3), kind="boat"))
    assert settled()["total"] == 3
    sumlens.index(name, documents=dated([3], crew="four"))
    grown = settled("facets?field=crew")
    assert (grown["total"], grown["histogram"]["periods"][-1]["period"][:4]) == (4, "2013")

    # The same ids, written in the same order, give the same sums.
    open_collection(cluster, name).delete()
    sumlens.index(name, documents=reports(range(4)))
    assert settled()["histogram"] is None
    open_collection(cluster, name).delete()
    assert asked_again(client, name, "facets").status_code == 404
