"""The documents that changed files no longer have: count them, or remove them."""

from collections.abc import Callable, Iterator
from itertools import groupby, islice

from xxhash import xxh3_64_hexdigest

from sumlens.indexer.identity.registry import DROPPED, FORGOTTEN, Registry
from sumlens.indexer.items import Raw, Read
from sumlens.indexer.report import EMPTIED, Report
from sumlens.indexer.storage.document_store import DocumentStore
from sumlens.indexer.support.seen import DiskMap, Seen

Remove = Callable[[list[str]], None]

_AT_ONCE = 200
_NOT_EXTRACTED = "?"


def text_hash(item: Read | Raw) -> str:
    if isinstance(item, Raw):
        return _NOT_EXTRACTED
    return xxh3_64_hexdigest(item.document.text.encode())[:8]


class Dropped:
    def __init__(self, store: DocumentStore, registry: Registry, report: Report) -> None:
        self._store, self._registry, self._report = store, registry, report
        self._hashes = DiskMap()  # by file key and id
        self._ids, self._names = Seen(), DiskMap()
        self.emptied = DiskMap()  # the ids of records without a text

    def add(self, name: str, file_key: str, doc_id: str, hashed: str) -> None:
        self._hashes[f"{file_key} {doc_id}"] = hashed
        self._names[file_key] = str(name)
        self._ids.add(doc_id)

    def settle(self, written: Seen, remove: Remove | None) -> None:
        """Once the run has written all else, so that a crash loses nothing."""
        held = self._held_elsewhere() if self._hashes else Seen()
        entries = ((*key.split(" ", 1), hashed) for key, hashed in self._hashes.items())
        for file_key, group in groupby(entries, lambda entry: entry[0]):
            record, name = self._registry.file(file_key), self._names.get(file_key) or ""
            if not record or record.path in self._report.failed_paths:
                continue
            while hashes := {doc_id: hashed for _, doc_id, hashed in islice(group, _AT_ONCE)}:
                unheld = [i for i in hashes if i not in written and not held.add(i)]
                missing = list(self._still_stored(unheld, hashes))
                if missing:
                    self._report.record_missing(name, len(missing), bool(remove))
                if remove:
                    remove(missing)
                    for doc_id in hashes:
                        self._registry.log(record, doc_id, FORGOTTEN)
                    self._registry.put(file_key, record)
                    self._registry.save()
        emptied = (doc_id for doc_id, _ in self.emptied.items() if doc_id not in written)
        while some := list(islice(emptied, _AT_ONCE)):
            for _ in self._store.fingerprints(some):
                self._report.record(EMPTIED)

    def _still_stored(self, doc_ids: list[str], hashes: dict[str, str]) -> Iterator[str]:
        """Not those that a request or a pipe has since given another text."""
        for doc_id, document in self._store.documents(doc_ids).items():
            if hashes[doc_id] in (_NOT_EXTRACTED, text_hash(Read(document, "", ""))):
                yield doc_id

    def _held_elsewhere(self) -> Seen:
        held, salts = Seen(), Seen()
        for file_key, _ in self._names.items():
            if record := self._registry.file(file_key):
                salts.add(record.salt)
        for record in self._registry.files():
            if record.salt in salts and record.is_gone:  # an earlier copy of a changed file
                continue
            states = DiskMap()
            for doc_id, state in self._registry.entries(record):
                if doc_id in self._ids:
                    states[doc_id] = state
            for doc_id, state in states.items():
                if state != FORGOTTEN and not state.startswith(DROPPED):
                    held.add(doc_id)
        return held
