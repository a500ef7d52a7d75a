"""Turn raw bytes into records, in processes that a bad document cannot take the run down with."""

import threading
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import nullcontext
from queue import LifoQueue
from typing import Self

from sumlens.indexer.extraction.kinds import extract
from sumlens.indexer.extraction.process import Worker
from sumlens.indexer.items import Outcome, Raw
from sumlens.indexer.support.workers import worker_count

MAX_SECONDS = 30  # for a document, and as long again for each `_BYTES_PER_PERIOD` of it
MAX_MEMORY = 300_000_000  # resident in the process that reads it
_BYTES_PER_PERIOD = 5_000_000
_LARGE_BYTES = 1_500_000


class Extractor:
    """A context manager. Each worker starts when there is first work for it."""

    def __init__(self, seconds: float = MAX_SECONDS, memory: int = MAX_MEMORY) -> None:
        self.workers = worker_count()
        self._seconds = seconds
        self._all = [Worker(memory) for _ in range(self.workers)]
        self._idle: LifoQueue[Worker] = LifoQueue()
        for worker in self._all:
            self._idle.put(worker)
        self._threads = ThreadPoolExecutor(self.workers, "extraction")
        self._one_large = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *details: object) -> None:
        """Finishes what was submitted, unless an exception is passing through."""
        try:
            self._threads.shutdown(wait=not error, cancel_futures=bool(error))
        finally:
            for worker in self._all:
                worker.close()
        self._threads.shutdown()

    def submit(self, raw: Raw) -> Future[Outcome]:
        """The future gives a record without `raw.known`, or why there is none."""
        if raw.kind != "text":
            return self._threads.submit(self._extract, raw)
        done: Future[Outcome] = Future()
        done.set_result(extract(raw))
        return done

    def _extract(self, raw: Raw) -> Outcome:
        size = len(raw.content)
        # Large documents take turns, so that the workers do not all near their limit at once.
        with self._one_large if size > _LARGE_BYTES else nullcontext():
            worker = self._idle.get()
            try:
                return worker.extract(raw, self._seconds * (1 + size // _BYTES_PER_PERIOD))
            finally:
                self._idle.put(worker)
