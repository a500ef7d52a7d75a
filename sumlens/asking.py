"""Put a question to a method. HTTP, the commands and Python all come through here."""

import time
from collections.abc import Callable, Iterable, Mapping, Set
from typing import TYPE_CHECKING, Annotated, Any

import msgspec
from msgspec import Meta

from sumlens.analysis.splitting import Splitter, Splitting
from sumlens.errors import InvalidInput
from sumlens.indexer.labels import Labels
from sumlens.indexer.loading import load_sides, refuse_faults
from sumlens.indexer.records import read_records
from sumlens.indexer.report import Item, Report
from sumlens.methods.method import Method
from sumlens.parameters import Model, all_parameters, parameters_of, parse
from sumlens.selection import CaptureChoice, OtherSelection, Selection, other_selection
from sumlens.store.memory import MemorySubset
from sumlens.subset import Subset

if TYPE_CHECKING:
    from sumlens.store.catalog import AnyCollection

AnyMethod = Method[Any, Any]
Question = Callable[["AnyCollection"], Any]
MAX_POSTED_DOCUMENTS = 50_000
_Records = Annotated[list[str | dict[str, Any]], Meta(max_length=MAX_POSTED_DOCUMENTS)]


class Posted(msgspec.Struct):
    documents: Annotated[_Records, Meta(description="Texts, or records with id and text.")]


class PostedOther(msgspec.Struct):
    other_documents: Annotated[_Records, Meta(description="The documents to compare them with.")]


def collection_models(method: AnyMethod) -> tuple[Model, ...]:
    return method.options, Selection, *[OtherSelection] * method.compares


def document_models(method: AnyMethod) -> tuple[Model, ...]:
    return method.options, Splitting, CaptureChoice


def posted_models(method: AnyMethod) -> tuple[Model, ...]:
    return *document_models(method), Posted, *[PostedOther] * method.compares


def question(method: AnyMethod, values: Mapping[str, Any]) -> Question:
    """Wrong values are refused here, before a collection is opened or a node started."""
    # Imported here: the OpenSearch client is slow to import, and documents do not need it.
    from sumlens.store.catalog import subset_of

    _refuse(
        values.keys(), Splitting, "A collection was tokenized when it was indexed.", "its sources"
    )
    options, selection, *other = parse(values, *collection_models(method))
    selection.captures = selection.captures or method.default_captures(options)
    versus = other_selection(other[0]) if other else None

    def ask(collection: "AnyCollection") -> Any:
        started = time.perf_counter()
        result = _answer(method, subset_of(collection, selection, versus), options, started)
        if selection.filter and not result.subset.documents:
            result.notes.append("A filter's value must match exactly, in letter case too.")
        return result

    return ask


def ask_items(
    method: AnyMethod,
    sides: Iterable[Iterable[Item]],
    values: Mapping[str, Any],
    report: Report | None = None,
    labels: Labels | None = None,
) -> Any:
    """`sides` has the documents, then any to compare them with.

    A bad document goes into the `report`. Without one, the caller is there to mend it: an error.
    """
    started = time.perf_counter()
    own = all_parameters(document_models(method)).keys()
    for model in (Selection, OtherSelection):
        _refuse(values.keys() - own, model, "Only a collection has subsets.", "a collection")
    options, splitting, choice = parse(values, *document_models(method))
    splitter = Splitter(splitting)
    account = Report() if report is None else report
    loaded = load_sides(sides, labels or {}, account)
    if report is None:
        refuse_faults(account)
    elif not all(side.documents for side in loaded):
        report.record_nothing_read()
    captures = choice.captures or method.default_captures(options) or "newest"
    subset, *other = (MemorySubset(*side, splitter, captures) for side in loaded)
    subset.versus = other[0] if other else None
    return _answer(method, subset, options, started)


def ask_posted(method: AnyMethod, values: Mapping[str, Any]) -> Any:
    models = (Posted, PostedOther) if method.compares else (Posted,)
    names = all_parameters(models)
    posted = parse({name: values[name] for name in names if name in values}, *models)
    sides = [read_records(*msgspec.structs.astuple(side)) for side in posted]
    return ask_items(method, sides, {k: v for k, v in values.items() if k not in names})


def _refuse(given: Set[str], model: Model, cause: str, elsewhere: str) -> None:
    for name in sorted(given & parameters_of(model).keys()):
        raise InvalidInput(
            f"{name} cannot apply here. {cause}", f"Leave it out, or use it on {elsewhere}.", name
        )


def _answer(method: AnyMethod, subset: Subset, options: Any, started: float) -> Any:
    result = method.run(subset, options)
    if result.subset.sampled < result.subset.documents:
        result.from_sample = list(method.estimates)
    result.took_ms = round(1000 * (time.perf_counter() - started))
    return result
