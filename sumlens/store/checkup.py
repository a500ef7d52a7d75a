"""Check that a cluster is fit for Sumlens."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Literal
from uuid import uuid4

import msgspec

from sumlens.errors import SumlensError
from sumlens.store.catalog import describe, open_any
from sumlens.store.client.cluster import Cluster, Refused
from sumlens.store.collections.attachment import attached_names
from sumlens.store.collections.collection import Collection, collection_names, ensure_collection
from sumlens.store.collections.writing import write_records

_OLDEST = (2, 19)
_LOW_DISK = 5 << 30
_SMALL_HEAP = 1 << 30
_FULL_HEAP_SHARE = 0.9
Verdict = Literal["ok", "warning", "failed"]
Outcome = tuple[Verdict, str]


class Finding(msgspec.Struct):
    check: str
    verdict: Verdict
    detail: str


def check_up(cluster: Cluster) -> Iterator[Finding]:
    try:
        cluster.request("GET", "/", seconds=10)
    except SumlensError as error:
        if not (isinstance(error, Refused) and error.http_status == 403):
            yield Finding("reachability", "failed", str(error))
            return
    yield Finding("reachability", "ok", cluster.address)
    checks = {
        "version": _version,
        "health": _health,
        "disk": _disk,
        "heap": _heap,
        "rights": _rights,
    }
    for name, check in checks.items():
        yield _finding(name, partial(check, cluster))
    names = set(attached_names())
    with suppress(SumlensError):  # the check of rights has said why
        names.update(collection_names(cluster))
    for name in sorted(names):
        yield _finding(f"collection {name}", partial(_collection, cluster, name))


def _finding(name: str, check: Callable[[], Outcome]) -> Finding:
    try:
        return Finding(name, *check())
    except SumlensError as error:
        denied = isinstance(error, Refused) and error.http_status == 403
        return Finding(name, "warning" if denied else "failed", str(error))
    except (KeyError, ValueError, TypeError, ZeroDivisionError):
        return Finding(name, "warning", "The cluster does not report it.")


def _version(cluster: Cluster) -> Outcome:
    version = cluster.request("GET", "/")["version"]
    if version.get("distribution") != "opensearch":
        return "warning", f"Elasticsearch {version['number']} is untested."
    release = f"OpenSearch {version['number']}"
    if tuple(map(int, version["number"].split(".")[:2])) < _OLDEST:
        return "warning", f"{release} is older than the tested 2.19. Upgrade it."
    return "ok", release


def _health(cluster: Cluster) -> Outcome:
    cluster.check_ready()
    return "ok", "Every primary shard is available."


def _disk(cluster: Cluster) -> Outcome:
    nodes = cluster.request("GET", "/_nodes/stats/fs")["nodes"].values()
    free = min(node["fs"]["total"]["available_in_bytes"] for node in nodes)
    detail = f"{free / 1e9:.1f} GB free on the fullest node."
    if free < _LOW_DISK:
        return "warning", f"{detail} Writes stop when it fills."
    return "ok", detail


def _heap(cluster: Cluster) -> Outcome:
    nodes = cluster.request("GET", "/_nodes/stats/jvm")["nodes"].values()
    heaps = [node["jvm"]["mem"] for node in nodes]
    size = min(heap["heap_max_in_bytes"] for heap in heaps)
    # What is not in the old generation is mostly garbage.
    old_pools = [heap["pools"]["old"] for heap in heaps]
    kept = max(pool["used_in_bytes"] / pool["max_in_bytes"] for pool in old_pools)
    detail = (
        f"{size / 1e9:.1f} GB on the smallest node; the fullest old generation is {kept:.0%} used."
    )
    fit = size >= 0.9 * _SMALL_HEAP and kept < _FULL_HEAP_SHARE
    return ("ok", detail) if fit else ("warning", f"{detail} Give OpenSearch more.")


def _rights(cluster: Cluster) -> Outcome:
    collection = ensure_collection(cluster, f"doctor-{uuid4().hex[:12]}")
    try:
        write_records(collection, [{"id": "probe", "text": "A probe."}])
        collection.refresh()
        describe(collection)
    finally:
        collection.delete()
    return "ok", "A scratch collection was created, written, searched and deleted."


def _collection(cluster: Cluster, name: str) -> Outcome:
    collection = open_any(cluster, name)
    info = describe(collection)
    detail = f"Format {info.format}, {info.documents:,} documents."
    fix = f"Unless a rebuild is running, run `sumlens reindex {name}`."
    if isinstance(collection, Collection):
        if collection.holds_writes():
            return "failed", f"{detail} Its writes are held. {fix}"
        if len(collection.generations()) > 1:
            return "warning", f"{detail} A second index of it takes up disk space. {fix}"
    return "ok", detail
