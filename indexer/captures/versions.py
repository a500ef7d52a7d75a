"""Give each captured document all its dates, and mark those that a later capture supersedes.

Pending captures are forgotten only once their documents are written, so a crash loses none.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

import msgspec
from msgspec.structs import replace

from sumlens.indexer.items import Read, Skipped
from sumlens.indexer.report import RECAPTURED, Report
from sumlens.indexer.storage.document_store import DocumentStore
from sumlens.indexer.storage.ledger_entries import PENDING, Extracted, PendingCapture
from sumlens.indexer.support.seen import Seen
from sumlens.model.captures import page_key, version_id
from sumlens.model.document import Document, site_of

ORPHAN = Skipped("revisit whose original is missing (a collection keeps it until that comes)")
_FETCHED_AT_ONCE = 50


def update_versions(
    store: DocumentStore, write: Callable[[Iterable[Read]], None], revisits: Seen, report: Report
) -> None:
    """`revisits` are those of this run, which the report has still to account for."""
    for entries in store.scan(PENDING):
        all_pending = msgspec.convert(entries, dict[str, PendingCapture])
        pages = _Pages(store, all_pending.values())
        done = []
        for key, pending in all_pending.items():
            outcome = pages.add(pending)
            if outcome != ORPHAN:
                done.append(key)
            for repeat in range(revisits.count(key)):
                if isinstance(outcome, Skipped):
                    report.record(outcome._replace(source=pending.url))
                elif outcome and not repeat:
                    report.indexed += 1
                else:
                    report.unchanged += 1
                    report.record(RECAPTURED)
        write(Read(document, document.url or "", "") for document in pages.changed())
        store.forget(done)


class _Pages:
    """The versions of some pages, without their texts."""

    def __init__(self, store: DocumentStore, all_pending: Iterable[PendingCapture]) -> None:
        all_pending = list(all_pending)
        self._store = store
        wanted = sorted({key for pending in all_pending for key in pending.wanted})
        self._originals = msgspec.convert(store.recall(wanted), dict[str, Extracted])
        pages = sorted({page_key(pending.url) for pending in all_pending})
        self._before = {version.id: version for version in store.versions(pages)}
        self._after = dict(self._before)
        self._text_from: dict[str, str] = {}  # for copies, the id of the original

    def add(self, pending: PendingCapture) -> Skipped | bool:
        """Whether it makes a new document, unless it makes none."""
        if not (pending.doc_id or pending.wanted):
            return False
        known = (self._originals[key] for key in pending.wanted if key in self._originals)
        original = next(known, Extracted(pending.doc_id))
        if original.skipped:
            return Skipped(original.skipped)
        version = self._after.get(original.doc_id)
        if version is None or page_key(version.url or "") != page_key(pending.url):
            version = self._copy(original.doc_id, pending.url)
        if version is None:
            return ORPHAN
        new = version.id not in self._after
        captures = sorted({*version.captures, pending.time})
        fields = version.fields | _merged(version.fields, pending.labels)
        self._after[version.id] = replace(
            version, captures=captures, date=captures[0], fields=fields
        )
        return new

    def _copy(self, doc_id: str, url: str) -> Document | None:
        """A revisit may repeat what another URL served."""
        original = self._store.documents([doc_id] if doc_id else []).get(doc_id)
        if original is None:
            return None
        copy_id = version_id(url, original.text)
        if copy_id in self._after:
            return self._after[copy_id]
        self._text_from[copy_id] = doc_id
        extracted = {k: v for k, v in original.fields.items() if k in ("author", "published")}
        fields = extracted | {"site": site_of(url)}
        return replace(original, id=copy_id, text="", url=url, captures=[], fields=fields, audit=[])

    def changed(self) -> Iterator[Document]:
        by_page = defaultdict(list)
        for version in self._after.values():
            by_page[page_key(version.url or "")].append(version)
        newest = {max((v.captures[-1], v.id) for v in group)[1] for group in by_page.values()}
        settled = (replace(v, superseded=v.id not in newest) for v in self._after.values())
        changed = (version for version in settled if version != self._before.get(version.id))
        while some := list(islice(changed, _FETCHED_AT_ONCE)):
            sources = [self._text_from.get(version.id, version.id) for version in some]
            texts = self._store.documents(sorted(set(sources)))
            for version, source in zip(some, sources, strict=True):
                yield replace(version, text=texts[source].text)


def _merged(fields: dict[str, Any], labels: dict[str, list[str]]) -> dict[str, Any]:
    """A page that two crawls saw has the labels of both."""
    merged = {}
    for name, values in labels.items():
        had = fields.get(name, [])
        together = sorted({*values, *map(str, had if isinstance(had, list) else [had])})
        merged[name] = together[0] if len(together) == 1 else together
    return merged
