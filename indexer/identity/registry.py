"""What a collection's ledger knows of the files that were read into it."""

import os
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from sumlens.indexer.storage.document_store import DocumentStore

FILES = "file:"
_PAGE_ENTRIES = 1000
# An entry gives a document's id and the hash of its text, or one of these states.
DROPPED = "-"  # before the hash: the file no longer has the document, but the collection has
FORGOTTEN = ""


class FileRecord(msgspec.Struct, omit_defaults=True):
    key: str
    path: str
    salt: str  # in the ids of its rows; it stays when the file is changed or moved
    digest: str = ""  # of its rows, once it was read to its end
    from_format_1: bool = False
    moved: bool = False  # its document went with the file that was here
    # A log of its documents: full pages have keys of their own, and a later entry wins.
    pages: int = 0
    last_page: dict[str, str] = {}

    @property
    def is_url(self) -> bool:
        return "://" in self.path

    @property
    def is_gone(self) -> bool:
        return not self.is_url and not os.path.exists(self.path)  # noqa: PTH110


class Content(msgspec.Struct, omit_defaults=True):
    """Where some rows were last met."""

    salt: str
    file_key: str = ""


class Registry:
    """Reads ahead and writes behind, so that many small files cost few requests."""

    def __init__(self, store: DocumentStore) -> None:
        self._store = store
        self._stored: dict[str, Any] = {}
        self._unsaved: dict[str, object] = {}

    def prefetch(self, keys: Iterable[str]) -> None:
        wanted = [key for key in dict.fromkeys(keys) if key not in self._stored]
        self._stored |= dict.fromkeys(wanted) | self._store.recall(wanted)

    def file(self, key: str) -> FileRecord | None:
        value = self._get(key)
        return None if value is None else msgspec.convert(value, FileRecord)

    def content(self, key: str) -> Content | None:
        value = self._get(key)
        return None if value is None else msgspec.convert(value, Content)

    def _get(self, key: str) -> Any:
        if key not in self._stored:
            self.prefetch([key])
        return self._stored[key]

    def put(self, key: str, value: object) -> None:
        plain = msgspec.to_builtins(value)
        if self._stored.get(key) != plain:
            self._stored[key] = self._unsaved[key] = plain

    def save(self) -> None:
        # Pages first: a record must never count one that a crash has lost.
        pages = {key: v for key, v in self._unsaved.items() if key.startswith("ids:")}
        self._store.remember(pages)
        self._store.remember({key: v for key, v in self._unsaved.items() if key not in pages})
        self._stored, self._unsaved = {}, {}

    def log(self, record: FileRecord, doc_id: str, state: str) -> None:
        record.last_page[doc_id] = state
        if len(record.last_page) >= _PAGE_ENTRIES:
            self.put(f"ids:{record.key}:{record.pages}", record.last_page)
            record.pages, record.last_page = record.pages + 1, {}

    def entries(self, record: FileRecord) -> Iterator[tuple[str, str]]:
        """Its log, oldest first."""
        for page in range(record.pages):
            key = f"ids:{record.key}:{page}"
            yield from (self._stored.get(key) or self._store.recall([key])[key]).items()
        yield from list(record.last_page.items())

    def files(self) -> Iterator[FileRecord]:
        for values in self._store.scan(FILES):
            yield from msgspec.convert(list(values.values()), list[FileRecord])
