"""Page through someone else's index, which may have no field to sort by.

A scroll's cursor moves even if its answer is lost, so no page is ever asked for twice.
"""

import re
import time
from collections.abc import Generator
from contextlib import closing, suppress
from itertools import chain, islice

from xxhash import xxh3_64

from sumlens.errors import Unavailable
from sumlens.store.client.cluster import Cluster, Json, Unsearchable, is_passing, total, whole

RESTART_PAUSES = (0.5, 2, 8)
_LASTS = "5m"
_WINDOW = re.compile(r"too large, .*size must be less than or equal to: \[(\d+)\]")


def window_of(refusal: Unsearchable) -> int | None:
    """The index's `max_result_window`, if that was passed. A reader cannot ask for its settings."""
    found = _WINDOW.search(refusal.reason)
    return int(found[1]) if found else None


def scroll(cluster: Cluster, index: str, body: Json) -> Generator[list[Json], None, None]:
    """Every hit once, in pages of at most the body's `size`.

    After a lost page it starts again, and skips the hits already given if they are still the first.
    """
    given, digest = 0, xxh3_64().digest()
    for pause in (*RESTART_PAUSES, None):
        read, order = 0, xxh3_64()
        try:
            with closing(_pages(cluster, index, body)) as pages:
                for hits in pages:
                    old, new = hits[: given - read], hits[given - read :]
                    order.update(_names(old))
                    read += len(old)
                    if read == given and order.digest() != digest:
                        break
                    if new:
                        order.update(_names(new))
                        given = read = read + len(new)
                        digest = order.digest()
                        yield new
        except Unavailable as error:
            if pause is None or not is_passing(error):
                raise
            time.sleep(pause)
            continue
        if order.digest() != digest:
            raise Unavailable(
                f"A page of {index!r} was lost on its way, and reading again gave another order.",
                "Try again; nothing is indexed twice.",
            )
        return


def _names(hits: list[Json]) -> bytes:
    return "".join(f"{hit['_index']}/{hit['_id']}\n" for hit in hits).encode()


def _pages(cluster: Cluster, index: str, body: Json) -> Generator[list[Json], None, None]:
    answer = _open(cluster, index, body)
    cursor = {"scroll_id": answer.get("_scroll_id")}
    try:
        with cluster.noticing_deletion(index):
            left = total(whole(answer))
        while left > 0:
            if not (hits := answer["hits"]["hits"]):  # a proxy has repeated a request by itself
                raise Unavailable(
                    f"{left:,} documents of {index!r} were lost on their way.",
                    "Try again, and check the log of any proxy before the cluster.",
                )
            yield hits
            if (left := left - len(hits)) > 0:
                with cluster.searching(index):
                    more = cursor | {"scroll": _LASTS}
                    answer = whole(cluster.request("POST", "/_search/scroll", more, retry=False))
                cursor = {"scroll_id": answer["_scroll_id"]}
    finally:
        with suppress(Unavailable):  # it expires by itself too
            cluster.request("DELETE", "/_search/scroll", cursor)


def _open(cluster: Cluster, index: str, body: Json) -> Json:
    params: Json = cluster.preference() | {
        "scroll": _LASTS,
        "allow_partial_search_results": "false",
    }
    try:
        with cluster.searching(index):
            whole_body = {"sort": ["_doc"]} | body | {"track_total_hits": True}
            return dict(cluster.request("POST", f"/{index}/_search", whole_body, **params))
    except Unsearchable as refusal:
        window = window_of(refusal)
        if not window or window >= body["size"]:
            raise
    return _open(cluster, index, body | {"size": window})


def search_past_window(cluster: Cluster, index: str, body: Json) -> Json:
    """A search whose `from` and `size` may reach further than the index allows."""
    try:
        return cluster.search(index, body)
    except Unsearchable as refusal:
        if not (window := window_of(refusal)):
            raise
    first = body.get("from", 0)
    paged = {"sort": ["_score"]} | {key: body[key] for key in body if key != "from"}
    with closing(scroll(cluster, index, paged | {"size": window})) as pages:
        hits = list(islice(chain.from_iterable(pages), first, first + body["size"]))
    return {"hits": {"hits": hits}}
