"""Turn raw bytes into records, in processes that a bad document cannot take the run down with."""

import gc
import threading
from concurrent.futures import Future
from contextlib import ExitStack, nullcontext
from functools import partial

from sumlens.indexer.extraction.kinds import extract
from sumlens.indexer.items import Failure, Outcome, Raw
from sumlens.indexer.support.workers import OverMemory, OverTime, Pool, WorkerLost, worker_count

MAX_SECONDS = 30  # for a document, and as long again for each `_BYTES_PER_PERIOD` of it
MAX_MEMORY = 300_000_000  # resident in the process that reads it
_BYTES_PER_PERIOD = 5_000_000
_LARGE_BYTES = 1_500_000


class Extractor(ExitStack):
    def __init__(self, seconds: float = MAX_SECONDS, memory: int = MAX_MEMORY) -> None:
        super().__init__()
        self._seconds, self._memory = seconds, memory
        # A page makes many short-lived objects, and few cycles.
        prepare = partial(gc.set_threshold, 50_000)
        self._pool = self.enter_context(Pool(worker_count(), prepare, memory))
        self._one_large = threading.Lock()

    def submit(self, raw: Raw) -> Future[Outcome]:
        """The future gives a record without `raw.known`, or why there is none."""
        if raw.kind != "text":
            return self._pool.submit(self._extract, raw)
        done: Future[Outcome] = Future()
        done.set_result(extract(raw))
        return done

    def _extract(self, raw: Raw) -> Outcome:
        size = len(raw.content)
        seconds = self._seconds * (1 + size // _BYTES_PER_PERIOD)
        try:
            # Large documents take turns, so that the workers do not all near their limit at once.
            with self._one_large if size > _LARGE_BYTES else nullcontext():
                return self._pool.call(partial(extract, raw), seconds)
        except OverTime:
            cause = f"Reading it takes over {seconds:g} s."
        except OverMemory:
            cause = f"Reading it takes over {self._memory // 1_000_000} MB of memory."
        except WorkerLost:
            cause = "Its reader crashed."
        return Failure(raw.source, raw.place, f"{cause} Split it, or save it as text.")
