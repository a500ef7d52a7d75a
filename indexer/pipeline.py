"""Stream items into a collection, analysing and writing batches on every core."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from functools import cache, partial
from itertools import chain, islice

from sumlens.analysis.pipeline import batches
from sumlens.errors import SumlensError, Unavailable
from sumlens.indexer.captures.versions import update_versions
from sumlens.indexer.items import Failure, Item, Read
from sumlens.indexer.options import Labels
from sumlens.indexer.preparing import Preparer
from sumlens.indexer.report import Report
from sumlens.indexer.storage.analysing import Written, write_documents
from sumlens.indexer.storage.removing import remove_documents
from sumlens.indexer.support.workers import Pool, WorkerLost, worker_count
from sumlens.model.document import Document, size_of
from sumlens.store.client.cluster import Cluster
from sumlens.store.collections.collection import Collection
from sumlens.store.collections.documents import CollectionStore
from sumlens.tuning import tune_process

Progress = Callable[[Report], None]


def index_items(
    collection: Collection,
    items: Iterable[Item],
    labels: Labels | None = None,
    progress: Progress = lambda report: None,
    in_workers: bool = True,
    sync: bool = False,
) -> Report:
    """With `sync`, documents that a changed file no longer has are removed."""
    report = Report()

    def write(reads: Iterable[Read], counted: bool) -> None:
        pending = _distinct_batches(reads, report)
        for batch, outcomes in write_batches(collection, pending, in_workers):
            for read, (outcome, reason) in zip(batch, outcomes, strict=True):
                if outcome == "failed":
                    report.record(Failure(read.source, read.place, reason))
                elif counted and outcome == "replaced":
                    report.record_replaced(read)
                elif counted:
                    setattr(report, outcome, getattr(report, outcome) + 1)
            progress(report)

    store = CollectionStore(collection)
    with Preparer(store, labels or {}, report) as preparer:
        write(preparer.reads(items), counted=True)
        if preparer.captures.met_captures:
            update_versions(
                store, partial(write, counted=False), preparer.captures.revisits, report
            )
        preparer.settle_dropped(
            partial(remove_documents, collection.on_primaries()) if sync else None
        )
    collection.refresh()
    return report


def _distinct_batches(reads: Iterable[Read], report: Report) -> Iterator[list[Read]]:
    for batch in batches(reads, lambda read: size_of(read.document)):
        last: dict[str, Read] = {}
        for read in batch:
            if read.document.id in last:
                report.record_replaced(read)
            last[read.document.id] = read
        yield list(last.values())


def write_batches(
    collection: Collection, pending: Iterator[list[Read]], in_workers: bool
) -> Iterator[tuple[list[Read], list[Written]]]:
    first = list(islice(pending, 2))
    if len(first) < 2 or not in_workers:  # one batch is not worth starting processes for
        for batch in chain(first, pending):
            yield batch, write_documents(collection, [read.document for read in batch])
        return
    # A worker waits while OpenSearch takes its batch, so one more than the cores keeps them busy.
    workers = worker_count() + 1
    running: deque[tuple[list[Read], set[str], Future[list[Written]]]] = deque()
    try:
        with Pool(workers, tune_process) as pool:
            for batch in chain(first, pending):
                ids = {read.document.id for read in batch}
                while len(running) > workers or any(ids & other for _, other, _ in running):
                    done, _, future = running.popleft()
                    yield done, future.result()
                documents = [read.document for read in batch]
                task = partial(_write_in_worker, collection.cluster.url, collection.name, documents)
                running.append((batch, ids, pool.submit(pool.call, task)))
            for done, _, future in running:
                yield done, future.result()
    except WorkerLost:
        raise SumlensError(
            "An indexing process was killed, perhaps for lack of memory.",
            "Run the command again; nothing is indexed twice.",
        ) from None
    # The writes are safe either way, and OpenSearch flushes an idle shard after five minutes.
    with suppress(Unavailable):
        collection.flush()


@cache
def _collection(url: str, name: str) -> Collection:
    """Writing needs only its name."""
    return Collection(Cluster(url), name, index="", format=0, fields=[], birth="")


def _write_in_worker(url: str, name: str, documents: list[Document]) -> list[Written]:
    return write_documents(_collection(url, name), documents)
