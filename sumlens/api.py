"""The Python interface. Options and results are the models that HTTP and the commands use."""

import os
from collections.abc import Callable, Iterable, Mapping
from inspect import Parameter, cleandoc, signature
from itertools import chain
from keyword import iskeyword
from typing import Any

from sumlens.errors import InvalidInput
from sumlens.indexer.options import ReadOptions
from sumlens.indexer.report import Report
from sumlens.indexer.tables.records import read_records
from sumlens.model.parameters import Model, all_parameters, parse
from sumlens.runner import ask_by_name, ask_items, collection_models, document_models
from sumlens.views import Registration

Documents = Iterable[str | Mapping[str, Any]]


def function_for(registration: Registration) -> Callable[..., Any]:
    view = registration.load()
    models = (*collection_models(view), *document_models(view))
    defaults = {name: each.default for name, each in all_parameters(models).items()}

    def function(
        documents: Documents | None = None,
        other_documents: Documents | None = None,
        *,
        collection: str | None = None,
        **keywords: Any,
    ) -> Any:
        sides = [side for side in (documents, other_documents) if side is not None]
        values = {name.removesuffix("_"): value for name, value in keywords.items()}
        # To pass a default is to leave it out, even where the keyword could not apply.
        for name, default in defaults.items():
            if name in values and type(values[name]) is type(default) and values[name] == default:
                del values[name]
        if collection is not None and not sides:
            return ask_by_name(view, collection, values)
        if collection is not None or len(sides) != 1 + view.compares:
            lists = "two lists" if view.compares else "a list"
            raise InvalidInput(
                "The documents are not given in one way.",
                f"Pass {lists} of texts or of {{'id', 'text'}} records, or collection='NAME'.",
                "documents",
            )
        return ask_items(view, list(map(read_records, sides)), values)

    function.__name__ = function.__qualname__ = registration.command
    function.__doc__ = f"{registration.help}\n\nPass documents, or the name of a `collection`."
    _declare(function, models, view.result, hidden="" if view.compares else "other_documents")
    return function


def _declare(function: Any, models: tuple[Model, ...], result: type, hidden: str = "") -> None:
    """Show the models' fields in place of `**keywords`: to `inspect`, `help` and the stub."""
    written = signature(function)
    shown = [p for p in written.parameters.values() if p.kind != p.VAR_KEYWORD and p.name != hidden]
    function.__doc__ = cleandoc(function.__doc__ or "") + "\n"
    for each in all_parameters(models).values():
        name = each.name + "_" * iskeyword(each.name)
        shown.append(
            Parameter(
                name, Parameter.KEYWORD_ONLY, default=each.default, annotation=each.annotation
            )
        )
        function.__doc__ += f"\n{name}: {each.description}"
    function.__signature__ = written.replace(parameters=shown, return_annotation=result)


def index(
    collection: str,
    *sources: str | os.PathLike[str],
    documents: Documents = (),
    shards: int = 1,
    replicas: int | None = None,
    sync: bool = False,
    **reading: Any,
) -> Report:
    """Add sources and `documents` to a collection, creating it if need be.

    `sync` removes the documents that a changed file no longer has.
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


_declare(index, (ReadOptions,), Report)
