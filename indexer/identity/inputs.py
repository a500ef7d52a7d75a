"""Group a run's items into inputs: the rows of one file, pipe or request."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec.structs import replace
from xxhash import xxh3_128, xxh3_128_hexdigest

from sumlens.indexer.items import Raw, Read
from sumlens.indexer.streams.origin import Origin, SourceName
from sumlens.indexer.tables.dates import read_date
from sumlens.iterating import spooled
from sumlens.model.document import Document, fingerprint, size_of

# Ids depend on these limits, so they are part of the storage format.
HEAD_ROWS = 1000
HEAD_CHARACTERS = 8_000_000


class HashedRow(NamedTuple):
    item: Read | Raw
    given_id: str
    digest: str  # of its content
    size: int

    def named(self, doc_id: str) -> Read | Raw:
        item = self.item
        if isinstance(item, Raw):
            return item._replace(known=item.known | {"id": doc_id})
        item.document.id = doc_id
        return item


@dataclass
class Input:
    """Its first rows are in memory. The rest must be used before the next input is taken."""

    name: str
    head: list[HashedRow]
    rest: Iterator[HashedRow] | None
    size: int = 0
    prefix_digests: list[str] = field(init=False, default_factory=list)  # of 1, 2, 3... rows

    def __post_init__(self) -> None:
        self._hash = xxh3_128()
        for row in self.head:
            self._hash.update(row.digest.encode())
            self.prefix_digests.append(self.digest)
        self.head_digest = self.digest
        if self.rest:
            self.rest = self._hashed(self.rest)

    @property
    def origin(self) -> Origin | None:
        return self.name.origin if isinstance(self.name, SourceName) else None

    @property
    def digest(self) -> str:
        """Of the rows read so far."""
        return self._hash.hexdigest()

    @property
    def is_one_document(self) -> bool:
        return len(self.head) == 1 and self.head[0].given_id == _file_id(self.name)

    def read_ahead(self) -> None:
        """Complete the digest, and keep the rows on disk."""
        self.rest = spooled(self.rest or ())

    def _hashed(self, rows: Iterator[HashedRow]) -> Iterator[HashedRow]:
        for row in rows:
            self._hash.update(row.digest.encode())
            yield row


def input_of(name: str, items: Iterable[Read | Raw]) -> Input:
    file_id = _file_id(name)
    rows = (_row(item, file_id) for item in items)
    head, size = [], 0
    for row in rows:
        head.append(row)
        size += row.size
        if row.given_id != file_id and (len(head) >= HEAD_ROWS or size >= HEAD_CHARACTERS):
            return Input(name, head, rows, size)
    return Input(name, head, None, size)


def _file_id(name: str) -> str | None:
    return name.origin.doc_id if isinstance(name, SourceName) else None


def _row(item: Read | Raw, file_id: str | None) -> HashedRow:
    if isinstance(item, Raw):
        return HashedRow(
            item, item.known["id"], xxh3_128_hexdigest(item.content), len(item.content)
        )
    document = item.document
    # The id of a whole file tells where it lies, which is no part of its content.
    content = replace(document, id="") if document.id == file_id else document
    return HashedRow(item, document.id, _content_digest(content), size_of(document))


def _content_digest(document: Document) -> str:
    """It is the same however the order of day and month is read."""
    fields = {name: value for name, value in document.fields.items() if value is not None}
    date = document.date
    written = fields.get("date_as_written")
    if written and not date and (date := read_date(written, "day-first")):
        del fields["date_as_written"]
    return fingerprint(replace(document, date=date and in_either_order(date), fields=fields))


def in_either_order(date: str) -> str:
    return date[:4] + "".join(sorted([date[4:7], date[7:10]])) + date[10:]
