"""Put a question to a view. HTTP, the commands and Python all come through here."""

import time
from collections.abc import Callable, Iterable, Mapping, Set
from typing import TYPE_CHECKING, Annotated, Any

import msgspec
from msgspec import Meta

from sumlens.analysis.splitting import Splitter, Splitting
from sumlens.errors import InvalidInput
from sumlens.indexer.items import Item
from sumlens.indexer.loading import load_sides, refuse_faults
from sumlens.indexer.options import Labels
from sumlens.indexer.report import Report
from sumlens.indexer.tables.records import read_records
from sumlens.model.parameters import Model, all_parameters, parameters_of, parse
from sumlens.model.selection import Focus, OtherSelection, Selection, other_selection
from sumlens.model.subset import Subset
from sumlens.model.view import View, suggestion_notes
from sumlens.store.subsets.memory import MemorySubset

if TYPE_CHECKING:
    from sumlens.store.catalog import AnyCollection

AnyView = View[Any, Any]
Question = Callable[["AnyCollection"], Any]
MAX_POSTED_DOCUMENTS = 50_000
_Records = Annotated[list[str | dict[str, Any]], Meta(max_length=MAX_POSTED_DOCUMENTS)]


class Posted(msgspec.Struct):
    documents: Annotated[_Records, Meta(description="Texts, or records with id and text.")]


class PostedOther(msgspec.Struct):
    other_documents: Annotated[_Records, Meta(description="The documents to compare them with.")]


def collection_models(view: AnyView) -> tuple[Model, ...]:
    return view.options, Selection, *[OtherSelection] * view.compares


def document_models(view: AnyView) -> tuple[Model, ...]:
    return view.options, Splitting, Focus


def posted_models(view: AnyView) -> tuple[Model, ...]:
    return *document_models(view), Posted, *[PostedOther] * view.compares


def question(view: AnyView, values: Mapping[str, Any]) -> Question:
    """Wrong values are refused here, before a collection is opened or a node started."""
    # Imported here: the OpenSearch client is slow to import, and documents do not need it.
    from sumlens.store.catalog import subset_of
    from sumlens.store.subsets.suggestions import suggest

    _refuse(
        values.keys(), Splitting, "A collection was tokenized when it was indexed.", "its sources"
    )
    options, selection, *other = parse(values, *collection_models(view))
    selection.captures = selection.captures or view.default_captures(options)
    versus = other_selection(other[0]) if other else None

    def ask(collection: "AnyCollection") -> Any:
        started = time.perf_counter()
        subset = subset_of(collection, selection, versus)
        result = _answer(view, subset, options, started)
        result.suggestions = suggest(subset)
        result.notes += suggestion_notes(result.suggestions)
        if selection.filter and not result.subset.documents:
            result.notes.append("A filter's value must match exactly, in letter case too.")
        return result

    return ask


def ask_items(
    view: AnyView,
    sides: Iterable[Iterable[Item]],
    values: Mapping[str, Any],
    report: Report | None = None,
    labels: Labels | None = None,
) -> Any:
    """`sides` has the documents, then any to compare them with.

    A bad document goes into the `report`. Without one, the caller is there to mend it: an error.
    """
    started = time.perf_counter()
    own = all_parameters(document_models(view)).keys()
    for model in (Selection, OtherSelection):
        _refuse(values.keys() - own, model, "Only a collection has subsets.", "a collection")
    options, splitting, choice = parse(values, *document_models(view))
    splitter = Splitter(splitting)
    account = Report() if report is None else report
    loaded = load_sides(sides, labels or {}, account)
    if report is None:
        refuse_faults(account)
    elif not all(side.documents for side in loaded):
        report.record_nothing_read()
    captures = choice.captures or view.default_captures(options) or "newest"
    wholes = (MemorySubset(*side, splitter, captures, choice.q) for side in loaded)
    subset, *other = (whole.best(choice.best) if choice.best else whole for whole in wholes)
    subset.versus = other[0] if other else None
    return _answer(view, subset, options, started)


def ask_posted(view: AnyView, values: Mapping[str, Any]) -> Any:
    models = (Posted, PostedOther) if view.compares else (Posted,)
    names = all_parameters(models)
    posted = parse({name: values[name] for name in names if name in values}, *models)
    sides = [read_records(*msgspec.structs.astuple(side)) for side in posted]
    return ask_items(view, sides, {k: v for k, v in values.items() if k not in names})


def _refuse(given: Set[str], model: Model, cause: str, elsewhere: str) -> None:
    for name in sorted(given & parameters_of(model).keys()):
        raise InvalidInput(
            f"{name} cannot apply here. {cause}", f"Leave it out, or use it on {elsewhere}.", name
        )


def _answer(view: AnyView, subset: Subset, options: Any, started: float) -> Any:
    result = view.run(subset, options)
    if result.subset.sampled < result.subset.documents:
        result.from_sample = list(view.estimates)
    result.took_ms = round(1000 * (time.perf_counter() - started))
    return result
