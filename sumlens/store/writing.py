"""Write documents to a collection. Writing one twice changes nothing."""

import time
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple, TypeVar

import msgspec

from sumlens.document import Document
from sumlens.errors import Unavailable
from sumlens.store.cluster import Json, Refused
from sumlens.store.collection import Collection
from sumlens.store.records import fingerprint, index_records

T = TypeVar("T")

_BULK_BYTES = 9_000_000  # the smallest managed instances accept 10 MiB
RETRY_PAUSES = (0.5, 1, 2, 4, 8, 15)
_PASSING_STATUSES = (429, 502, 503, 504)


class Written(NamedTuple):
    outcome: Literal["indexed", "replaced", "unchanged", "failed"]
    reason: str = ""


def write_documents(collection: Collection, documents: Sequence[Document]) -> list[Written]:
    """What became of each document. Their ids must be distinct."""
    known = _patiently(lambda: _fingerprints(collection, [document.id for document in documents]))
    changed = [d for d in documents if d.id not in known or known[d.id] != fingerprint(d)]
    errors: dict[str, str] = {}
    for lines in _bulks(changed):
        _patiently(lambda lines=lines: _send(collection, lines, errors))  # type: ignore[misc]
    outcomes = {d.id: Written("replaced" if d.id in known else "indexed") for d in changed}
    outcomes |= {doc_id: Written("failed", reason) for doc_id, reason in errors.items()}
    return [outcomes.get(document.id, Written("unchanged")) for document in documents]


def _fingerprints(collection: Collection, doc_ids: list[str]) -> dict[str, str]:
    found = collection.cluster.request(
        "POST", f"/{collection.alias}/_mget", {"ids": doc_ids}, stored_fields="fingerprint"
    )["docs"]
    for doc in found:
        if "error" in doc:
            raise _stalled(doc["error"])
    return {doc["_id"]: doc["fields"]["fingerprint"][0] for doc in found if doc["found"]}


def _bulks(documents: Sequence[Document]) -> Iterator[dict[str, bytes]]:
    lines: dict[str, bytes] = {}
    size = 0
    for record in index_records(documents):
        pair = msgspec.json.Encoder().encode_lines([{"index": {"_id": record["id"]}}, record])
        if lines and size + len(pair) > _BULK_BYTES:
            yield lines
            lines, size = {}, 0
        lines[record["id"]] = pair
        size += len(pair)
    if lines:
        yield lines


def _send(collection: Collection, lines: dict[str, bytes], errors: dict[str, str]) -> None:
    """Send the lines, and leave in them only those that are worth another try."""
    answer = collection.cluster.request(
        "POST",
        f"/{collection.alias}/_bulk",
        b"".join(lines.values()),
        require_alias="true",  # or a deleted collection would come back without its mapping
        filter_path="items.*.status,items.*.error",
    )
    stall = None
    for doc_id, item in zip(list(lines), answer["items"], strict=True):
        status, error = item["index"]["status"], item["index"].get("error")
        if error and status != 400:  # the cluster's state is at fault, not this document
            stall = error
            continue
        del lines[doc_id]
        if error:
            errors[doc_id] = _rejection(error.get("caused_by", error)["reason"])
    if stall:
        raise _stalled(stall)


def _rejection(reason: str) -> str:
    if "Limit of total fields" in reason:
        return "Its fields would give the collection more than OpenSearch allows. Leave some out."
    return f"OpenSearch rejected it: {reason}"


def _stalled(error: Json) -> Unavailable:
    return Unavailable(
        f"OpenSearch does not accept writes: {error['reason']}.",
        "Check its disk space and health, then run the command again; nothing is indexed twice.",
    )


def _patiently(attempt: Callable[[], T]) -> T:
    for pause in RETRY_PAUSES:
        try:
            return attempt()
        except Unavailable as error:
            if isinstance(error, Refused) and error.http_status not in _PASSING_STATUSES:
                raise
        time.sleep(pause)
    return attempt()
