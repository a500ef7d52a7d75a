"""Give every row and file its document's id.

A row without an id is named by its content, by how many equal rows came before it, and by its
file's salt. A salt starts as the digest of the file's first rows. So two files keep their equal
rows apart, and the same file gets the same ids anywhere. The registry keeps the salt through edits.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from operator import attrgetter

from xxhash import xxh3_128_hexdigest

from sumlens.indexer.identity.format_1 import Format1Rows
from sumlens.indexer.identity.inputs import HEAD_CHARACTERS, HEAD_ROWS, HashedRow, Input, input_of
from sumlens.indexer.identity.registry import (
    DROPPED,
    FILES,
    FORGOTTEN,
    Content,
    FileRecord,
    Registry,
)
from sumlens.indexer.identity.syncing import Dropped, text_hash
from sumlens.indexer.items import Capture, Failure, Item, Noted, Raw, Read, Skipped
from sumlens.indexer.options import Labels
from sumlens.indexer.report import CLASHING_ID, REPEATED, Report
from sumlens.indexer.storage.document_store import DocumentStore
from sumlens.indexer.storage.ledger_entries import ledger_key
from sumlens.indexer.streams.origin import SourceName, shortened
from sumlens.indexer.support.seen import DiskMap, Seen
from sumlens.indexer.tables.records import labelled
from sumlens.iterating import in_batches
from sumlens.model.document import Document

_ID_LENGTH = 20  # format 1 had 16
_TELLING_START = 3  # distinct rows; a pipe that starts with all of an earlier one has grown


@dataclass
class _Reading:
    """One input, while its rows are named."""

    input: Input
    number: int
    record: FileRecord
    equal_files: int = 0  # before it in this run
    earlier: DiskMap = field(default_factory=DiskMap)  # its documents' states, by id
    present: Seen = field(default_factory=Seen)
    equal_rows: Seen = field(default_factory=Seen)
    tried_format_1: Seen = field(default_factory=Seen)


class Namer:
    def __init__(self, store: DocumentStore, labels: Labels, report: Report) -> None:
        self._labels, self._report = labels, report
        self._registry, self._format_1 = Registry(store), Format1Rows(store)
        self.dropped = Dropped(store, self._registry, report)
        self._used = DiskMap()  # by id: the number of its input and the digest of its row
        self._equal_files = Seen()
        self._count = 0

    def named(self, items: Iterable[Item]) -> Iterator[Read | Raw | Capture | Skipped]:
        """Documents with their ids. The registry learns of each before it is passed on."""
        waiting: list[Input] = []
        rows = size = 0
        for name, group in groupby(self._accounted(items), _input_name):
            if name is None:
                yield from self._inputs(waiting)
                waiting, rows, size = [], 0, 0
                yield from group
                continue
            waiting.append(each := input_of(name, (i for i in group if isinstance(i, Read | Raw))))
            rows, size = rows + len(each.head) + 1, size + each.size
            if each.rest or rows >= HEAD_ROWS or size >= HEAD_CHARACTERS:
                yield from self._inputs(waiting)
                waiting, rows, size = [], 0, 0
        yield from self._inputs(waiting)

    def _accounted(self, items: Iterable[Item]) -> Iterator[Read | Raw | Capture | Skipped]:
        for item in items:
            if isinstance(item, Skipped | Noted | Failure):
                self._report.record(item)
            if isinstance(item, Skipped) and item.doc_id:
                self.dropped.emptied[item.doc_id] = "empty"
            if isinstance(item, Read | Raw | Capture) or _is_empty_row(item):
                yield item  # type: ignore[misc]

    def _inputs(self, inputs: list[Input]) -> Iterator[Read | Raw]:
        self._registry.prefetch(key for each in inputs for key in self._keys(each))
        named: list[Read | Raw] = []
        for each in inputs:
            if not (reading := self._begin(each)):
                continue
            named += self._rows(reading, each.head)
            for some in in_batches(each.rest or (), attrgetter("size"), HEAD_ROWS, HEAD_CHARACTERS):
                self._keep(reading)
                self._registry.save()
                yield from named
                named = list(self._rows(reading, some))
            self._end(reading)
        self._registry.save()
        yield from named

    def _keys(self, each: Input) -> list[str]:
        if each.origin:
            return [self._file_key(each), self._content_key(each.head_digest)]
        return list(map(self._content_key, _telling_prefixes(each)))

    def _file_key(self, each: Input) -> str:
        """A file read for another column, or with other labels, gives other documents."""
        assert each.origin
        origin = each.origin
        return ledger_key(FILES, origin.path, origin.member, origin.text_field, self._labels)

    def _content_key(self, digest: str, number: int = 0) -> str:
        return ledger_key("content:", digest, number, self._labels)

    def _salt(self, digest: str, number: int = 0) -> str:
        return ledger_key("", digest, number, self._labels)

    def _begin(self, each: Input) -> _Reading | None:
        self._count += 1
        if not each.origin:
            known = (self._registry.content(key) for key in reversed(self._keys(each)))
            content = next(filter(None, known), Content(self._salt(each.head_digest)))
            reading = _Reading(each, self._count, FileRecord("", "", content.salt))
        else:
            key = self._file_key(each)
            record = self._registry.file(key)
            # Equal files of one document each count in a run, as equal rows do.
            number = self._equal_files.add(each.digest) if len(each.head) == 1 else 0
            new = FileRecord(key, each.origin.path, self._salt(each.head_digest, number))
            reading = _Reading(each, self._count, record or new, number)
            if (not record or record.moved) and each.head and not self._follow_twin(reading):
                self._report.unchanged += 1
                return None
            for doc_id, state in self._registry.entries(reading.record):
                reading.earlier[doc_id] = state
        if not reading.record.digest:
            reading.record.from_format_1 |= self._format_1.hold(self._unnamed(each.head))
        return reading

    def _follow_twin(self, reading: _Reading) -> bool:
        """Go on from the record of an equal file. False if there is nothing left to do."""
        each, record, registry = reading.input, reading.record, self._registry
        if each.is_one_document and record.is_url:  # a page at another address is another page
            return True
        content = registry.content(self._content_key(each.head_digest, reading.equal_files))
        twin = registry.file(content.file_key) if content and content.file_key else None
        if each.rest and content and (not twin or twin.digest):
            each.read_ahead()  # files may differ only after their first rows
            content = registry.content(self._content_key(each.digest))
            content = content or Content(self._salt(each.digest))
            twin = registry.file(content.file_key) if content.file_key else None
        if content:
            record.salt = content.salt
        if not twin or twin.key == record.key or twin.digest not in ("", each.digest):
            return True
        if each.origin and each.is_one_document and not twin.is_gone:
            return twin.is_url or each.origin.run_reads(twin.path)
        record.digest, record.from_format_1 = twin.digest, twin.from_format_1
        for doc_id, state in registry.entries(twin):
            registry.log(record, doc_id, state)
        if twin.is_gone:
            left = FileRecord(twin.key, twin.path, self._salt(twin.salt), moved=True)
            registry.put(twin.key, left)
        return True

    def _rows(self, reading: _Reading, rows: list[HashedRow]) -> Iterator[Read | Raw]:
        if reading.record.from_format_1:
            self._format_1.fetch(self._unnamed(rows))
        located = reading.input.origin is not None
        for row in rows:
            doc_id = self._own_id(reading, row) if row.given_id else self._made_id(reading, row)
            repeated = self._is_used_elsewhere(reading, doc_id)
            self._used[doc_id] = f"{reading.number} {row.digest}"
            if located:
                reading.present.add(doc_id)
                if reading.earlier.get(doc_id) != (state := text_hash(row.item)):
                    self._registry.log(reading.record, doc_id, state)
            if repeated:
                self._report.unchanged += 1
                self._report.record(REPEATED)
            else:
                yield row.named(doc_id)

    def _unnamed(self, rows: list[HashedRow]) -> list[Document]:
        reads = (row.item for row in rows if isinstance(row.item, Read) and not row.given_id)
        return [labelled(read.document, self._labels) for read in reads]

    def _is_used_elsewhere(self, reading: _Reading, doc_id: str) -> bool:
        used = self._used.get(doc_id)
        return used is not None and not used.startswith(f"{reading.number} ")

    def _made_id(self, reading: _Reading, row: HashedRow) -> str:
        record = reading.record

        def is_free(doc_id: str) -> bool:
            """A file that was read whole before has taken all that are its own."""
            if record.digest:
                return bool(reading.earlier.get(doc_id)) and doc_id not in reading.present
            return self._used.get(doc_id) is None

        if record.from_format_1 and isinstance(row.item, Read):
            document = labelled(row.item.document, self._labels)
            if stored := self._format_1.claim(document, reading.tried_format_1, is_free):
                return stored
        number = reading.equal_rows.add(row.digest)
        return xxh3_128_hexdigest(f"{record.salt} {row.digest} {number}".encode())[:_ID_LENGTH]

    def _own_id(self, reading: _Reading, row: HashedRow) -> str:
        """Its given id, unless another input of this run has that for another document."""
        doc_id, suffix = row.given_id, f"~{reading.record.salt[:8]}"
        if isinstance(row.item, Read) and row.item.document.captures:
            return doc_id  # made from the URL and the text, so it cannot clash
        if reading.input.is_one_document:
            held = (held for held, state in reading.earlier.items() if state)
            doc_id = next(held, shortened(doc_id + suffix) if reading.record.moved else doc_id)
        elif reading.earlier.get(apart := shortened(doc_id + suffix)):
            doc_id = apart
        while self._is_used_elsewhere(reading, doc_id):
            if str(self._used.get(doc_id)).endswith(row.digest):
                break
            doc_id = shortened(doc_id + suffix)
        if doc_id != row.given_id and not reading.input.is_one_document:
            self._report.record(CLASHING_ID)
        return doc_id

    def _keep(self, reading: _Reading) -> None:
        each, record = reading.input, reading.record
        if each.origin:
            self._registry.put(record.key, record)
        key = self._content_key(each.head_digest, reading.equal_files)
        if each.head and (each.origin or (self._keys(each) and not self._registry.content(key))):
            self._registry.put(key, Content(record.salt, record.key))

    def _end(self, reading: _Reading) -> None:
        each, record = reading.input, reading.record
        if each.origin and each.origin.path not in self._report.failed_paths:
            record.digest, record.moved = each.digest, False
            for doc_id, state in reading.earlier.items():
                if state != FORGOTTEN and doc_id not in reading.present:
                    if not state.startswith(DROPPED):
                        self._registry.log(record, doc_id, DROPPED + state)
                    self.dropped.add(each.name, record.key, doc_id, state.removeprefix(DROPPED))
        self._keep(reading)
        if each.origin and each.rest:
            self._registry.put(self._content_key(each.digest), Content(record.salt, record.key))


def _is_empty_row(item: Item) -> bool:
    """It is passed on so that a file with no document left is still seen to have been read."""
    return isinstance(item, Skipped) and item.reason == "empty" and _input_name(item) is not None


def _input_name(item: Read | Raw | Capture | Skipped) -> str | None:
    """None for captures and fetched pages, which are known by their URLs."""
    if isinstance(item, Read):
        return item.source
    if isinstance(item, Capture) or not isinstance(item.source, SourceName):
        return None
    is_file = isinstance(item, Skipped) or item.known.get("id") == item.source.origin.doc_id
    return item.source if is_file else None


def _telling_prefixes(each: Input) -> list[str]:
    """The digests under which an earlier, shorter form of a pipe or request may be known."""
    if all(row.given_id for row in each.head):
        return []
    distinct: set[str] = set()
    for count, row in enumerate(each.head):
        distinct.add(row.digest)
        if len(distinct) >= _TELLING_START:
            return each.prefix_digests[count:]
    return [each.head_digest]
