"""An answer takes several searches. All of them must see the collection in one state."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from sumlens.errors import NotFound
from sumlens.store.catalog import AnyCollection
from sumlens.store.client.cluster import Refused
from sumlens.store.collections.collection import Collection

T = TypeVar("T")


def read_consistently(
    collection: AnyCollection, state: str | None, read: Callable[[AnyCollection], T]
) -> tuple[T, bool]:
    """The answer, and whether it is that of `state`, which was taken just before.

    A point in time holds files open and costs two more requests, so it is the second resort.
    """
    if isinstance(collection, Collection):
        collection.known_state = state
    answer = read(collection)
    if not isinstance(collection, Collection) or collection.state() == state:
        return answer, True
    del answer
    with suppress(NotFound, Refused), collection.frozen() as frozen:
        return read(frozen), False
    with collection.frozen() as frozen:  # a rebuild may have deleted the index under the first
        return read(frozen), False
