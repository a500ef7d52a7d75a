"""The Python interface. Options and results are the models that HTTP and the commands use."""

import os
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

from sumlens.errors import InvalidInput
from sumlens.indexer.records import documents_from
from sumlens.methods import Registration
from sumlens.parameters import parse
from sumlens.selection import Selection
from sumlens.store.memory import MemorySubset
from sumlens.subset import Subset

if TYPE_CHECKING:
    from sumlens.indexer.report import Report

Documents = Iterable[str | Mapping[str, Any]]


def indexed_subset(collection: str, selection: Selection) -> Subset:
    # Imported here: the OpenSearch client is slow to import, and files do not need it.
    from sumlens.connection import connect
    from sumlens.store.collection import open_collection
    from sumlens.store.indexed import IndexedSubset

    return IndexedSubset(open_collection(connect(), collection), selection)


def function_for(registration: Registration) -> Callable[..., Any]:
    method = registration.load()

    def function(
        documents: Documents | None = None, *, collection: str | None = None, **parameters: Any
    ) -> Any:
        values = {name.removesuffix("_"): value for name, value in parameters.items()}
        if collection is not None and documents is None:
            selection, options = parse(values, Selection, method.options)
            return method.answer(lambda: indexed_subset(collection, selection), options)
        if documents is None or collection is not None:
            raise InvalidInput(
                "The documents are not given in one way.",
                "Pass a list of texts or of {'id', 'text'} records, or collection='NAME'.",
                "documents",
            )
        (options,) = parse(values, method.options)
        return method.answer(lambda: MemorySubset(documents_from(documents)), options)

    function.__name__ = function.__qualname__ = registration.command
    function.__doc__ = (
        f"{registration.help}\n\nTakes `documents` or `collection`, and the fields of "
        f"`{method.options.__name__}`. Returns a `{method.result.__name__}`."
    )
    return function


def index(
    collection: str, *sources: str | os.PathLike[str], documents: Documents = (), shards: int = 1
) -> "Report":
    """Add files, folders and `documents` to a collection, creating it if need be."""
    from itertools import chain

    from sumlens.connection import connect
    from sumlens.indexer.indexing import index_items
    from sumlens.indexer.records import read_records
    from sumlens.indexer.sources import read_sources
    from sumlens.store.collection import ensure_collection

    items = chain(read_sources([os.fspath(source) for source in sources]), read_records(documents))
    return index_items(ensure_collection(connect(), collection, shards), items)
