"""Put a question to a view. HTTP, the commands and Python all come through here."""

import time
from collections.abc import Iterable, Iterator, Mapping, Set
from contextlib import nullcontext, suppress
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import msgspec
from msgspec import Meta

from sumlens.analysis.splitting import Splitter, Splitting
from sumlens.errors import InvalidInput, NotFound, Unavailable
from sumlens.indexer.items import Item
from sumlens.indexer.loading import load_sides, refuse_faults
from sumlens.indexer.options import DEFAULTS, Labels, ReadOptions, ResultReadOptions
from sumlens.indexer.report import Report
from sumlens.indexer.tables.records import read_records
from sumlens.limits import in_background
from sumlens.model.parameters import Model, all_parameters, parameters_of, parse, take
from sumlens.model.selection import Focus, OtherSelection, Selection, other_selection
from sumlens.model.subset import Subset
from sumlens.model.view import Result, View, language_notes, suggestion_notes
from sumlens.store.subsets.memory import MemorySubset

# The OpenSearch client is slow to import and documents do not need it, so functions import it.
if TYPE_CHECKING:
    from sumlens.store.catalog import AnyCollection
    from sumlens.store.collections.collection import Collection

AnyView = View[Any, Any]
MAX_POSTED_DOCUMENTS = 50_000
_Records = Annotated[list[str | dict[str, Any]], Meta(max_length=MAX_POSTED_DOCUMENTS)]


class Posted(msgspec.Struct):
    documents: Annotated[_Records, Meta(description="Texts, or records with id and text.")]


class PostedOther(msgspec.Struct):
    other_documents: Annotated[_Records, Meta(description="The documents to compare them with.")]


class Question(NamedTuple):
    view: AnyView
    options: Any
    selection: Selection
    versus: Selection | None


def collection_models(view: AnyView) -> tuple[Model, ...]:
    return view.options, Selection, *[OtherSelection] * view.compares


def document_models(view: AnyView) -> tuple[Model, ...]:
    return view.options, Splitting, Focus


def posted_models(view: AnyView) -> tuple[Model, ...]:
    return *document_models(view), Posted, *[PostedOther] * view.compares


def parse_question(view: AnyView, values: Mapping[str, Any]) -> Question:
    _refuse(
        values.keys(), Splitting, "A collection was tokenized when it was indexed.", "its sources"
    )
    options, selection, *other = parse(values, *collection_models(view))
    selection.captures = selection.captures or view.default_captures(options)
    return Question(view, options, selection, other_selection(other[0]) if other else None)


def ask_by_name(view: AnyView, name: str, values: Mapping[str, Any]) -> Any:
    from sumlens.connection import connect
    from sumlens.store.catalog import open_any, with_known_state

    question = parse_question(view, values)  # first, so that a wrong value starts no node
    return ask_collection(question, with_known_state(open_any(connect(), name)))[0]


def ask_collection(question: Question, collection: "AnyCollection") -> tuple[Any, bool]:
    """The result, and whether it is that of the collection's `known_state`.

    A view makes several searches, which must all see one state. A point in time ensures that, but
    it holds files open and costs two more requests, so it is used only after a change.
    """
    from sumlens.store.client.cluster import Refused

    result = _ask_subset(question, collection)
    if collection.known_state is None or collection.state() == collection.known_state:
        return result, True
    del result
    with suppress(NotFound, Refused), collection.frozen() as frozen:
        return _ask_subset(question, frozen), False
    with collection.frozen() as frozen:  # a rebuild may have deleted the index under the first
        return _ask_subset(question, frozen), False


def ask_as_last_seen(question: Question, seen: "Collection") -> Any:
    """The result, or None if the collection is no longer as an earlier request saw it.

    That request's state stands in for the one before this, and the mapping is read meanwhile.
    """
    from sumlens.store.catalog import open_any, with_known_state

    opening = in_background(open_any, seen.cluster, seen.name)
    try:
        result = _ask_subset(question, seen)
    except Unavailable:
        raise
    except Exception:
        if with_known_state(opening.result()) == seen:
            raise
        return None  # it may have gained the field that was asked for
    return result if with_known_state(opening.result()) == seen else None


def _ask_subset(question: Question, collection: "AnyCollection") -> Any:
    from sumlens.store.catalog import subset_of
    from sumlens.store.subsets.suggestions import suggest

    started = time.perf_counter()
    view, options, selection, versus = question
    subset = subset_of(collection, selection, versus)
    result = _run(view, subset, options, started)
    if isinstance(result, Result) and not result.subset.documents:
        result.suggestions = suggest(subset)
        result.notes += suggestion_notes(result.suggestions)
        if selection.filter and not result.suggestions:
            result.notes.append("A filter's value must match exactly, in letter case too.")
    return result


def is_whole_list(view: AnyView, values: Mapping[str, Any]) -> bool:
    """Whether an export has the whole of a paged list: it does, unless it names a page."""
    return view.paged is not None and values.get("size") is None and values.get("page") is None


def list_by_name(view: AnyView, name: str, values: Mapping[str, Any]) -> Iterator[Any]:
    from sumlens.connection import connect
    from sumlens.store.catalog import open_any

    question = parse_question(view, values)
    return list_collection(question, open_any(connect(), name))


def list_collection(question: Question, collection: "AnyCollection") -> Iterator[Any]:
    """A paged list, whole: results that each hold a bounded part, all from one state."""
    from sumlens.store.catalog import subset_of
    from sumlens.store.collections.collection import Collection

    view, options, selection, _ = question
    assert view.paged
    # An attached index is scrolled, which fixes its state too.
    held = collection.frozen() if isinstance(collection, Collection) else nullcontext(collection)
    with held as frozen:
        yield from view.paged.parts(subset_of(frozen, selection), options)


def reading_for(view: AnyView, options: ReadOptions = DEFAULTS) -> ReadOptions:
    return ResultReadOptions(**msgspec.structs.asdict(options)) if view.title_suffices else options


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
    return _run(view, subset, options, started)


def ask_posted(view: AnyView, values: dict[str, Any]) -> Any:
    posted = take(values, Posted, *[PostedOther] * view.compares)
    lists = (records for side in posted for records in msgspec.structs.astuple(side))
    return ask_items(view, [read_records(each, reading_for(view)) for each in lists], values)


def _refuse(given: Set[str], model: Model, cause: str, elsewhere: str) -> None:
    for name in sorted(given & parameters_of(model).keys()):
        raise InvalidInput(
            f"{name} cannot apply here. {cause}", f"Leave it out, or use it on {elsewhere}.", name
        )


def _run(view: AnyView, subset: Subset, options: Any, started: float) -> Any:
    result = view.run(subset, options)
    if isinstance(result, Result):  # listings and counts are not: they use no sample
        if result.subset.sampled < result.subset.documents or result.subset.abridged:
            result.from_sample = list(view.estimates)
        result.notes += language_notes(result.subset.unlisted_languages)
        result.took_ms = round(1000 * (time.perf_counter() - started))
    return result
