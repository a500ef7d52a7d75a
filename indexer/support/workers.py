"""Worker processes that do not outlive their parent. One that dies costs only its own task.

A library's pool would not do: loky's fails every task when one worker dies, and those built on
`multiprocessing` import the caller's script again.
"""

import ctypes
import logging
import os
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from queue import LifoQueue
from typing import Any, TypeVar, cast

import psutil

T = TypeVar("T")

_START = f"import sys; sys.path[:] = sys.argv[2:]; from {__name__} import serve; serve()"
# Each worker is one core's worth of work; library threads would only contend.
_ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "PYTHONWARNINGS": "ignore"}
_WATCH_SECONDS = 0.02
_PR_SET_PDEATHSIG = 1  # from prctl.h


class WorkerLost(Exception):
    """Its process ended before the task did."""


class OverTime(WorkerLost):
    pass


class OverMemory(WorkerLost):
    pass


def worker_count() -> int:
    import loky  # it knows a container's share of the cores

    return int(loky.cpu_count())


class Pool(ThreadPoolExecutor):
    """Threads whose tasks `call` a process. Each process starts when there is first work for it."""

    def __init__(self, size: int, prepare: Callable[[], object], memory: int = sys.maxsize) -> None:
        super().__init__(size)
        self._all = [_Worker(prepare, memory) for _ in range(size)]
        self._idle: LifoQueue[_Worker] = LifoQueue()
        for worker in self._all:
            self._idle.put(worker)

    def __exit__(self, error: type[BaseException] | None, *details: object) -> None:
        """Finishes what was submitted, unless an exception is passing through."""
        try:
            self.shutdown(wait=not error, cancel_futures=bool(error))
        finally:
            for worker in self._all:
                worker.close()
        self.shutdown()

    def call(self, task: Callable[[], T], seconds: float = 0) -> T:
        """The task is pickled. With no `seconds`, it may take any time."""
        worker = self._idle.get()
        try:
            result, error = worker.call(task, seconds)
        finally:
            self._idle.put(worker)
        if error:
            raise error
        return cast(T, result)


class _Worker:
    """For one thread at a time, but any may close it. A process that ends is replaced."""

    def __init__(self, prepare: Callable[[], object], memory: int) -> None:
        self._prepare, self._memory = prepare, memory
        self._running: tuple[psutil.Popen, Connection] | None = None
        self._closed = False
        self._lock = threading.Lock()

    def call(self, task: Callable[[], object], seconds: float) -> Any:
        process, pipe = self._start()
        try:
            pipe.send((task, seconds))
            # Watched from outside: libxml2 answers a refused allocation with half a page.
            while not pipe.poll(_WATCH_SECONDS):
                if process.memory_info().rss > self._memory:
                    self._stop()
                    raise OverMemory
            answer = pipe.recv()
        except (EOFError, OSError, psutil.Error):
            raise OverTime if self._stop() == -signal.SIGALRM else WorkerLost from None
        with suppress(psutil.Error):
            if process.memory_info().rss > self._memory / 2:  # not to be charged to the next task
                self._stop()
        return answer

    def close(self) -> None:
        with self._lock:
            self._closed = True
        self._stop()

    def _start(self) -> tuple[psutil.Popen, Connection]:
        if self._running and self._running[0].poll() is not None:
            self._stop()
        with self._lock:
            if self._closed:
                raise RuntimeError("The pool is closed.")
            if not self._running:
                ours, theirs = Pipe()
                with theirs:
                    ours.send(self._prepare)
                    process = psutil.Popen(
                        [sys.executable, "-c", _START, str(theirs.fileno()), *map(str, sys.path)],
                        pass_fds=[theirs.fileno()],
                        stdin=subprocess.DEVNULL,
                        stdout=subprocess.DEVNULL,
                        stderr=subprocess.DEVNULL,
                        env=os.environ | _ENVIRONMENT,
                    )
                self._running = process, ours
            return self._running

    def _stop(self) -> int | None:
        """The exit status. The pipe closes once the thread that may be reading lets it go."""
        with self._lock:
            running, self._running = self._running, None
        if not running:
            return None
        with suppress(psutil.NoSuchProcess):
            running[0].kill()
        return running[0].wait()


def serve() -> None:
    """The kernel ends it, since a parser that hangs may never let Python run again."""
    if sys.platform == "linux":  # elsewhere the closed pipe or the timer ends an orphan
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to answer
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    logging.disable()
    with Connection(int(sys.argv[1])) as pipe, suppress(EOFError, OSError):
        prepare = pipe.recv()
        prepare()
        while True:
            task, seconds = pipe.recv()
            signal.setitimer(signal.ITIMER_REAL, seconds)
            try:
                answer: tuple[object, Exception | None] = task(), None
            except Exception as error:  # noqa: BLE001 - raised again in the parent
                error.add_note(traceback.format_exc())
                answer = None, error
            signal.setitimer(signal.ITIMER_REAL, 0)
            pipe.send(answer)
