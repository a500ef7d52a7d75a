"""The account of a run. Every input ends up under one of its heads."""

from functools import cached_property

import msgspec

from sumlens.indexer.items import Failure, Noted, Read, Skipped
from sumlens.indexer.streams.origin import SourceName
from sumlens.indexer.support.seen import Seen

MOST_LISTED = 1000
_MOST_SKIPPED_SOURCES = 5


class Placed(msgspec.Struct):
    source: str
    place: str
    doc_id: str


SHARED_ID = Noted("id used by an earlier document of this run")
CLASHING_ID = Noted("id that another file also uses; both are kept, this one with ~ and a suffix")
REPEATED = Noted("document that another file of this run also holds, counted once")
EMPTIED = Noted("empty record whose id keeps its earlier text (see `sumlens collections remove`)")
RECAPTURED = Noted("capture of an unchanged page, whose document has its date")


class Report(msgspec.Struct, dict=True):
    """Its lists hold the first `MOST_LISTED`."""

    indexed: int = 0
    replaced: int = 0
    unchanged: int = 0
    missing: int = 0  # documents that changed files no longer have, and that were kept
    removed: int = 0  # those that were not
    missing_in: dict[str, int] = {}  # both, by file
    skipped: dict[str, int] = {}
    skipped_in: dict[str, list[str]] = {}
    notes: dict[str, int] = {}
    failed: list[Failure] = []
    failed_count: int = 0
    replaced_ids: list[Placed] = []
    shared_ids: list[Placed] = []

    @cached_property
    def failed_paths(self) -> Seen:
        """The files that were not read whole."""
        return Seen()

    @property
    def left_out(self) -> int:
        return sum(self.skipped.values()) + self.failed_count + self.notes.get(SHARED_ID.remark, 0)

    def record(self, item: Skipped | Noted | Failure) -> None:
        if isinstance(item, Skipped):
            self.skipped[item.reason] = self.skipped.get(item.reason, 0) + 1
            named = self.skipped_in.setdefault(item.reason, [])
            if item.source and item.source not in named and len(named) < _MOST_SKIPPED_SOURCES:
                named.append(str(item.source))
        elif isinstance(item, Noted):
            self.notes[item.remark] = self.notes.get(item.remark, 0) + 1
        else:
            self.failed_count += 1
            if isinstance(item.source, SourceName):
                self.failed_paths.add(item.source.origin.path)
            if len(self.failed) < MOST_LISTED:
                self.failed.append(Failure(str(item.source), item.place, item.reason))

    def record_missing(self, source: str, count: int, removed: bool) -> None:
        self.removed += count * removed
        self.missing += count * (not removed)
        if source in self.missing_in or len(self.missing_in) < MOST_LISTED:
            self.missing_in[source] = self.missing_in.get(source, 0) + count

    def record_nothing_read(self) -> None:
        """A run without a document fails, and says why."""
        if not self.failed:
            causes = "; ".join(self.skipped) or "there is no file or record"
            self.record(Failure("", "", f"No document could be read ({causes}). Check the input."))

    def record_shared_id(self, read: Read) -> None:
        self.record(SHARED_ID)
        _list(self.shared_ids, read)

    def record_replaced(self, read: Read) -> None:
        self.replaced += 1
        _list(self.replaced_ids, read)


def _list(listed: list[Placed], read: Read) -> None:
    if len(listed) < MOST_LISTED:
        listed.append(Placed(str(read.source), read.place, read.document.id))
