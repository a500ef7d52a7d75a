"""The ledger's entries. They let a run skip what was extracted, and resume after any crash."""

import msgspec
from xxhash import xxh3_128_hexdigest

from sumlens.model.captures import page_key

PENDING = "pending:"


class Extracted(msgspec.Struct, omit_defaults=True):
    """What some bytes gave when they were extracted."""

    doc_id: str = ""
    fingerprint: str = ""
    skipped: str = ""


class PendingCapture(msgspec.Struct, omit_defaults=True):
    """A capture whose date is still to be added to its document.

    With neither `doc_id` nor `wanted`, it only has its page's newest version chosen again.
    """

    url: str
    time: str
    doc_id: str = ""
    wanted: list[str] = []  # for a revisit: the keys under which its original is remembered
    labels: dict[str, list[str]] = {}

    @property
    def key(self) -> str:
        """Keys sort by page, so that a page's captures are settled together."""
        return f"{PENDING}{page_key(self.url)}:{xxh3_128_hexdigest(msgspec.json.encode(self))}"


def ledger_key(prefix: str, *parts: object) -> str:
    return prefix + xxh3_128_hexdigest(msgspec.msgpack.encode(parts, order="sorted"))


def extraction_key(*parts: object) -> str:
    return ledger_key("memo:", *parts)  # as format 1 stored it


def time_alias(url: str, time: str) -> str:
    """The name by which WARC-Refers-To-Target-URI and -Date know a capture."""
    return f"{page_key(url)} {time}"
