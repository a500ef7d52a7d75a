"""A pool of processes, one a core, that do not outlive their parent."""

import os
import signal
import threading
import time
from concurrent.futures import Executor
from multiprocessing import resource_tracker
from typing import Any

import loky

from sumlens.tuning import tune_process

# Each worker is one core's worth of work; library threads would only contend.
_ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}


def worker_count() -> int:
    return int(loky.cpu_count())


class _Pool(loky.ProcessPoolExecutor):  # type: ignore[misc]
    def submit(self, *task: Any, **options: Any) -> Any:
        resource_tracker.ensure_running()  # its start would undo the mask
        # Workers start here and inherit the mask, so Ctrl-C is for their parent alone to answer.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            return super().submit(*task, **options)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def start_pool(workers: int) -> Executor:
    pool: Executor = _Pool(
        workers, initializer=_follow_parent, initargs=(os.getpid(),), env=_ENVIRONMENT
    )
    return pool


def _follow_parent(parent: int) -> None:
    tune_process()

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.1)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
