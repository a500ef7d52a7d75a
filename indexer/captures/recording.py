"""Turn web captures into documents, and note in the ledger when each was seen."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from functools import cached_property

from msgspec.structs import replace

from sumlens.indexer.extraction.batches import Batch, BatchExtractor
from sumlens.indexer.items import Capture, Item, Raw, Read, Skipped
from sumlens.indexer.options import Labels
from sumlens.indexer.report import RECAPTURED, Report
from sumlens.indexer.storage.document_store import DocumentStore
from sumlens.indexer.storage.ledger_entries import (
    Extracted,
    PendingCapture,
    extraction_key,
    time_alias,
)
from sumlens.indexer.support.seen import Seen
from sumlens.indexer.tables.records import labelled
from sumlens.model.captures import version_id
from sumlens.model.document import Document


class CaptureRecorder(ExitStack):
    """From the first capture on, it holds the collection's lock on captures."""

    def __init__(
        self,
        store: DocumentStore,
        labels: Labels,
        report: Report,
        run_ids: Seen,
        extractor: BatchExtractor,
    ) -> None:
        super().__init__()
        self._store, self._labels, self._report = store, labels, report
        self._run_ids, self._extractor = run_ids, extractor
        self.revisits = Seen()  # the keys of this run's
        self.met_captures = False

    def watch(self, items: Iterable[Item]) -> Iterator[Item]:
        """Takes the lock before the ledger is asked about any capture."""
        for item in items:
            if isinstance(item, Capture) or (isinstance(item, Read) and item.document.captures):
                self._lock()
            yield item

    def _lock(self) -> None:
        if not self.met_captures:
            self.enter_context(self._store.lock())
            self.met_captures = True

    def record_exported(self, document: Document, batch: Batch) -> None:
        """A record may list its captures, as those of an export do."""
        if document.captures and document.url:
            for time in document.captures:
                batch.to_remember[extraction_key(time_alias(document.url, time))] = Extracted(
                    document.id
                )
            pending = PendingCapture(document.url, document.captures[-1], document.id)
            batch.to_remember[pending.key] = pending

    def record(self, capture: Capture, batch: Batch, place: int) -> list[Read]:
        aliases = list(map(extraction_key, capture.aliases))
        pending = PendingCapture(capture.url, capture.time, labels=self._labels)
        if capture.content is None:
            pending.wanted = aliases
            batch.to_remember[pending.key] = pending
            self.revisits.add(pending.key)
            return []
        entry, reads = self._captured_content(capture, capture.content, batch, place)
        if entry:
            batch.to_remember.update(dict.fromkeys(aliases, entry))
        if entry and entry.doc_id:
            pending.doc_id = entry.doc_id
            batch.to_remember[pending.key] = pending
            if self._run_ids.add(entry.doc_id) or not reads:
                self._recaptured()
                return []
        return reads

    def _captured_content(
        self, capture: Capture, content: Raw | Skipped, batch: Batch, place: int
    ) -> tuple[Extracted | None, list[Read]]:
        if isinstance(content, Skipped):
            self._report.record(content._replace(source=capture.url))
            return Extracted(skipped=content.reason), []
        key = batch.keys[place]
        if entry := batch.cached.get(key):
            if entry.skipped:
                self._report.record(Skipped(entry.skipped, source=content.source))
            return entry, []
        for read in self._extractor.extracted(content, batch, key):
            document = labelled(read.document, self._labels)
            document.id = version_id(capture.url, document.text)
            if document.date:
                document.fields["published"] = document.date
            document.date, document.captures = capture.time, [capture.time]
            batch.to_remember[key] = entry = Extracted(document.id)
            return entry, [read._replace(document=document)]
        remembered = batch.to_remember.get(key)
        return remembered if isinstance(remembered, Extracted) else None, []

    def merged_with_stored(self, reads: list[Read], captured: set[str], batch: Batch) -> list[Read]:
        """Those still to write. `captured` are the ids that come from captures."""
        if not (held := self._stored_versions(reads, batch)):
            return reads
        merged = []
        for read in reads:
            earlier = held.get(read.document.id)
            if earlier and earlier.id in captured:
                self._recaptured()
            else:
                merged.append(read._replace(document=_with_captures_of(earlier, read.document)))
        return merged

    def _stored_versions(self, reads: list[Read], batch: Batch) -> dict[str, Document]:
        """A page that loses a version to another document must choose its newest again."""
        if not (reads and (self.met_captures or self._had_captures)):
            return {}
        held = self._store.documents([read.document.id for read in reads])
        for document, _, _ in reads:
            earlier = held.get(document.id)
            if earlier and earlier.url and earlier.page and earlier.page != document.page:
                self._lock()
                pending = PendingCapture(earlier.url, earlier.captures[-1])
                batch.to_remember[pending.key] = pending
                del held[document.id]
        return held

    @cached_property
    def _had_captures(self) -> bool:
        return self._store.has_captures()

    def _recaptured(self) -> None:
        self._report.unchanged += 1
        self._report.record(RECAPTURED)


def _with_captures_of(earlier: Document | None, document: Document) -> Document:
    """Reading an export back must not drop the captures that were added since."""
    if earlier is None or not earlier.captures:
        return document
    captures = sorted({*earlier.captures, *document.captures})
    return replace(document, captures=captures, date=captures[0], superseded=earlier.superseded)
