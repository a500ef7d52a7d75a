"""What readers yield, and the account of a run. Every input ends up under one of its heads."""

from typing import NamedTuple

import msgspec

from sumlens.document import Document
from sumlens.indexer.raw import Raw

MOST_LISTED = 1000
_MOST_SKIPPED_SOURCES = 5


class Read(NamedTuple):
    document: Document
    source: str
    place: str


class Skipped(NamedTuple):
    reason: str
    doc_id: str = ""
    source: str = ""


class Noted(NamedTuple):
    """Something worth telling about a document that is indexed all the same."""

    remark: str


class Failure(msgspec.Struct):
    source: str
    place: str
    reason: str

    def __str__(self) -> str:
        return ", ".join(filter(None, (self.source, self.place))) + f": {self.reason}"


class Capture(NamedTuple):
    """A web archive saw a URL."""

    url: str
    time: str  # ISO 8601 in UTC, to the second
    aliases: list[str]  # what its content is known by: digests and record ids
    content: Raw | Skipped | None  # a revisit has none; its aliases are its original's


class Placed(msgspec.Struct):
    source: str
    place: str
    doc_id: str


Item = Read | Raw | Capture | Skipped | Noted | Failure
SHARED_ID = Noted("id used by an earlier document of this run")
EMPTIED = Noted("empty record whose id keeps its earlier text (see `sumlens collections remove`)")
RECAPTURED = Noted("capture of an unchanged page, whose document has its date")


class Report(msgspec.Struct):
    """Its lists hold the first `MOST_LISTED`."""

    indexed: int = 0
    replaced: int = 0
    unchanged: int = 0
    skipped: dict[str, int] = {}
    skipped_in: dict[str, list[str]] = {}
    notes: dict[str, int] = {}
    failed: list[Failure] = []
    failed_count: int = 0
    replaced_ids: list[Placed] = []
    shared_ids: list[Placed] = []

    @property
    def left_out(self) -> int:
        return sum(self.skipped.values()) + self.failed_count + self.notes.get(SHARED_ID.remark, 0)

    def record(self, item: Skipped | Noted | Failure) -> None:
        if isinstance(item, Skipped):
            self.skipped[item.reason] = self.skipped.get(item.reason, 0) + 1
            named = self.skipped_in.setdefault(item.reason, [])
            if item.source and item.source not in named and len(named) < _MOST_SKIPPED_SOURCES:
                named.append(item.source)
        elif isinstance(item, Noted):
            self.notes[item.remark] = self.notes.get(item.remark, 0) + 1
        else:
            self.failed_count += 1
            if len(self.failed) < MOST_LISTED:
                self.failed.append(item)

    def record_shared_id(self, read: Read) -> None:
        self.record(SHARED_ID)
        _list(self.shared_ids, read)

    def record_replaced(self, read: Read) -> None:
        self.replaced += 1
        _list(self.replaced_ids, read)


def _list(listed: list[Placed], read: Read) -> None:
    if len(listed) < MOST_LISTED:
        listed.append(Placed(read.source, read.place, read.document.id))
