"""Turn what the readers yield into finished documents: identified, extracted and labelled."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack

from sumlens.indexer.captures.ledger import Memo
from sumlens.indexer.captures.recording import CaptureRecorder
from sumlens.indexer.chunks import Chunk, ChunkExtractor
from sumlens.indexer.identity.naming import Namer
from sumlens.indexer.labels import Labels, labelled
from sumlens.indexer.raw import Raw
from sumlens.indexer.report import Capture, Item, Read, Report, Skipped
from sumlens.indexer.seen import Seen
from sumlens.indexer.shelf import Shelf
from sumlens.model.document import fingerprint


class Preparer(ExitStack):
    """Everything that does not become a document to write goes into the report."""

    def __init__(self, shelf: Shelf, labels: Labels, report: Report) -> None:
        super().__init__()
        self._shelf, self._labels, self._report = shelf, labels, report
        self._run_ids, self._namer = Seen(), Namer(shelf, labels, report)
        self._extractor = self.enter_context(ChunkExtractor(shelf, labels, report, self._run_ids))
        self.captures = self.enter_context(
            CaptureRecorder(shelf, labels, report, self._run_ids, self._extractor)
        )

    def reads(self, items: Iterable[Item]) -> Iterator[Read]:
        """In the order of the items."""
        for chunk in self._extractor.chunks(self.captures.watch(self._namer.named(items))):
            yield from self._finish(chunk)

    def settle_dropped(self, sync: bool) -> None:
        self._namer.dropped.settle(self._run_ids, sync)

    def _finish(self, chunk: Chunk) -> list[Read]:
        reads: list[Read] = []
        captured: set[str] = set()
        for place, item in enumerate(chunk.items):
            if isinstance(item, Capture):
                new = self.captures.record(item, chunk, place)
                captured.update(read.document.id for read in new)
                reads += new
            elif isinstance(item, Raw):
                reads += self._file(item, chunk, place)
            elif isinstance(item, Read):
                reads.append(self._record(item, chunk))
        reads = self.captures.merged_with_stored(reads, captured, chunk)
        self._shelf.remember(chunk.to_remember)
        return reads

    def _record(self, read: Read, chunk: Chunk) -> Read:
        if self._labels:
            read = read._replace(document=labelled(read.document, self._labels))
        if self._run_ids.add(read.document.id):
            self._report.record_shared_id(read)
        self.captures.record_exported(read.document, chunk)
        return read

    def _file(self, raw: Raw, chunk: Chunk, place: int) -> list[Read]:
        key = chunk.keys[place]
        memo = chunk.memos.get(key)
        if memo and memo.doc_id in self._run_ids:  # this run has written over what it tells of
            self._extractor.extract_again(raw, chunk, key)
        elif memo:
            if memo.skipped:
                self._report.record(Skipped(memo.skipped, source=raw.source))
            else:
                self._run_ids.add(memo.doc_id)
                self._report.unchanged += 1
            return []
        reads = [self._record(read, chunk) for read in self._extractor.extracted(raw, chunk, key)]
        for read in reads:
            chunk.to_remember[key] = Memo(read.document.id, fingerprint(read.document))
        return reads
