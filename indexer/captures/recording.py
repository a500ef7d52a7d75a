"""Turn web captures into documents, and note in the ledger when each was seen."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from functools import cached_property

from msgspec.structs import replace

from sumlens.indexer.captures.ledger import Memo, Sighting, memo_key, time_alias
from sumlens.indexer.chunks import Chunk, ChunkExtractor
from sumlens.indexer.labels import Labels, labelled
from sumlens.indexer.raw import Raw
from sumlens.indexer.report import RECAPTURED, Capture, Item, Read, Report, Skipped
from sumlens.indexer.seen import Seen
from sumlens.indexer.shelf import Shelf
from sumlens.model.captures import version_id
from sumlens.model.document import Document


class CaptureRecorder(ExitStack):
    """From the first capture on, it holds the collection's lock on captures."""

    def __init__(
        self, shelf: Shelf, labels: Labels, report: Report, run_ids: Seen, extractor: ChunkExtractor
    ) -> None:
        super().__init__()
        self._shelf, self._labels, self._report = shelf, labels, report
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
            self.enter_context(self._shelf.lock())
            self.met_captures = True

    def record_exported(self, document: Document, chunk: Chunk) -> None:
        """A record may list its captures, as those of an export do."""
        if document.captures and document.url:
            for time in document.captures:
                chunk.to_remember[memo_key(time_alias(document.url, time))] = Memo(document.id)
            sighting = Sighting(document.url, document.captures[-1], document.id)
            chunk.to_remember[sighting.key] = sighting

    def record(self, capture: Capture, chunk: Chunk, place: int) -> list[Read]:
        aliases = list(map(memo_key, capture.aliases))
        sighting = Sighting(capture.url, capture.time, labels=self._labels)
        if capture.content is None:
            sighting.wanted = aliases
            chunk.to_remember[sighting.key] = sighting
            self.revisits.add(sighting.key)
            return []
        memo, reads = self._captured_content(capture, capture.content, chunk, place)
        if memo:
            chunk.to_remember.update(dict.fromkeys(aliases, memo))
        if memo and memo.doc_id:
            sighting.doc_id = memo.doc_id
            chunk.to_remember[sighting.key] = sighting
            if self._run_ids.add(memo.doc_id) or not reads:
                self._recaptured()
                return []
        return reads

    def _captured_content(
        self, capture: Capture, content: Raw | Skipped, chunk: Chunk, place: int
    ) -> tuple[Memo | None, list[Read]]:
        if isinstance(content, Skipped):
            self._report.record(content._replace(source=capture.url))
            return Memo(skipped=content.reason), []
        key = chunk.keys[place]
        if memo := chunk.memos.get(key):
            if memo.skipped:
                self._report.record(Skipped(memo.skipped, source=content.source))
            return memo, []
        for read in self._extractor.extracted(content, chunk, key):
            document = labelled(read.document, self._labels)
            document.id = version_id(capture.url, document.text)
            if document.date:
                document.fields["published"] = document.date
            document.date, document.captures = capture.time, [capture.time]
            chunk.to_remember[key] = memo = Memo(document.id)
            return memo, [read._replace(document=document)]
        remembered = chunk.to_remember.get(key)
        return remembered if isinstance(remembered, Memo) else None, []

    def merged_with_stored(self, reads: list[Read], captured: set[str], chunk: Chunk) -> list[Read]:
        """Those still to write. `captured` are the ids that come from captures."""
        if not (held := self._stored_versions(reads, chunk)):
            return reads
        merged = []
        for read in reads:
            earlier = held.get(read.document.id)
            if earlier and earlier.id in captured:
                self._recaptured()
            else:
                merged.append(read._replace(document=_with_captures_of(earlier, read.document)))
        return merged

    def _stored_versions(self, reads: list[Read], chunk: Chunk) -> dict[str, Document]:
        """A page that loses a version to another document must choose its newest again."""
        if not (reads and (self.met_captures or self._had_captures)):
            return {}
        held = self._shelf.documents([read.document.id for read in reads])
        for document, _, _ in reads:
            earlier = held.get(document.id)
            if earlier and earlier.url and earlier.page and earlier.page != document.page:
                self._lock()
                sighting = Sighting(earlier.url, earlier.captures[-1])
                chunk.to_remember[sighting.key] = sighting
                del held[document.id]
        return held

    @cached_property
    def _had_captures(self) -> bool:
        return self._shelf.has_captures()

    def _recaptured(self) -> None:
        self._report.unchanged += 1
        self._report.record(RECAPTURED)


def _with_captures_of(earlier: Document | None, document: Document) -> Document:
    """Reading an export back must not drop the captures that were added since."""
    if earlier is None or not earlier.captures:
        return document
    captures = sorted({*earlier.captures, *document.captures})
    return replace(document, captures=captures, date=captures[0], superseded=earlier.superseded)
