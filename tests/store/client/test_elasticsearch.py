"""Against a stand-in that differs from OpenSearch where Elasticsearch's reference says it does.

The real OpenSearch behind it does the searching, so this is no test of a real Elasticsearch.
"""

import json
import re
from contextlib import closing
from itertools import count
from uuid import uuid4

import pytest
from proxies import error, relay, serving

import sumlens
from sumlens.indexer.reindex import reindex
from sumlens.service.app import create_app
from sumlens.store.catalog import attach
from sumlens.store.client.cluster import Cluster
from sumlens.store.collections.attached_index import Roles
from sumlens.store.collections.collection import open_collection
from sumlens.store.subsets.indexed import IndexedSubset

KEY = "aWQ6c2VjcmV0LWtleQ=="
UNKNOWN = rb"_primary|point_in_time|allow_partial_pit_creation|max_analyzer_offset"


class StandIn:
    def __init__(self, cluster):
        self.cluster = cluster
        self.points = {}  # OpenSearch's id by each one given out; searches may run side by side
        self.used, self.closed = set(), []

    def __call__(self, request, body):
        method, path = request.command, request.path
        if request.headers["Authorization"] != f"ApiKey {KEY}":
            return error(401, "security_exception", "missing authentication credentials")
        if unknown := re.search(UNKNOWN, path.encode() + body):
            return error(400, "illegal_argument_exception", f"unknown [{unknown[0].decode()}]")
        if path == "/":  # a user without the `monitor` privilege
            return error(403, "security_exception", "action [cluster:monitor/main] is unauthorized")
        if (method, path) == ("DELETE", "/_pit"):
            self.closed.append(json.loads(body)["id"])
            point = self.points[self.closed[-1]]
            self.cluster.request(method, "/_search/point_in_time", {"pit_id": [point]})
            return 200, {"succeeded": True, "num_freed": 1}
        if "/_pit?keep_alive=" in path:
            opened = self.cluster.request(method, path.replace("_pit", "_search/point_in_time"))
            return 200, {"id": self.renamed(opened["pit_id"])}
        body = body.replace(b"max_analyzed_offset", b"max_analyzer_offset")
        if not (used := re.search(rb'"pit":\{"id":"(\w+)"', body)):
            return relay(self.cluster, method, path, body)
        self.used.add(used[1])
        point = self.points[used[1].decode()]
        status, answer = relay(self.cluster, method, path, body.replace(used[1], point.encode()))
        latest = self.renamed(point)
        for each in answer.get("responses", [answer]):
            each["pit_id"] = latest
        return status, answer

    def renamed(self, point):
        self.points[name := uuid4().hex] = point
        return name


@pytest.fixture
def elastic(cluster, monkeypatch):
    monkeypatch.setenv("SUMLENS_OPENSEARCH_API_KEY", KEY)
    stand_in = StandIn(cluster)
    with (
        serving(stand_in, [("X-elastic-product", "Elasticsearch")]) as url,
        closing(Cluster(url)) as connected,
    ):
        monkeypatch.setattr("sumlens.connection.connect", lambda: connected)
        yield connected, stand_in


def reports(numbers):
    return [{"id": str(n), "text": f"Then the Coast Guard saved {n} boats."} for n in numbers]


def test_an_answer_on_a_changing_collection_uses_its_point_in_time(elastic, name, monkeypatch):
    sumlens.index(name, documents=reports(range(10)))
    search, numbers = IndexedSubset.search, count(10)

    def write_and_search(subset, *arguments):
        sumlens.index(name, documents=reports([next(numbers)]))
        return search(subset, *arguments)

    monkeypatch.setattr(IndexedSubset, "search", write_and_search)
    summary = sumlens.summarize(collection=name, sample_size=5)
    assert summary.top_sumgrams[0].term_freq == summary.subset.documents
    _, stand_in = elastic
    (closed,) = stand_in.closed
    assert len(stand_in.used) > 1  # it follows the ids that answers give
    assert closed in list(stand_in.points)[1:]


def test_a_rebuild_and_an_attached_index(elastic, name):
    connected, _ = elastic
    sumlens.index(name, documents=reports(range(10)))
    reindex(open_collection(connected, name))
    attached = attach(connected, f"{name}-read", Roles(f"sumlens-{name}", "text"))
    answer = create_app(connected).test_client().get(f"/v1/collections/{name}-read/documents?q=7")
    attached.delete()
    assert answer.json["documents"][0]["highlights"][0]["matches"] == [[27, 28]]
