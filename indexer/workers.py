"""A pool of processes, one a core, that do not outlive their parent."""

import os
import threading
import time
from concurrent.futures import Executor

import loky

from sumlens.allocator import keep_freed_memory

# Each worker is one core's worth of work; library threads would only contend.
_ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}


def worker_count() -> int:
    return int(loky.cpu_count())


def start_pool(workers: int) -> Executor:
    pool: Executor = loky.ProcessPoolExecutor(
        workers, initializer=_follow_parent, initargs=(os.getpid(),), env=_ENVIRONMENT
    )
    return pool


def _follow_parent(parent: int) -> None:
    keep_freed_memory()

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.1)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
