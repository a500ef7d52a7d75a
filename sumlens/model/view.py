"""What every view declares: its options, its result and how the result reads as tables."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, Generic, Literal, NamedTuple, TypeVar

import msgspec
from msgspec import Meta

from sumlens.model import notebook
from sumlens.model.captures import Captures
from sumlens.model.subset import MAX_SAMPLE_DOCUMENTS, Extent, Subset
from sumlens.model.table import Table, numbered

Top = Annotated[int, Meta(ge=1, le=1000, description="Phrases to return.")]


class Options(msgspec.Struct, kw_only=True):
    sample_size: Annotated[
        Annotated[int, Meta(ge=1, le=MAX_SAMPLE_DOCUMENTS)] | None,
        Meta(description="Documents to sample from a large subset. Default: by their length."),
    ] = None
    add_stopwords: Annotated[
        list[Annotated[str, Meta(max_length=200)]],
        Meta(max_length=10_000, description="A word to ignore, or a phrase to hide."),
    ] = []
    keep_junk: Annotated[
        bool, Meta(description="Read error pages, login walls and other junk too.")
    ] = False


class SubsetInfo(msgspec.Struct, omit_defaults=True):
    documents: int
    sampled: int
    counted: Literal["documents", "occurrences"]
    undated_excluded: int | None = None
    left_out: int = 0
    captures: Captures | None = None
    passages: int | None = None  # for a search: the sentences read around its matches
    unlisted_languages: list[str] = []  # of documents read; Sumlens has no word lists for them
    abridged: bool = False  # a very long document was read in part

    @classmethod
    def of(
        cls, extent: Extent, sampled: int, counted: Literal["documents", "occurrences"]
    ) -> "SubsetInfo":
        return cls(
            extent.documents,
            sampled,
            counted,
            extent.undated_excluded,
            extent.left_out,
            extent.captures,
        )

    def described(self, counts_all: bool = True) -> str:
        text = f"{self.documents:,} document{'s' * (self.documents != 1)}"
        if self.passages:
            text += f"; chosen from passages of the best {self.sampled:,}, counted in all"
        elif counts_all and 0 < self.sampled < self.documents:
            text += f"; candidates from a sample of {self.sampled:,}, counts from all"
        if self.abridged:
            text += "; a very long text was read in part" + ", and counted whole" * counts_all
        if self.undated_excluded:
            text += f"; {self.undated_excluded:,} without a date left out"
        if self.captures:
            text += f"; {self.versions()}"
        return text + "."

    def versions(self) -> str:
        which = "the newest" if self.captures == "newest" else "every"
        return f"{which} version of each web page" + ", on its first day" * (
            self.captures == "first"
        )


class Suggestion(msgspec.Struct, omit_defaults=True):
    """A search that has hits where the given one has none."""

    q: str
    documents: int
    captures: Literal["all"] | None = None  # it is the same search, among every version


def suggestion_notes(suggestions: list[Suggestion]) -> list[str]:
    for older in (each for each in suggestions if each.captures):
        return [
            f"Only older versions of web pages match ({older.documents:,}). "
            "To count them, set captures to all, or give dates."
        ]
    others = [f"{s.q} ({s.documents:,} document{'s' * (s.documents > 1)})" for s in suggestions]
    return [f"The search has no hits. Try: {'; '.join(others)}."] if others else []


def language_notes(unlisted: list[str]) -> list[str]:
    note = (
        f"Sumlens has no word list for the language{'s' * (len(unlisted) > 1)} "
        f"{', '.join(unlisted)}, so phrases may hold function words. "
        "Name those in `add_stopwords`."
    )
    return [note] if unlisted else []


class Answer(msgspec.Struct):
    """What a view or a listing gives. It shows itself through that view's tables."""

    def view(self) -> "View[Any, Any]":
        return _BY_RESULT[type(self)]

    def scope(self) -> list[str]:
        """Sentences that say which documents it is about."""
        raise NotImplementedError

    def tables(self) -> list[Table]:
        view = self.view()
        hidden = [(phrase,) for phrase in view.hidden(self)]
        return [*view.tables(self), Table("Hidden", ("Phrase",), hidden)]

    def table(self, number: int = 1) -> Table:
        return numbered(self.tables(), number)

    def to_pandas(self, table: int = 1) -> Any:
        """One of its tables as a data frame, with the columns that its CSV has."""
        return notebook.to_frame(self.table(table))

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.scope()[0]} {notebook.one_line(self.table())}>"

    def _repr_html_(self) -> str:
        return notebook.to_html(self.tables(), [*self.scope(), *getattr(self, "notes", ())])


class Tally(Answer):
    """The answer of a listing, which uses no sample."""

    total: int  # documents

    def scope(self) -> list[str]:
        return [f"{self.total:,} document{'s' * (self.total != 1)}."]


class Result(Answer, kw_only=True):
    subset: SubsetInfo
    from_sample: list[str] = []  # the fields that describe the sample, not the whole subset
    notes: list[str] = []  # where the result is not quite what was asked for, and why
    suggestions: list[Suggestion] = []
    took_ms: int = 0
    params: Options  # those that gave it; each view's result declares its own type

    def scope(self) -> list[str]:
        sampled = f"From the sample: {', '.join(self.from_sample)}."
        return [self.subset.described(self.view().counts_all), *[sampled] * bool(self.from_sample)]


class Paged(NamedTuple):
    """How a list that comes in pages is read whole."""

    entries: str  # the result's field that holds the list
    parts: Callable[[Any, Any], Iterator[Any]]  # as `run`, but one or more results that have it all


OptionsT = TypeVar("OptionsT", bound=msgspec.Struct)
ResultT = TypeVar("ResultT", bound=Answer)
_BY_RESULT: dict[type[Answer], "View[Any, Any]"] = {}


@dataclass(frozen=True)
class View(Generic[OptionsT, ResultT]):
    options: type[OptionsT]
    result: type[ResultT]
    run: Callable[[Subset, OptionsT], ResultT]
    tables: Callable[[ResultT], list[Table]]
    estimates: tuple[str, ...] = ()  # the result's `from_sample`, when there is a sample
    hidden: Callable[[ResultT], list[str]] = lambda result: []  # phrases that no table lists
    counts_all: bool = True  # false if its counts are of the documents that it read
    title_suffices: bool = False  # whether it reads a record that has a title and no text
    compares: bool = False  # whether the user may name a second subset
    # A view over time counts every version of a web page, as a date filter does.
    default_captures: Callable[[OptionsT], Captures | None] = lambda options: None
    paged: Paged | None = None
    example: Mapping[str, Any] = field(default_factory=dict)  # a value for each required option

    def __post_init__(self) -> None:
        declared = {each.name: each.type for each in msgspec.structs.fields(self.result)}
        if declared.get("params", self.options) is not self.options:
            result, options = self.result.__name__, self.options.__name__
            raise TypeError(f"{result} must declare `params: {options}`, and be given the options.")
        _BY_RESULT[self.result] = self


@dataclass(frozen=True)
class Listing(View[OptionsT, ResultT]):
    """It lists or counts in OpenSearch, so it has no form for files or posted documents."""

    run: Callable[[Any, OptionsT], ResultT]  # it takes a `SearchedSubset`
