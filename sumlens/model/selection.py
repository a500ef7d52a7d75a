"""The parameters that choose a subset of a collection."""

from typing import Annotated, Any

import msgspec
from msgspec import Meta

from sumlens.errors import InvalidInput
from sumlens.model.captures import Captures
from sumlens.model.periods import ALL_TIME, days_of

MAX_BEST = 10_000  # as many hits as OpenSearch returns to one search

FilterValue = str | int | float | bool
Filters = list[str] | dict[str, list[FilterValue] | FilterValue]
Phrases = Annotated[list[str], Meta(max_length=20)] | str


class CaptureChoice(msgspec.Struct, kw_only=True):
    captures: Annotated[
        Captures | None,
        Meta(
            description="Which versions of a page count: the newest, all, or all but each only on "
            "the day it was first captured. Default: newest; with dates, all; in events, first."
        ),
    ] = None


class Focus(CaptureChoice, kw_only=True):
    """The parameters that apply to files and posted documents too."""

    q: Annotated[
        str,
        Meta(
            max_length=2000,
            description='Search text and title: words (all required), "a phrase", prefix*, '
            "-excluded, this OR that. With files or posted documents it filters nothing, "
            "and names what to focus on.",
        ),
    ] = ""
    best: Annotated[
        Annotated[int, Meta(ge=1, le=MAX_BEST)] | None,
        Meta(description="Only so many of the most relevant hits of the search, up to 10,000."),
    ] = None


class Selection(Focus, kw_only=True, omit_defaults=True, rename={"from_": "from"}):
    filter: Annotated[
        Filters, Meta(description="FIELD:VALUE. Any value within a field, all fields together.")
    ] = []
    exclude: Annotated[
        Filters, Meta(description="FIELD:VALUE. Leave out the documents that have any of these.")
    ] = []
    range: Annotated[
        Annotated[list[str], Meta(max_length=100)] | str,
        Meta(description="FIELD:LOW..HIGH, inclusive, on numbers or `length`: stars:4.."),
    ] = []
    from_: Annotated[str, Meta(description="First year, month or day: 2017-08.")] = ""
    to: Annotated[str, Meta(description="Last year, month or day, inclusive.")] = ""
    phrase: Annotated[
        Phrases,
        Meta(description="Only documents that have this phrase, as a summary counts it."),
    ] = []
    ids: Annotated[
        Annotated[list[str | int], Meta(max_length=10_000)] | None,
        Meta(description="Only the documents with these ids."),
    ] = None

    query: Annotated[
        dict[str, Any] | None, Meta(description="OpenSearch query DSL, from an allow-list.")
    ] = None

    @property
    def period(self) -> tuple[str, str]:
        """The first and last day."""
        first = days_of(self.from_, "from")[0] if self.from_ else ALL_TIME[0]
        last = days_of(self.to, "to")[1] if self.to else ALL_TIME[1]
        if first > last:
            raise InvalidInput(
                f"The period starts ({self.from_}) after it ends ({self.to}).",
                "Swap `from` and `to`.",
                "from",
            )
        return first, last

    @property
    def chosen_captures(self) -> Captures:
        return self.captures or ("all" if self.from_ or self.to else "newest")

    @property
    def phrases(self) -> list[str]:
        return _listed(self.phrase)

    @property
    def ranges(self) -> list[str]:
        return _listed(self.range)


def _listed(texts: list[str] | str) -> list[str]:
    return list(filter(None, [texts] if isinstance(texts, str) else texts))


# The same parameters again, as `other_q` and so on, choose the subset to compare with.
OtherSelection = msgspec.defstruct(
    "OtherSelection",
    [(f.name, f.type, getattr(Selection(), f.name)) for f in msgspec.structs.fields(Selection)],
    kw_only=True,
    rename=lambda name: "other_" + name.removesuffix("_"),
)


def nothing_to_rank(parameters: str) -> InvalidInput:
    return InvalidInput(
        "`best` needs a search: without words to look for, no document is better than another.",
        f"Give them in {parameters}, or leave `best` out.",
        "best",
    )


def other_selection(other: msgspec.Struct) -> Selection | None:
    """None if no such parameter was given."""
    selection = Selection(**msgspec.structs.asdict(other))
    return None if selection == Selection() else selection
