"""Recognise rows that were stored in format 1, which kept no record of files.

Their ids cannot be worked out again, since a row may now be read with another date, language
or encoding. So they are found by their text, and told apart by their other fields.
"""

import re
from collections.abc import Callable, Sequence
from functools import cached_property

import msgspec
from xxhash import xxh3_128_hexdigest

from sumlens.indexer.identity.inputs import in_either_order
from sumlens.indexer.storage.document_store import DocumentStore
from sumlens.indexer.support.seen import DiskMap, Seen
from sumlens.indexer.tables.dates import read_date
from sumlens.model.document import Document, fingerprint, text_key

_TELLING_START = 3  # distinct rows; a file that starts with so many stored ones has only grown
_LIKE_DATE = re.compile(r"\d{4}|\d\d?[-/.]\w+[-/.]\d\d")


class Format1Rows:
    def __init__(self, store: DocumentStore) -> None:
        self._store = store
        self._fetched, self._counts = Seen(), Seen()
        self._ids = DiskMap()  # by content or likeness, and number

    @cached_property
    def exist(self) -> bool:
        return self._store.has_format_1_rows()

    def fetch(self, documents: Sequence[Document]) -> None:
        """The stored rows with these texts, each once in a run."""
        keys = (text_key(document.text) for document in documents)
        for stored in self._store.format_1_rows([k for k in keys if not self._fetched.add(k)]):
            for key in (_exactly(stored), _likeness(stored)):
                self._ids[f"{key} {self._counts.add(key)}"] = stored.id

    def hold(self, head: Sequence[Document]) -> bool:
        """Whether these first rows are those of a stored file, not of one that shares a few."""
        if not (head and self.exist):
            return False
        self.fetch(head)
        found = [each in self._counts for each in dict.fromkeys(map(_likeness, head))]
        return 2 * sum(found) > len(found) or all(found[:_TELLING_START])

    def claim(self, document: Document, passed: Seen, is_free: Callable[[str], bool]) -> str | None:
        """The id of a stored row like it. `passed` counts those that one input has tried."""
        for key_of in (_exactly, _likeness):
            key = key_of(document)
            while doc_id := self._ids.get(f"{key} {passed.add(key)}"):
                if is_free(doc_id):
                    return doc_id
        return None


def _exactly(document: Document) -> str:
    return fingerprint(msgspec.structs.replace(document, id="", language=None))


def _likeness(document: Document) -> str:
    """Its text and its values, whichever of them were taken as the date or the language."""
    values = [document.date, document.title]
    for name, facet in document.facets().items():
        if not name.lower().startswith("lang"):
            values += facet
    return xxh3_128_hexdigest(
        msgspec.json.encode([text_key(document.text), sorted(map(_plain, filter(None, values)))])
    )


def _plain(value: str) -> str:
    date = read_date(value, "day-first") if _LIKE_DATE.search(value) else None
    return in_either_order(date) if date else text_key(value)
