"""The phrases of each value of a field, or of each period."""

from functools import partial
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from sumlens.limits import Threads
from sumlens.model.periods import INTERVALS
from sumlens.model.subset import SAMPLE_TOKENS, Group, GroupPage, Subset
from sumlens.model.table import Table
from sumlens.model.view import Options, Result, SubsetInfo, View
from sumlens.text.voting import usual_spellings
from sumlens.views.summary import prepare
from sumlens.views.summary.models import SummaryOptions
from sumlens.views.summary.steps import sumgram_steps

_FIRST_ROWS = 8  # there are many groups, and each shows few phrases


class BreakdownOptions(Options, kw_only=True):
    by: Annotated[str, Meta(description="A field, or year, month or day.")] = "year"
    groups: Annotated[int, Meta(ge=1, le=50, description="Groups on a page.")] = 8
    page: Annotated[int, Meta(ge=1, description="Which page of groups.")] = 1
    order: Annotated[
        Literal["size", "value"],
        Meta(description="Page from the largest group down, or by value: dates in order."),
    ] = "size"
    top: Annotated[int, Meta(ge=1, le=50, description="Phrases for each group.")] = 5
    rank: Annotated[
        Literal["relevant", "frequent", "distinctive"],
        Meta(description="As in a summary, with each group set against the rest of the subset."),
    ] = "relevant"


class GroupPhrase(msgspec.Struct):
    ngram: str
    display: str
    term_freq: int


class GroupPhrases(msgspec.Struct):
    value: str
    documents: int
    sampled: int
    phrases: list[GroupPhrase]


class Breakdown(Result, kw_only=True):
    by: str
    total: int
    group_count: int  # on all pages
    groups: list[GroupPhrases]
    params: BreakdownOptions


def breakdown(subset: Subset, options: BreakdownOptions) -> Breakdown:
    extent = subset.extent
    page = GroupPage(options.groups, options.page, by_value=options.order == "value")
    shown, available = subset.groups(options.by, page)
    with Threads(2) as pool:  # one group is read while another is counted
        describe = partial(_phrases, total=extent.documents, options=options)
        described = list(pool.map(describe, shown))
    groups = [group for group, _ in described]
    sampled = min(sum(group.sampled for group in groups), extent.documents)
    info = SubsetInfo.of(extent, sampled, "documents")
    info.unlisted_languages = sorted({code for _, unlisted in described for code in unlisted})
    return Breakdown(
        subset=info,
        by=options.by,
        total=extent.documents,
        group_count=available,
        groups=groups,
        notes=_unshown(extent.documents, groups, available, options)
        + [
            f"Every document is in {group.value}, so it has no rest to differ from. "
            "Its frequent phrases are shown instead."
            for group in groups
            if _is_lone(group.documents, extent.documents, options)
        ],
        params=options,
    )


def _unshown(
    total: int, groups: list[GroupPhrases], available: int, options: BreakdownOptions
) -> list[str]:
    missing = total - sum(group.documents for group in groups)
    if missing <= 0:
        return []
    if not available:
        return [f"No document has a value for {options.by}."]
    if len(groups) == available:
        return [f"At least {missing:,} of the documents have no value for {options.by}."]
    largest = options.page == 1 and options.order == "size"
    which = "the largest groups are" if largest else "one page of the groups is"
    return [f"Only {which} shown; at least {missing:,} of the documents are in none."]


def _is_lone(documents: int, total: int, options: BreakdownOptions) -> bool:
    """A group that is the whole subset has no rest to differ from."""
    return options.rank == "distinctive" and documents == total


def _phrases(group: Group, total: int, options: BreakdownOptions) -> tuple[GroupPhrases, list[str]]:
    """With those of its languages that have no word lists."""
    value, subset = group
    lone = _is_lone(subset.extent.documents, total, options)
    summary = SummaryOptions(
        sample_size=options.sample_size,
        top_sumgram_count=options.top,
        add_stopwords=options.add_stopwords,
        rank="frequent" if lone else options.rank,
        no_rank_docs=True,
        no_rank_sentences=True,
    )
    finder, ranking = prepare(subset, summary, SAMPLE_TOKENS // 2, _FIRST_ROWS)
    shown, evidence = sumgram_steps(finder, ranking).phrases, finder.evidence
    spellings = usual_spellings(evidence.corpus, evidence.find([phrase.words for phrase in shown]))
    documents = subset.extent.documents
    phrases = [
        GroupPhrase(ngram, display, min(phrase.count, documents))  # a lone document is counted once
        for phrase, (display, ngram) in zip(shown, spellings, strict=True)
    ]
    info = evidence.info()
    return GroupPhrases(value, documents, info.sampled, phrases), info.unlisted_languages


def tables(result: Breakdown) -> list[Table]:
    rows = [
        (group.value, group.documents, phrase.display, phrase.term_freq)
        for group in result.groups
        for phrase in group.phrases
    ]
    return [Table(f"Phrases by {result.by}", ("Value", "Of", "Phrase", "Documents"), rows)]


VIEW = View(
    BreakdownOptions,
    Breakdown,
    breakdown,
    tables,
    default_captures=lambda options: "all" if options.by in INTERVALS else None,
)
