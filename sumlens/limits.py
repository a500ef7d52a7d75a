"""What the service allows one request. Commands and Python run without these limits."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from typing import Any, TypeVar

from sumlens.errors import TooLarge

T = TypeVar("T")

MAX_ENTRIES = 50_000
_deadline: ContextVar[float | None] = ContextVar("deadline", default=None)


@contextmanager
def limited(seconds: float) -> Iterator[None]:
    earlier = _deadline.set(time.monotonic() + seconds)
    try:
        yield
    finally:
        _deadline.reset(earlier)


def check_time() -> None:
    """Called before each search, in OpenSearch or in memory."""
    deadline = _deadline.get()
    if deadline is not None and time.monotonic() > deadline:
        raise TooLarge(
            "The request takes longer than the service allows.",
            "Narrow the subset, or run it as a command, which has no limit.",
        )


def check_entries(count: int, parameter: str) -> None:
    """For lists within a list, whose bounds multiply."""
    if _deadline.get() is not None and count > MAX_ENTRIES:
        raise TooLarge(
            f"The answer would have {count:,} entries; the service gives {MAX_ENTRIES:,}.",
            f"Lower {parameter}, or run it as a command, which has no limit.",
            parameter,
        )


class Threads(ThreadPoolExecutor):
    """Its tasks keep the limits of the request that submits them."""

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        return super().submit(copy_context().run, fn, *args, **kwargs)


def in_background(task: Callable[..., T], *args: Any) -> Future[T]:
    """For a wait on the store, during which Python can do other work."""
    thread = Threads(1)
    future = thread.submit(task, *args)
    thread.shutdown(wait=False)
    return future
