"""Extract text from a chunk of items at a time, but not from bytes that the ledger knows."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import msgspec

from sumlens.indexer.captures.ledger import Memo, memo_key
from sumlens.indexer.labels import Labels
from sumlens.indexer.raw import NOTE, Raw
from sumlens.indexer.report import Capture, Failure, Item, Noted, Read, Report, Skipped
from sumlens.indexer.seen import Seen
from sumlens.indexer.shelf import Shelf
from sumlens.indexer.tables.records import RecordReader
from sumlens.model.document import size_of

if TYPE_CHECKING:
    from sumlens.indexer.extraction import Extractor

Extraction = Future[dict[str, Any] | Skipped | Failure]

_CHUNK_ITEMS = 200
_CHUNK_BYTES = 8_000_000


@dataclass
class Chunk:
    items: list[Item]
    keys: dict[int, str] = field(default_factory=dict)  # by place, of items that hold bytes
    memos: dict[str, Memo] = field(default_factory=dict)  # by key, where still true
    extractions: dict[str, Extraction] = field(default_factory=dict)  # for the other keys
    to_remember: dict[str, object] = field(default_factory=dict)


class ChunkExtractor(ExitStack):
    def __init__(self, shelf: Shelf, labels: Labels, report: Report, run_ids: Seen) -> None:
        super().__init__()
        self._shelf, self._labels, self._report, self._run_ids = shelf, labels, report, run_ids

    @cached_property
    def _extractor(self) -> "Extractor":
        from sumlens.indexer.extraction import Extractor

        return self.enter_context(Extractor())

    def chunks(self, items: Iterable[Item]) -> Iterator[Chunk]:
        """In order. The next one is being extracted while one is used."""
        started: deque[Chunk] = deque(maxlen=2)
        for chunk in _chunks(items):
            self._start(chunk, started[-1] if started else Chunk([]))
            started.append(chunk)
            if len(started) == 2:
                yield started[0]
        yield started[-1]

    def extract_again(self, raw: Raw, chunk: Chunk, key: str) -> None:
        chunk.extractions[key] = self._extractor.submit(raw)

    def extracted(self, raw: Raw, chunk: Chunk, key: str) -> list[Read]:
        """Its document, if it has one. Anything else goes into the report."""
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

    def _start(self, chunk: Chunk, previous: Chunk) -> None:
        raws: dict[str, Raw] = {}
        for place, item in enumerate(chunk.items):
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

    def _still_true(self, memo: Memo, stored: dict[str, str]) -> bool:
        if memo.fingerprint:
            return stored.get(memo.doc_id) == memo.fingerprint
        return bool(memo.skipped) or memo.doc_id in stored or memo.doc_id in self._run_ids


def _chunks(items: Iterable[Item]) -> Iterator[Chunk]:
    chunk, size = Chunk([]), 0
    for item in items:
        chunk.items.append(item)
        held = item.content if isinstance(item, Capture) else item
        if isinstance(held, Raw | Read):
            size += len(held.content) if isinstance(held, Raw) else size_of(held.document)
        if size >= _CHUNK_BYTES or len(chunk.items) >= _CHUNK_ITEMS:
            yield chunk
            chunk, size = Chunk([]), 0
    yield chunk
