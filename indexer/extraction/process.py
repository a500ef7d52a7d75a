"""One worker process, from both its ends.

A pool would not do: loky's fails every document when one worker dies, and those built on
`multiprocessing` import the caller's script again.
"""

import ctypes
import gc
import logging
import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection

import psutil

from sumlens.indexer.extraction.kinds import extract
from sumlens.indexer.items import Failure, Outcome, Raw

_START = f"import sys; sys.path[:] = sys.argv[2:]; from {__name__} import serve; serve()"
_WATCH_SECONDS = 0.02
_PR_SET_PDEATHSIG = 1  # from prctl.h


class Worker:
    """For one thread at a time, but any may close it. A process that ends is replaced."""

    def __init__(self, memory: int) -> None:
        self._memory = memory
        self._running: tuple[psutil.Popen, Connection] | None = None
        self._closed = False
        self._lock = threading.Lock()

    def extract(self, raw: Raw, seconds: float) -> Outcome:
        process, pipe = self._start()
        try:
            pipe.send((raw, seconds))
            # Watched from outside: libxml2 answers a refused allocation with half a page.
            while not pipe.poll(_WATCH_SECONDS):
                if process.memory_info().rss > self._memory:
                    self._stop()
                    cause = f"Reading it takes over {self._memory // 1_000_000} MB of memory."
                    return Failure(raw.source, raw.place, f"{cause} Split it, or save it as text.")
            outcome: Outcome = pipe.recv()
        except (EOFError, OSError, psutil.Error):
            late = self._stop() == -signal.SIGALRM
            cause = f"Reading it takes over {seconds:g} s." if late else "Its reader crashed."
            return Failure(raw.source, raw.place, f"{cause} Split it, or save it as text.")
        with suppress(psutil.Error):
            if process.memory_info().rss > self._memory / 2:  # not to be charged to the next one
                self._stop()
        return outcome

    def close(self) -> None:
        with self._lock:
            self._closed = True
        self._stop()

    def _start(self) -> tuple[psutil.Popen, Connection]:
        if self._running and self._running[0].poll() is not None:
            self._stop()
        with self._lock:
            if self._closed:
                raise RuntimeError("The extractor is closed.")
            if not self._running:
                ours, theirs = Pipe()
                with theirs:
                    process = psutil.Popen(
                        [sys.executable, "-c", _START, str(theirs.fileno()), *map(str, sys.path)],
                        pass_fds=[theirs.fileno()],
                        stdin=subprocess.DEVNULL,
                        stdout=subprocess.DEVNULL,
                        stderr=subprocess.DEVNULL,
                        env={**os.environ, "OPENBLAS_NUM_THREADS": "1", "PYTHONWARNINGS": "ignore"},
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
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    logging.disable()
    gc.set_threshold(50_000)  # a page makes many short-lived objects, and few cycles
    with Connection(int(sys.argv[1])) as pipe, suppress(EOFError, OSError):
        while True:
            raw, seconds = pipe.recv()
            signal.setitimer(signal.ITIMER_REAL, seconds)
            outcome = extract(raw)
            signal.setitimer(signal.ITIMER_REAL, 0)
            pipe.send(outcome)
