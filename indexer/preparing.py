"""Turn what the readers yield into finished documents: identified, extracted and labelled."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack

from sumlens.indexer.captures.recording import CaptureRecorder
from sumlens.indexer.captures.rendered import with_rendered_text
from sumlens.indexer.captures.segments import with_segments_joined
from sumlens.indexer.extraction.batches import Batch, BatchExtractor
from sumlens.indexer.identity.naming import Namer
from sumlens.indexer.identity.syncing import Remove
from sumlens.indexer.items import Capture, Item, Raw, Read, Skipped
from sumlens.indexer.options import Labels
from sumlens.indexer.report import Report
from sumlens.indexer.storage.document_store import DocumentStore
from sumlens.indexer.storage.ledger_entries import Extracted
from sumlens.indexer.support.seen import Seen
from sumlens.indexer.tables.records import labelled
from sumlens.model.document import fingerprint


class Preparer(ExitStack):
    """Everything that does not become a document to write goes into the report."""

    def __init__(self, store: DocumentStore, labels: Labels, report: Report) -> None:
        super().__init__()
        self._store, self._labels, self._report = store, labels, report
        self._run_ids, self._namer = Seen(), Namer(store, labels, report)
        self._extractor = self.enter_context(BatchExtractor(store, labels, report, self._run_ids))
        self.captures = self.enter_context(
            CaptureRecorder(store, labels, report, self._run_ids, self._extractor)
        )

    def reads(self, items: Iterable[Item]) -> Iterator[Read]:
        """In the order of the items, but for captures that wait for other records."""
        items = with_rendered_text(with_segments_joined(items))
        for batch in self._extractor.batches(self.captures.watch(self._namer.named(items))):
            yield from self._finish(batch)

    def settle_dropped(self, remove: Remove | None) -> None:
        self._namer.dropped.settle(self._run_ids, remove)

    def _finish(self, batch: Batch) -> list[Read]:
        reads: list[Read] = []
        captured: set[str] = set()
        for place, item in enumerate(batch.items):
            if isinstance(item, Capture):
                new = self.captures.record(item, batch, place)
                captured.update(read.document.id for read in new)
                reads += new
            elif isinstance(item, Raw):
                reads += self._file(item, batch, place)
            elif isinstance(item, Read):
                reads.append(self._record(item, batch))
        reads = self.captures.merged_with_stored(reads, captured, batch)
        self._store.remember(batch.to_remember)
        return reads

    def _record(self, read: Read, batch: Batch) -> Read:
        if self._labels:
            read = read._replace(document=labelled(read.document, self._labels))
        if self._run_ids.add(read.document.id):
            self._report.record_shared_id(read)
        self.captures.record_exported(read.document, batch)
        return read

    def _file(self, raw: Raw, batch: Batch, place: int) -> list[Read]:
        key = batch.keys[place]
        entry = batch.cached.get(key)
        if entry and entry.doc_id in self._run_ids:  # this run has written over what it tells of
            self._extractor.extract_again(raw, batch, key)
        elif entry:
            if entry.skipped:
                self._report.record(Skipped(entry.skipped, source=raw.source))
            else:
                self._run_ids.add(entry.doc_id)
                self._report.unchanged += 1
            return []
        reads = [self._record(read, batch) for read in self._extractor.extracted(raw, batch, key)]
        for read in reads:
            batch.to_remember[key] = Extracted(read.document.id, fingerprint(read.document))
        return reads
