"""Extract text from a batch of items at a time, but not from bytes that the ledger knows."""

from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import msgspec

from sumlens.indexer.items import NOTE, Capture, Failure, Item, Noted, Outcome, Raw, Read, Skipped
from sumlens.indexer.options import Labels
from sumlens.indexer.report import Report
from sumlens.indexer.storage.document_store import DocumentStore
from sumlens.indexer.storage.ledger_entries import Extracted, extraction_key
from sumlens.indexer.support.seen import Seen
from sumlens.indexer.tables.records import RecordReader
from sumlens.iterating import in_batches
from sumlens.model.document import size_of

if TYPE_CHECKING:
    from sumlens.indexer.extraction.extractor import Extractor

_BATCH_ITEMS = 200
_BATCH_BYTES = 8_000_000


@dataclass
class Batch:
    items: list[Item]
    keys: dict[int, str] = field(default_factory=dict)  # by place, of items that hold bytes
    cached: dict[str, Extracted] = field(default_factory=dict)  # by key, where still true
    extractions: dict[str, Future[Outcome]] = field(default_factory=dict)  # for the other keys
    to_remember: dict[str, object] = field(default_factory=dict)


class BatchExtractor(ExitStack):
    def __init__(self, store: DocumentStore, labels: Labels, report: Report, run_ids: Seen) -> None:
        super().__init__()
        self._store, self._labels, self._report, self._run_ids = store, labels, report, run_ids

    @cached_property
    def _extractor(self) -> "Extractor":
        from sumlens.indexer.extraction.extractor import Extractor

        return self.enter_context(Extractor())

    def batches(self, items: Iterable[Item]) -> Iterator[Batch]:
        """In order. The next one is being extracted while one is used."""
        previous = Batch([])
        for batch in map(Batch, in_batches(items, _size, _BATCH_ITEMS, _BATCH_BYTES)):
            self._start(batch, previous)
            yield previous
            previous = batch
        yield previous

    def extract_again(self, raw: Raw, batch: Batch, key: str) -> None:
        batch.extractions[key] = self._extractor.submit(raw)

    def extracted(self, raw: Raw, batch: Batch, key: str) -> list[Read]:
        """Its document, if it has one. Anything else goes into the report."""
        outcome = batch.extractions[key].result()
        if isinstance(outcome, Skipped):
            batch.to_remember[key] = Extracted(skipped=outcome.reason)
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

    def _start(self, batch: Batch, previous: Batch) -> None:
        raws: dict[str, Raw] = {}
        for place, item in enumerate(batch.items):
            raw = item.content if isinstance(item, Capture) else item
            if isinstance(raw, Raw):
                # A capture's labels are added later, as those of each run that saw it.
                labels = self._labels if raw is item else None
                batch.keys[place] = extraction_key(
                    raw.kind, raw.content, raw.charset, raw.known, labels
                )
                raws[batch.keys[place]] = raw
        cached = msgspec.convert(self._store.recall(list(raws)), dict[str, Extracted])
        stored = self._store.fingerprints(
            [entry.doc_id for entry in cached.values() if entry.doc_id]
        )
        for key, raw in raws.items():
            if key in cached and self._still_true(cached[key], stored):
                batch.cached[key] = cached[key]
            else:
                running = previous.extractions.get(key)
                batch.extractions[key] = running or self._extractor.submit(raw)

    def _still_true(self, entry: Extracted, stored: dict[str, str]) -> bool:
        if entry.fingerprint:
            return stored.get(entry.doc_id) == entry.fingerprint
        return bool(entry.skipped) or entry.doc_id in stored or entry.doc_id in self._run_ids


def _size(item: Item) -> int:
    held = item.content if isinstance(item, Capture) else item
    if isinstance(held, Read):
        return size_of(held.document)
    return len(held.content) if isinstance(held, Raw) else 0
