"""Turn what the readers yield into finished documents: extracted, labelled and identified."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec.structs import replace

from sumlens.captures import version_id
from sumlens.document import Document, fingerprint, size_of
from sumlens.indexer.raw import NOTE, Raw
from sumlens.indexer.records import RecordReader, content_id, keep_roles_apart
from sumlens.indexer.report import (
    EMPTIED,
    RECAPTURED,
    Capture,
    Failure,
    Item,
    Noted,
    Read,
    Report,
    Skipped,
)
from sumlens.indexer.seen import Seen
from sumlens.indexer.shelf import Shelf
from sumlens.indexer.sightings import Memo, Sighting, memo_key, time_alias

if TYPE_CHECKING:
    from sumlens.indexer.extraction import Extractor

Labels = dict[str, list[str]]
Extraction = Future[dict[str, Any] | Skipped | Failure]

_CHUNK_ITEMS = 200
_CHUNK_BYTES = 8_000_000


@dataclass
class _Chunk:
    items: list[Item]
    keys: dict[int, str] = field(default_factory=dict)  # by place, of items that hold bytes
    memos: dict[str, Memo] = field(default_factory=dict)  # by key, where still true
    extractions: dict[str, Extraction] = field(default_factory=dict)  # for the other keys
    to_remember: dict[str, object] = field(default_factory=dict)


class Preparer(ExitStack):
    """Everything that does not become a document to write goes into the report."""

    def __init__(self, shelf: Shelf, labels: Labels, report: Report) -> None:
        super().__init__()
        self._shelf, self._labels, self._report = shelf, labels, report
        self._ids, self._anonymous = Seen(), Seen()
        self.revisits = Seen()  # the keys of this run's
        self.met_captures = False

    @cached_property
    def _extractor(self) -> "Extractor":
        from sumlens.indexer.extraction import Extractor

        return self.enter_context(Extractor())

    def reads(self, items: Iterable[Item]) -> Iterator[Read]:
        """In the order of the items. One chunk is extracted while the one before is finished."""
        started: deque[_Chunk] = deque(maxlen=2)
        for chunk in _chunks(items):
            self._start(chunk, started[-1] if started else _Chunk([]))
            started.append(chunk)
            if len(started) == 2:
                yield from self._finish(started[0])
        if started:
            yield from self._finish(started[-1])

    def _start(self, chunk: _Chunk, previous: _Chunk) -> None:
        raws: dict[str, Raw] = {}
        for place, item in enumerate(chunk.items):
            if isinstance(item, Capture) or (isinstance(item, Read) and item.document.captures):
                self._meet_captures()
            raw = item.content if isinstance(item, Capture) else item
            if isinstance(raw, Raw):
                # A capture's labels are added later, as those of each run that saw it.
                labels = self._labels if raw is item else None
                chunk.keys[place] = memo_key(raw.kind, raw.content, raw.charset, raw.known, labels)
                raws[chunk.keys[place]] = raw
        memos = msgspec.convert(self._shelf.recall(list(raws)), dict[str, Memo])
        stored = self._shelf.fingerprints([memo.doc_id for memo in memos.values() if memo.doc_id])
        for key, raw in raws.items():
            if key in memos and self._still_true(memos[key], stored):
                chunk.memos[key] = memos[key]
            else:
                running = previous.extractions.get(key)
                chunk.extractions[key] = running or self._extractor.submit(raw)

    def _meet_captures(self) -> None:
        if not self.met_captures:
            self.enter_context(self._shelf.lock())
            self.met_captures = True

    def _still_true(self, memo: Memo, stored: dict[str, str]) -> bool:
        if memo.fingerprint:
            return stored.get(memo.doc_id) == memo.fingerprint
        return bool(memo.skipped) or memo.doc_id in stored or memo.doc_id in self._ids

    def _finish(self, chunk: _Chunk) -> Iterator[Read]:
        reads: list[Read] = []
        captured: set[str] = set()
        for place, item in enumerate(chunk.items):
            if isinstance(item, Capture):
                new = self._capture(item, chunk, place)
                captured.update(read.document.id for read in new)
                reads += new
            elif isinstance(item, Raw):
                reads += self._file(item, chunk, place)
            elif isinstance(item, Read):
                reads.append(self._record(item, chunk))
            else:
                self._report.record(item)
        emptied = [item.doc_id for item in chunk.items if isinstance(item, Skipped) and item.doc_id]
        for _ in self._shelf.fingerprints([i for i in emptied if i not in self._ids]):
            self._report.record(EMPTIED)
        held = self._replaced_captures(reads, chunk)
        self._shelf.remember(chunk.to_remember)
        for read in reads:
            earlier = held.get(read.document.id)
            if earlier and earlier.id in captured:
                self._recaptured()
            else:
                yield read._replace(document=_with_captures_of(earlier, read.document))

    def _replaced_captures(self, reads: list[Read], chunk: _Chunk) -> dict[str, Document]:
        """A page that loses a version to another document must choose its newest again."""
        if not (reads and (self.met_captures or self._had_captures)):
            return {}
        held = self._shelf.documents([read.document.id for read in reads])
        for document, _, _ in reads:
            earlier = held.get(document.id)
            if earlier and earlier.url and earlier.page and earlier.page != document.page:
                self._meet_captures()
                sighting = Sighting(earlier.url, earlier.captures[-1])
                chunk.to_remember[sighting.key] = sighting
                del held[document.id]
        return held

    @cached_property
    def _had_captures(self) -> bool:
        return self._shelf.has_captures()

    def _record(self, read: Read, chunk: _Chunk) -> Read:
        document = self._labelled(read.document)
        if not document.id:
            # Made from the content, so that a second run finds it. Equal records each count.
            digest = content_id(document)
            repeats = self._anonymous.add(digest)
            document.id = f"{digest}-{repeats + 1}" if repeats else digest
        if self._ids.add(document.id):
            self._report.record_shared_id(read._replace(document=document))
        if document.captures and document.url:
            for time in document.captures:
                chunk.to_remember[memo_key(time_alias(document.url, time))] = Memo(document.id)
            sighting = Sighting(document.url, document.captures[-1], document.id)
            chunk.to_remember[sighting.key] = sighting
        return read._replace(document=document)

    def _file(self, raw: Raw, chunk: _Chunk, place: int) -> list[Read]:
        key = chunk.keys[place]
        memo = chunk.memos.get(key)
        if memo and memo.doc_id in self._ids:  # this run has written over what the memo tells of
            chunk.extractions[key] = self._extractor.submit(raw)
        elif memo:
            if memo.skipped:
                self._report.record(Skipped(memo.skipped, source=raw.source))
            else:
                self._ids.add(memo.doc_id)
                self._report.unchanged += 1
            return []
        reads = [self._record(read, chunk) for read in self._extracted(raw, chunk, key)]
        for read in reads:
            chunk.to_remember[key] = Memo(read.document.id, fingerprint(read.document))
        return reads

    def _capture(self, capture: Capture, chunk: _Chunk, place: int) -> list[Read]:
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
            if self._ids.add(memo.doc_id) or not reads:
                self._recaptured()
                return []
        return reads

    def _captured_content(
        self, capture: Capture, content: Raw | Skipped, chunk: _Chunk, place: int
    ) -> tuple[Memo | None, list[Read]]:
        if isinstance(content, Skipped):
            self._report.record(content._replace(source=capture.url))
            return Memo(skipped=content.reason), []
        key = chunk.keys[place]
        if memo := chunk.memos.get(key):
            if memo.skipped:
                self._report.record(Skipped(memo.skipped, source=content.source))
            return memo, []
        for read in self._extracted(content, chunk, key):
            document = self._labelled(read.document)
            document.id = version_id(capture.url, document.text)
            if document.date:
                document.fields["published"] = document.date
            document.date, document.captures = capture.time, [capture.time]
            chunk.to_remember[key] = memo = Memo(document.id)
            return memo, [read._replace(document=document)]
        remembered = chunk.to_remember.get(key)
        return remembered if isinstance(remembered, Memo) else None, []

    def _extracted(self, raw: Raw, chunk: _Chunk, key: str) -> list[Read]:
        outcome = chunk.extractions[key].result()
        if isinstance(outcome, Skipped):
            chunk.to_remember[key] = Memo(skipped=outcome.reason)
            items: Iterable[Item] = [outcome._replace(source=raw.source)]
        elif isinstance(outcome, Failure):
            items = [Failure(raw.source, raw.place, outcome.reason)]
        else:
            record = outcome | raw.known
            if remark := record.pop(NOTE, None):
                self._report.record(Noted(remark))
            items = RecordReader(raw.source).read(record, raw.place)
        reads = []
        for item in items:
            if isinstance(item, Read):
                reads.append(item)
            elif not isinstance(item, Raw | Capture):
                self._report.record(item)
        return reads

    def _labelled(self, document: Document) -> Document:
        if not self._labels:
            return document
        labels = {name: v[0] if len(v) == 1 else v for name, v in self._labels.items()}
        labelled = replace(document, fields=document.fields | labels)
        keep_roles_apart(labelled)
        return labelled

    def _recaptured(self) -> None:
        self._report.unchanged += 1
        self._report.record(RECAPTURED)


def _with_captures_of(earlier: Document | None, document: Document) -> Document:
    """Reading an export back must not drop the captures that were added since."""
    if earlier is None or not earlier.captures:
        return document
    captures = sorted({*earlier.captures, *document.captures})
    return replace(document, captures=captures, date=captures[0], superseded=earlier.superseded)


def _chunks(items: Iterable[Item]) -> Iterator[_Chunk]:
    chunk, size = _Chunk([]), 0
    for item in items:
        chunk.items.append(item)
        held = item.content if isinstance(item, Capture) else item
        if isinstance(held, Raw | Read):
            size += len(held.content) if isinstance(held, Raw) else size_of(held.document)
        if size >= _CHUNK_BYTES or len(chunk.items) >= _CHUNK_ITEMS:
            yield chunk
            chunk, size = _Chunk([]), 0
    yield chunk
