"""Bound the work in one process. Writes and costly requests wait apart, to starve no other."""

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from flask import request

from sumlens.errors import Overloaded
from sumlens.limits import limited

REQUEST_SECONDS = 120
_WAIT_SECONDS = 20
_LARGE_BODY = 1 << 20
_COSTLY_OPTIONS = frozenset(("exhaustive", "include_postings", "raw", "sample_size"))


class Gate:
    def __init__(self, running: int, waiting: int) -> None:
        self.capacity = running + waiting
        self._running = threading.Semaphore(running)
        self._present = threading.Semaphore(self.capacity)

    @contextmanager
    def entered(self) -> Iterator[None]:
        with _held(self._present, 0), _held(self._running, _WAIT_SECONDS):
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

    @contextmanager
    def admitted(self, costly: bool = False, writes: bool = False) -> Iterator[None]:
        gate = (
            self._writes if writes else self._costly if costly or _looks_costly() else self._usual
        )
        with gate.entered(), limited(REQUEST_SECONDS):
            yield


def may_write() -> bool:
    return _is_large() or "documents" in _names()


def _looks_costly() -> bool:
    return _is_large() or not _COSTLY_OPTIONS.isdisjoint(_names())


def _is_large() -> bool:
    """Such a body is left unread until its turn."""
    return "Transfer-Encoding" in request.headers or (request.content_length or 0) > _LARGE_BODY


def _names() -> list[str]:
    return [*request.args, *re.findall(r'"(\w+)"\s*:', request.get_data(as_text=True))]
