"""What every view declares: its options, its result and how the result reads as tables."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Generic, Literal, TypeVar

import msgspec
from msgspec import Meta

from sumlens.model.captures import Captures
from sumlens.model.subset import MAX_SAMPLE_DOCUMENTS, Extent, Subset
from sumlens.model.table import Table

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


class Suggestion(msgspec.Struct):
    """A search that has hits where the given one has none."""

    q: str
    documents: int


def suggestion_notes(suggestions: list[Suggestion]) -> list[str]:
    others = [f"{s.q} ({s.documents:,} document{'s' * (s.documents > 1)})" for s in suggestions]
    return [f"The search has no hits. Try: {'; '.join(others)}."] if others else []


class Result(msgspec.Struct, kw_only=True):
    subset: SubsetInfo
    from_sample: list[str] = []  # the fields that describe the sample, not the whole subset
    notes: list[str] = []  # where the result is not quite what was asked for, and why
    suggestions: list[Suggestion] = []
    took_ms: int = 0


OptionsT = TypeVar("OptionsT", bound=Options)
ResultT = TypeVar("ResultT", bound=Result)


@dataclass(frozen=True)
class View(Generic[OptionsT, ResultT]):
    options: type[OptionsT]
    result: type[ResultT]
    run: Callable[[Subset, OptionsT], ResultT]
    tables: Callable[[ResultT], list[Table]]
    estimates: tuple[str, ...] = ()  # the result's `from_sample`, when there is a sample
    hidden: Callable[[ResultT], list[str]] = lambda result: []  # phrases that no table lists
    counts_all: bool = True  # false if its counts are of the documents that it read
    compares: bool = False  # whether the user may name a second subset
    # A view over time counts every version of a web page, as a date filter does.
    default_captures: Callable[[OptionsT], Captures | None] = lambda options: None
