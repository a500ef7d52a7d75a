"""Where a run's documents go, and what it remembers: a collection, or memory."""

from collections import ChainMap, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any, Protocol

import msgspec

from sumlens.model.document import Document, fingerprint


class DocumentStore(Protocol):
    def recall(self, keys: Sequence[str]) -> dict[str, Any]: ...

    def remember(self, values: Mapping[str, object]) -> None: ...

    def forget(self, keys: Sequence[str]) -> None: ...

    def scan(self, prefix: str) -> Iterator[dict[str, Any]]:
        """What is remembered under keys that start so, in their order, a part at a time."""

    def fingerprints(self, doc_ids: Sequence[str]) -> dict[str, str]: ...

    def documents(self, doc_ids: Sequence[str]) -> dict[str, Document]: ...

    def versions(self, page_keys: Sequence[str]) -> list[Document]:
        """All captured documents of these pages. Their texts may be left out."""

    def has_captures(self) -> bool: ...

    def has_format_1_rows(self) -> bool: ...

    def format_1_rows(self, text_keys: Sequence[str]) -> Iterator[Document]: ...

    def lock(self) -> AbstractContextManager[Any]: ...


class MemoryStore:
    def __init__(self) -> None:
        self.held: dict[str, Document] = {}
        self._ledger: dict[str, Any] = {}
        self._known, self._readable = ChainMap(self._ledger), ChainMap(self.held)
        self._pages: dict[str, set[str]] = defaultdict(set)

    def put(self, document: Document) -> None:
        if (earlier := self.held.get(document.id)) and earlier.page:
            self._pages[earlier.page].discard(document.id)
        self.held[document.id] = document
        if document.page:
            self._pages[document.page].add(document.id)

    def borrow_from(self, stores: Sequence["MemoryStore"]) -> None:
        """Let revisits find their originals there."""
        self._known.maps += [store._ledger for store in stores]
        self._readable.maps += [store.held for store in stores]

    def recall(self, keys: Sequence[str]) -> dict[str, Any]:
        return {key: self._known[key] for key in keys if key in self._known}

    def remember(self, values: Mapping[str, object]) -> None:
        self._ledger.update(msgspec.to_builtins(dict(values)))

    def forget(self, keys: Sequence[str]) -> None:
        for key in keys:
            del self._ledger[key]

    def scan(self, prefix: str) -> Iterator[dict[str, Any]]:
        yield self.recall(sorted(key for key in self._ledger if key.startswith(prefix)))

    def fingerprints(self, doc_ids: Sequence[str]) -> dict[str, str]:
        return {doc_id: fingerprint(held) for doc_id, held in self.documents(doc_ids).items()}

    def documents(self, doc_ids: Sequence[str]) -> dict[str, Document]:
        return {doc_id: self._readable[doc_id] for doc_id in doc_ids if doc_id in self._readable}

    def versions(self, page_keys: Sequence[str]) -> list[Document]:
        return [self.held[doc_id] for key in page_keys for doc_id in sorted(self._pages[key])]

    def has_captures(self) -> bool:
        return bool(self._pages)

    def has_format_1_rows(self) -> bool:
        return False

    def format_1_rows(self, text_keys: Sequence[str]) -> Iterator[Document]:
        return iter(())

    def lock(self) -> AbstractContextManager[Any]:
        return nullcontext()
