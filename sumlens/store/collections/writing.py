"""Write analysed records to a collection. Writing one twice changes nothing."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

from sumlens.errors import SumlensError, Unavailable
from sumlens.store.client.cluster import Cluster, Json, Refused, deleted, encode_lines, is_passing
from sumlens.store.collections.collection import Collection

T = TypeVar("T")

_BULK_BYTES = 9_000_000  # the smallest managed instances accept 10 MiB
_DOCUMENT_AT_FAULT = (400, 409)  # it is invalid, or has changed since it was read
RETRY_PAUSES = (0.5, 1, 2, 4, 8, 15)


def write_records(
    collection: Collection, records: Iterable[Json], conditions: dict[str, Json] | None = None
) -> dict[str, str]:
    """Their ids must be distinct. Returns the reasons for rejections, by id."""
    errors: dict[str, str] = {}
    for lines in _bulks(records, conditions or {}):
        try:
            # Without its alias, a deleted collection would come back without its mapping.
            errors |= send_bulk(collection.cluster, collection.alias, lines, require_alias="true")
        except Refused as refusal:
            if refusal.http_status != 413 or len(lines) > 1:  # a huge document travels alone
                raise
            errors |= dict.fromkeys(lines, "It is larger than OpenSearch accepts. Split it.")
    return errors


def stored_fingerprints(collection: Collection, doc_ids: Sequence[str]) -> dict[str, str]:
    found = get_many(collection.cluster, collection.alias, doc_ids, stored_fields="fingerprint")
    return {doc_id: doc["fields"]["fingerprint"][0] for doc_id, doc in found.items()}


def get_many(cluster: Cluster, index: str, ids: Sequence[str], **params: Any) -> dict[str, Json]:
    """Those that exist, as last written, refreshed or not."""

    def attempt() -> dict[str, Json]:
        with cluster.noticing_deletion(index):
            docs = cluster.request("POST", f"/{index}/_mget", {"ids": ids}, **params)["docs"]
        for doc in docs:
            if "error" in doc:
                raise _stalled(doc["error"])
        return {doc["_id"]: doc for doc in docs if doc["found"]}

    return with_retries(attempt) if ids else {}


def delete_many(cluster: Cluster, index: str, ids: Iterable[str]) -> dict[str, str]:
    lines = {key: encode_lines([{"delete": {"_id": key}}]) for key in ids}
    return send_bulk(cluster, index, lines)


def index_lines(key: str, record: Json, **condition: int) -> bytes:
    return encode_lines([{"index": {"_id": key, **condition}}, record])


def _bulks(records: Iterable[Json], conditions: dict[str, Json]) -> Iterator[dict[str, bytes]]:
    lines: dict[str, bytes] = {}
    size = 0
    for record in records:
        pair = index_lines(record["id"], record, **conditions.get(record["id"], {}))
        if lines and size + len(pair) > _BULK_BYTES:
            yield lines
            lines, size = {}, 0
        lines[record["id"]] = pair
        size += len(pair)
    if lines:
        yield lines


def send_bulk(
    cluster: Cluster, index: str, lines: dict[str, bytes], **params: Any
) -> dict[str, str]:
    """Send each id's action until it is done or rejected. Returns the reasons for rejections."""
    errors = {}

    def attempt() -> None:
        body = b"".join(lines.values())
        wanted = "items.*.status,items.*.error"
        with cluster.noticing_deletion(index):
            answer = cluster.request("POST", f"/{index}/_bulk", body, filter_path=wanted, **params)
        stall = None
        for doc_id, item in zip(list(lines), answer["items"], strict=True):
            (outcome,) = item.values()
            error = outcome.get("error")
            if error and outcome["status"] not in _DOCUMENT_AT_FAULT:
                stall = error
                continue
            del lines[doc_id]
            if error:
                errors[doc_id] = _rejection(_reason(error.get("caused_by", error)))
        if stall:
            raise _stalled(stall)

    if lines:
        with_retries(attempt)
    return errors


def _reason(error: Json) -> str:
    """A Java exception without a message has a null reason."""
    return str(error.get("reason") or error.get("type"))


def _rejection(reason: str) -> str:
    if "Limit of total fields" in reason:
        return "Its fields would give the collection more than OpenSearch allows. Leave some out."
    return f"OpenSearch rejected it: {reason}"


def _stalled(error: Json) -> SumlensError:
    if error.get("type") == "index_not_found_exception":
        return deleted()
    reason, first = _reason(error), "Check its disk space and health"
    if "FORBIDDEN/8/" in reason:  # the write block that a rebuild sets
        first = "Let `sumlens reindex` end or, if it was killed, repeat it"
    return Unavailable(
        f"OpenSearch does not accept writes: {reason}.",
        f"{first}, then send the documents again; nothing is indexed twice.",
    )


def with_retries(attempt: Callable[[], T]) -> T:
    for pause in RETRY_PAUSES:
        try:
            return attempt()
        except Unavailable as error:
            if not is_passing(error):
                raise
        time.sleep(pause)
    return attempt()
