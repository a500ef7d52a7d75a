"""What readers yield, and the account of a run. Every input ends up under one of its heads."""

from typing import NamedTuple

import msgspec

from sumlens.document import Document
from sumlens.indexer.raw import Raw

MOST_LISTED = 1000


class Read(NamedTuple):
    document: Document
    source: str
    place: str


class Skipped(NamedTuple):
    reason: str


class Noted(NamedTuple):
    """Something worth telling about a document that is indexed all the same."""

    remark: str


class Failure(msgspec.Struct):
    source: str
    place: str
    reason: str

    def __str__(self) -> str:
        return ", ".join(filter(None, (self.source, self.place))) + f": {self.reason}"


SHARED_ID = Noted("id used by an earlier document of this run")
Item = Read | Raw | Skipped | Noted | Failure


class Report(msgspec.Struct):
    indexed: int = 0
    replaced: int = 0
    unchanged: int = 0
    skipped: dict[str, int] = {}
    notes: dict[str, int] = {}
    failed: list[Failure] = []  # the first `MOST_LISTED`
    failed_count: int = 0

    def record(self, item: Skipped | Noted | Failure) -> None:
        if isinstance(item, Skipped):
            self.skipped[item.reason] = self.skipped.get(item.reason, 0) + 1
        elif isinstance(item, Noted):
            self.notes[item.remark] = self.notes.get(item.remark, 0) + 1
        else:
            self.failed_count += 1
            if len(self.failed) < MOST_LISTED:
                self.failed.append(item)
