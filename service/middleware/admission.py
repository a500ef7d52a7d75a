"""Bound the work in one process. Writes and costly requests wait apart, to starve no other."""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from flask import request

from sumlens.errors import Overloaded
from sumlens.limits import limited
from sumlens.service.exchange import body_is_large, body_names

REQUEST_SECONDS = 120
_WAIT_SECONDS = 20
_COSTLY_OPTIONS = frozenset(("exhaustive", "include_postings", "raw", "sample_size"))


class Gate:
    def __init__(self, running: int, waiting: int) -> None:
        self.capacity = running + waiting
        self._running = threading.Semaphore(running)
        self._present = threading.Semaphore(self.capacity)

    @contextmanager
    def entered(self) -> Iterator[None]:
        with _held(self._present, 0), _held(self._running, _WAIT_SECONDS), limited(REQUEST_SECONDS):
            yield


@contextmanager
def _held(semaphore: threading.Semaphore, seconds: float) -> Iterator[None]:
    if not semaphore.acquire(timeout=seconds):
        raise Overloaded("Too many requests of this kind are waiting.", "Try again shortly.")
    try:
        yield
    finally:
        semaphore.release()


class Admission:
    def __init__(self) -> None:
        self._usual = Gate(running=2, waiting=14)  # one computes while one waits for OpenSearch
        self._costly = Gate(running=1, waiting=3)
        self._writes = Gate(running=1, waiting=7)  # a rebuild may hold one for many seconds
        # With threads to spare, a refusal and the health routes never wait.
        self.threads = sum(gate.capacity for gate in (self._usual, self._costly, self._writes)) + 4

    def to_read(self, costly: bool = False) -> AbstractContextManager[None]:
        costly = costly or body_is_large() or bool(_COSTLY_OPTIONS & {*request.args, *body_names()})
        return (self._costly if costly else self._usual).entered()

    def to_write(self) -> AbstractContextManager[None]:
        return self._writes.entered()
