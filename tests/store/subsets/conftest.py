from uuid import uuid4

import pytest

import sumlens
from sumlens.store.catalog import attach, open_any
from sumlens.store.client.cluster import Cluster, encode_lines
from sumlens.store.collections.attached_index import Roles


@pytest.fixture(scope="module")
def collections(cluster, new_name, request):
    """The module's RECORDS in one shard, in three, and in an attached index of two."""
    records = request.module.RECORDS
    names = {kind: new_name() for kind in ("one", "three")}
    for name, shards in zip(names.values(), (1, 3), strict=True):
        sumlens.index(name, documents=records, shards=shards)
    index = f"theirs-{uuid4().hex[:8]}"
    cluster.request("PUT", f"/{index}", {"settings": {"number_of_shards": 2}})
    lines = [line for record in records for line in ({"index": {"_id": record["id"]}}, record)]
    assert not cluster.request("POST", f"/{index}/_bulk", encode_lines(lines))["errors"]
    cluster.refresh(index)
    theirs = attach(cluster, index, Roles(index, "text"))
    yield {kind: open_any(cluster, name) for kind, name in names.items()} | {"attached": theirs}
    theirs.delete()
    cluster.request("DELETE", f"/{index}")


@pytest.fixture(params=["one", "three", "attached"])
def collection(request, collections):
    return collections[request.param]


@pytest.fixture
def ask(client, collection):
    def post(route, status=200, **parameters):
        path = f"/v1/collections/{collection.layout.collection}/{route}"
        answer = client.post(path, json=parameters)
        assert answer.status_code == status, answer.text
        return answer.json

    return post


@pytest.fixture
def requests(monkeypatch):
    sent, send = [], Cluster.request

    def noting(self, method, path, *arguments, **params):
        sent.append(path)
        return send(self, method, path, *arguments, **params)

    monkeypatch.setattr(Cluster, "request", noting)
    return sent
