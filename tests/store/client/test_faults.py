"""An OpenSearch that is busy, partial or not OpenSearch, played by a proxy before the real one."""

from contextlib import closing
from uuid import uuid4

import pytest
from proxies import error, relay, serving

import sumlens
import sumlens.connection
from sumlens.errors import NotFound, Unavailable
from sumlens.indexer.items import Read
from sumlens.indexer.options import ReadOptions
from sumlens.indexer.reindex import reindex
from sumlens.indexer.sources.other_index import read_index
from sumlens.store.client import scrolling
from sumlens.store.client.cluster import Cluster, Refused, encode_lines
from sumlens.store.collections import writing
from sumlens.store.collections.collection import ensure_collection, open_collection

BUSY = {"type": "rejected_execution_exception", "reason": "queue is full"}


@pytest.fixture
def faults(cluster, monkeypatch):
    """By the end of a path, what to answer instead: functions of the body and the real call."""
    planned = {}

    def respond(request, sent):
        def real(body):
            return cluster.request(request.command, request.path, body or None)

        if queue := planned.get(request.path.partition("?")[0].rpartition("/")[2]):
            return queue.pop(0)(sent, real)
        return relay(cluster, request.command, request.path, sent)

    with serving(respond) as url, closing(Cluster(url)) as proxied:
        monkeypatch.setattr("sumlens.connection.connect", lambda: proxied)
        monkeypatch.setattr(writing, "RETRY_PAUSES", (0, 0, 0))
        monkeypatch.setattr(scrolling, "RESTART_PAUSES", (0, 0))
        yield planned


@pytest.fixture
def existing(cluster, name):
    ensure_collection(cluster, name)
    return name


def busy(body, real):
    return 429, {"error": BUSY}


def busy_for_the_first_document(body, real):
    items = real(b"".join(body.splitlines(keepends=True)[2:]))["items"]
    return 200, {"items": [{"index": {"status": 429, "error": BUSY}}, *items]}


def partly(change):
    """Changes the answer to a search, or to the last of several."""

    def answer(body, real):
        found = real(body)
        found.get("responses", [found])[-1] |= change
        return 200, found

    return answer


def test_rejected_writes_are_tried_again(faults, existing):
    faults |= {"_mget": [busy], "_bulk": [busy, busy_for_the_first_document]}
    report = sumlens.index(existing, documents=["Red apples.", "More red apples.", "Pears."])
    assert (report.indexed, report.failed, faults) == (3, [], {"_mget": [], "_bulk": []})
    assert sumlens.summarize(collection=existing).subset.documents == 3


def test_retries_end_with_the_cause(faults, existing):
    faults["_bulk"] = [busy] * 4
    with pytest.raises(Unavailable, match="answered 429: queue is full"):
        sumlens.index(existing, documents=["Red apples."])


@pytest.mark.parametrize(
    "partial", [{"timed_out": True}, {"_shards": {"total": 3, "successful": 2, "failed": 1}}]
)
@pytest.mark.parametrize("route", ["_search", "_msearch"])
def test_a_partial_answer_is_an_error(faults, existing, route, partial):
    faults[route] = [partly(partial)]
    with pytest.raises(Unavailable, match="only a part"):
        sumlens.summarize(collection=existing)


def test_one_refused_search_of_several_is_an_error(faults, existing):
    faults["_msearch"] = [partly({"status": 429, "error": BUSY})]
    with pytest.raises(Unavailable, match="answered 429: queue is full"):
        sumlens.summarize(collection=existing)


@pytest.mark.parametrize(
    ("status", "body", "message"),
    [
        (401, "Unauthorized", "Check the user name"),
        (500, {"error": {"code": 7}}, "answered 500"),
        (200, "It works!", "does not answer as OpenSearch does"),
        (200, {"hello": "world"}, "does not answer as OpenSearch does"),
        (200, {}, "does not answer as OpenSearch does"),
    ],
)
def test_an_unexpected_answer_is_explained(faults, status, body, message):
    faults["_mapping"] = [lambda *_: (status, body)]
    with pytest.raises(Unavailable, match=message):
        sumlens.summarize(collection="any")


def passed(body, real):
    return 200, real(body)


def answer_lost(body, real):
    real(body)
    return 504, "Gateway Time-out"


def sent_twice(body, real):
    real(body)
    return passed(body, real)


@pytest.fixture(scope="module")
def theirs(cluster):
    index = f"theirs-{uuid4().hex[:8]}"
    cluster.request("PUT", f"/{index}", {"settings": {"number_of_shards": 2}})
    lines = [line for n in range(900) for line in ({"index": {"_id": n}}, {"body": f"Day {n}."})]
    cluster.request("POST", f"/{index}/_bulk", encode_lines(lines), refresh="true")
    yield index
    cluster.request("DELETE", f"/{index}")


def copied_ids(index):
    items = read_index(sumlens.connection.connect(), index, ReadOptions(text_field="body"))
    return sorted(int(item.document.id) for item in items if isinstance(item, Read))


@pytest.mark.parametrize("before", range(4))
def test_a_lost_page_is_read_again(faults, theirs, before):
    faults["scroll"] = [passed] * before + [answer_lost]
    assert (copied_ids(theirs), faults) == (list(range(900)), {"scroll": []})


def test_a_page_that_a_proxy_skips_is_an_error(faults, theirs):
    faults["scroll"] = [sent_twice]
    with pytest.raises(Unavailable, match="lost on its way"):
        copied_ids(theirs)


def test_pages_that_are_always_lost_end_with_the_cause(faults, theirs):
    faults["scroll"] = [answer_lost] * 20
    with pytest.raises(Unavailable, match="answered 504"):
        copied_ids(theirs)


def test_a_swap_whose_answer_is_lost_has_succeeded(faults, name):
    sumlens.index(name, documents=["Red apples."])
    faults["_aliases"] = [answer_lost]
    reindex(open_collection(sumlens.connection.connect(), name))
    assert sumlens.summarize(collection=name).subset.documents == 1


@pytest.mark.parametrize("route", ["_search", "_msearch"])
@pytest.mark.parametrize(
    "failure",
    [
        error(503, "search_phase_execution_exception", "all shards failed"),
        error(404, "search_context_missing_exception", "No search context found"),
        (200, {"timed_out": False, "_shards": {"total": 2, "successful": 1, "failed": 0}}),
    ],
)
def test_a_reader_is_told_of_a_deletion(faults, cluster, existing, route, failure):
    def delete_meanwhile(body, real):
        open_collection(cluster, existing).delete()
        status, answer = failure
        return (200, {"responses": [answer]}) if route == "_msearch" else (status, answer)

    faults[route] = [delete_meanwhile]
    if failure[0] == 503 and route == "_search":
        faults[route].append(lambda *_: failure)  # the client tries twice
    with pytest.raises(NotFound, match="just been deleted"):
        sumlens.summarize(collection=existing)


@pytest.mark.parametrize("route", ["_mget", "_bulk", "_refresh"])
def test_an_indexer_is_told_of_a_deletion(faults, cluster, existing, route):
    def delete_first(body, real):
        open_collection(cluster, existing).delete()
        try:
            return passed(body, real)
        except Refused as refusal:
            return error(refusal.http_status, refusal.kind, refusal.reason)

    faults[route] = [delete_first]
    with pytest.raises(NotFound, match="just been deleted"):
        sumlens.index(existing, documents=["Red apples."])
