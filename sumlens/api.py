"""The Python interface. Options and results are the models that HTTP and the commands use."""

import os
from collections.abc import Callable, Iterable, Mapping
from itertools import chain
from typing import TYPE_CHECKING, Any

from sumlens.errors import InvalidInput
from sumlens.indexer.options import ReadOptions
from sumlens.indexer.tables.records import read_records
from sumlens.model.parameters import parse
from sumlens.runner import AnyView, ask_items, question
from sumlens.views import Registration

if TYPE_CHECKING:
    from sumlens.indexer.report import Report

Documents = Iterable[str | Mapping[str, Any]]


def ask_collection(view: AnyView, name: str, values: Mapping[str, Any]) -> Any:
    from sumlens.connection import connect
    from sumlens.store.catalog import open_any
    from sumlens.store.consistency import read_consistently

    ask = question(view, values)
    collection = open_any(connect(), name)
    return read_consistently(collection, collection.state(), ask)[0]


def function_for(registration: Registration) -> Callable[..., Any]:
    view = registration.load()

    def function(*sides: Documents, collection: str | None = None, **parameters: Any) -> Any:
        values = {name.removesuffix("_"): value for name, value in parameters.items()}
        sides += tuple(
            values.pop(name) for name in ("documents", "other_documents") if name in values
        )
        if collection is not None and not sides:
            return ask_collection(view, collection, values)
        if collection is not None or len(sides) != 1 + view.compares:
            lists = "two lists" if view.compares else "a list"
            raise InvalidInput(
                "The documents are not given in one way.",
                f"Pass {lists} of texts or of {{'id', 'text'}} records, or collection='NAME'.",
                "documents",
            )
        return ask_items(view, list(map(read_records, sides)), values)

    function.__name__ = function.__qualname__ = registration.command
    function.__doc__ = (
        f"{registration.help}\n\nTakes documents or `collection`, and the fields of "
        f"`{view.options.__name__}`. Returns a `{view.result.__name__}`."
    )
    return function


def index(
    collection: str,
    *sources: str | os.PathLike[str],
    documents: Documents = (),
    shards: int = 1,
    replicas: int | None = None,
    sync: bool = False,
    **reading: Any,
) -> "Report":
    """Add sources and `documents` to a collection, creating it if need be.

    `sync` removes the documents that a changed file no longer has. The other keywords are the
    fields of `ReadOptions`.
    """
    from sumlens.connection import connect
    from sumlens.indexer.pipeline import index_items
    from sumlens.indexer.sources.walking import read_sources
    from sumlens.store.collections.collection import ensure_collection

    (options,) = parse(reading, ReadOptions)
    labels = options.labels()
    if not all(isinstance(source, str | os.PathLike) for source in sources):
        raise InvalidInput(
            "A source is not a path or a URL.",
            "Pass each source as an argument of its own, and records as `documents=`.",
            "source",
        )
    named = [os.fspath(source) for source in sources]
    items = chain(read_sources(named, options), read_records(documents, options))
    target = ensure_collection(connect(), collection, shards, replicas)
    return index_items(target, items, labels, sync=sync)
