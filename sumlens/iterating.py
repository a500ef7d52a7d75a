"""Go through a long stream of items in bounded memory."""

import pickle  # of this process's own temporary file
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

T = TypeVar("T")


def in_batches(
    items: Iterable[T], size_of: Callable[[T], int], most_items: int, most_size: int
) -> Iterator[list[T]]:
    """A batch ends with the item that reaches either limit. No item is read ahead."""
    batch, size = [], 0
    for item in items:
        batch.append(item)
        size += size_of(item)
        if size >= most_size or len(batch) >= most_items:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def spooled(items: Iterable[T]) -> Iterator[T]:
    """Read all the items now, and give them again from disk."""

    def through_disk() -> Iterator[Any]:
        with tempfile.TemporaryFile() as spool:
            count = 0
            for item in items:
                pickle.dump(item, spool)
                count += 1
            yield  # from here on, a generator that is closed or dropped closes the file
            spool.seek(0)
            yield from (pickle.load(spool) for _ in range(count))

    again = through_disk()
    next(again)
    return again


@contextmanager
def until_error(items: Iterable[T]) -> Iterator[Iterator[T]]:
    """An error ends the items and is raised after the block, so that those read ahead are used."""
    errors = []

    def good() -> Iterator[T]:
        try:
            yield from items
        except Exception as error:  # noqa: BLE001 - raised below
            errors.append(error)

    yield good()
    if errors:
        raise errors[0]
