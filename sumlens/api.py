"""The Python interface. Options and results are the models that HTTP and the commands use."""

import os
from collections.abc import Callable, Iterable, Mapping
from datetime import date
from inspect import Parameter, cleandoc, signature
from itertools import chain
from keyword import iskeyword
from pathlib import Path
from typing import Any

import msgspec

from sumlens.atomic import replacing
from sumlens.errors import InvalidInput
from sumlens.indexer.items import Item
from sumlens.indexer.options import FieldOptions, ReadOptions
from sumlens.indexer.readers.frames import Frame, is_frame, read_frame
from sumlens.indexer.report import Report
from sumlens.indexer.tables.records import read_records
from sumlens.model.parameters import Model, all_parameters, parameters_of, parse, take
from sumlens.runner import (
    AnyView,
    ask_by_name,
    ask_items,
    collection_models,
    document_models,
    is_whole_list,
    list_by_name,
    reading_for,
)
from sumlens.views import Registration

Documents = Iterable[str | Mapping[str, Any]] | Frame


def function_for(registration: Registration) -> Callable[..., Any]:
    view = registration.load()
    models: tuple[Model, ...] = (FieldOptions, *collection_models(view), *document_models(view))

    def function(
        documents: Documents | None = None,
        other_documents: Documents | None = None,
        *,
        collection: str | None = None,
        **keywords: Any,
    ) -> Any:
        sides = [side for side in (documents, other_documents) if side is not None]
        return _ask(view, sides, collection, _values(keywords, models))

    function.__name__ = function.__qualname__ = registration.command
    function.__doc__ = (
        f"{registration.help}\n\nPass texts, records, a data frame or a `collection`."
    )
    _declare(function, models, view.result, hidden="" if view.compares else "other_documents")
    return function


def _ask(
    view: AnyView, sides: list[Documents], collection: str | None, values: dict[str, Any]
) -> Any:
    if collection is not None and not sides:
        for name in sorted(values.keys() & parameters_of(FieldOptions).keys()):
            cause = f"{name} cannot apply here. A collection was read when it was indexed."
            raise InvalidInput(cause, "Leave it out, or give it to `index`.", name)
        return ask_by_name(view, collection, values)
    if collection is not None or len(sides) != 1 + view.compares:
        lists = "two data frames or lists" if view.compares else "a data frame or a list"
        raise InvalidInput(
            "The documents are not given in one way.",
            f"Pass {lists} of texts or of {{'id', 'text'}} records, or collection='NAME'.",
            "documents",
        )
    (fields,) = take(values, FieldOptions)
    options = reading_for(view, ReadOptions(**msgspec.structs.asdict(fields)))
    return ask_items(view, [_read(side, options) for side in sides], values)


def listing_for(registration: Registration) -> Callable[..., Any]:
    view = registration.load()
    models = collection_models(view)

    def function(collection: str, **keywords: Any) -> Any:
        values = _values(keywords, models)
        if not view.paged or not is_whole_list(view, values):
            return ask_by_name(view, collection, values)
        whole, *rest = list_by_name(view, collection, values)
        for part in rest:
            getattr(whole, view.paged.entries).extend(getattr(part, view.paged.entries))
        return whole

    function.__name__ = function.__qualname__ = registration.command
    function.__doc__ = registration.help
    _declare(function, models, view.result)
    return function


def report_function() -> Callable[..., str]:
    """Made on first use, as the views' functions are, since it imports several views."""
    from sumlens.reporting.findings import REPORT
    from sumlens.reporting.origin import Origin
    from sumlens.reporting.page import render

    models: tuple[Model, ...] = (FieldOptions, *collection_models(REPORT), *document_models(REPORT))

    def report(
        documents: Documents | None = None,
        *,
        collection: str | None = None,
        output: str | os.PathLike[str] | None = None,
        **keywords: Any,
    ) -> str:
        """One HTML page to print or hand on. It is returned, and saved as `output` if given."""
        values = _values(keywords, models)
        findings = _ask(REPORT, [] if documents is None else [documents], collection, dict(values))
        page = render(findings, Origin(values, collection))
        if output is not None:
            with replacing(Path(output).resolve(), 0o666) as file:
                file.write(page.encode())
        return page

    _declare(report, models, str)
    return report


def _values(keywords: Mapping[str, Any], models: tuple[Model, ...]) -> dict[str, Any]:
    """To pass a default is to leave it out, even where the keyword could not apply."""
    values = {name.removesuffix("_"): _plain(value) for name, value in keywords.items()}
    for name, each in all_parameters(models).items():
        value = values.get(name)
        if type(value) is type(each.default) and value == each.default:
            values.pop(name, None)
        elif isinstance(value, date) and name.removeprefix("other_") in ("from", "to"):
            values[name] = value.isoformat().partition("T")[0]
    return values


def _plain(value: Any, depth: int = 2) -> Any:
    """A notebook's values are often NumPy's or pandas's: `ids=frame.id`, or a list in a filter."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if depth and isinstance(value, dict):
        return {key: _plain(inner, depth - 1) for key, inner in value.items()}
    if depth and isinstance(value, list | tuple):
        return [_plain(inner, depth - 1) for inner in value]
    return value


def _read(documents: Any, options: ReadOptions) -> Iterable[Item]:
    return (read_frame if is_frame(documents) else read_records)(documents, options)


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
    *sources: str | os.PathLike[str] | Frame,
    documents: Documents = (),
    shards: int = 1,
    replicas: int | None = None,
    sync: bool = False,
    **reading: Any,
) -> Report:
    """Add sources, data frames and `documents` to a collection, creating it if need be.

    `sync` removes the documents that a changed file no longer has.
    """
    from sumlens.connection import connect
    from sumlens.indexer.pipeline import index_items
    from sumlens.indexer.sources.walking import read_sources
    from sumlens.store.collections.collection import ensure_collection

    (options,) = parse(reading, ReadOptions)
    labels = options.labels()
    named = [os.fspath(source) for source in sources if isinstance(source, str | os.PathLike)]
    frames = list(filter(is_frame, sources))
    if len(named) + len(frames) < len(sources):
        raise InvalidInput(
            "A source is not a path, a URL or a data frame.",
            "Pass each source as an argument of its own, and records as `documents=`.",
            "source",
        )
    given = [_read(each, options) for each in (*frames, documents)]
    items = chain(read_sources(named, options), *given)
    target = ensure_collection(connect(), collection, shards, replicas)
    return index_items(target, items, labels, sync=sync)


_declare(index, (ReadOptions,), Report)
