"""What sets two subsets apart, each way, and what they share."""

from typing import Annotated

import msgspec
from msgspec import Meta

from sumlens.methods.evidence import Evidence
from sumlens.methods.method import Method, Options, Result, SubsetInfo
from sumlens.methods.sumgrams.contrast import Contrast, Score, Shares
from sumlens.methods.sumgrams.describing import describe_hidden
from sumlens.methods.sumgrams.models import AddedStopwords, BaseNgram, SummaryOptions, Suppressed
from sumlens.methods.sumgrams.phrases import PhraseFinder
from sumlens.methods.voting import usual_spellings
from sumlens.subset import Subset
from sumlens.table import Table

_APART = 1.5  # a phrase is shared until one side's rate is this many times the other's


class CompareOptions(Options, kw_only=True):
    top: Annotated[int, Meta(ge=1, le=200, description="Phrases in each list.")] = 10
    base_ngram: BaseNgram = 2
    add_stopwords: AddedStopwords = []


class ComparedPhrase(msgspec.Struct):
    """Counts are of documents. `term_` is always this subset, `other_` the other."""

    ngram: str
    display: str
    term_freq: int
    term_rate: float
    other_freq: int
    other_rate: float
    score: float


class Comparison(Result, kw_only=True):
    other_subset: SubsetInfo
    distinctive: list[ComparedPhrase]
    other_distinctive: list[ComparedPhrase]
    shared: list[ComparedPhrase]
    suppressed: list[Suppressed]
    params: CompareOptions


def compare(subset: Subset, options: CompareOptions) -> Comparison:
    other = subset.counterpart()
    ours, theirs = _Side(subset, other, options), _Side(other, subset, options)
    return Comparison(
        subset=ours.finder.evidence.info(),
        other_subset=theirs.finder.evidence.info(),
        distinctive=ours.phrases(_apart),
        other_distinctive=list(map(_turned, theirs.phrases(_apart))),
        shared=ours.phrases(_alike),
        suppressed=list((ours.hidden | theirs.hidden).values()),
        params=options,
    )


def _apart(shares: Shares) -> float:
    return shares.log_likelihood() if shares.rate >= _APART * shares.other_rate else 0


def _alike(shares: Shares) -> float:
    lower, higher = sorted((shares.rate, shares.other_rate))
    return lower if higher < _APART * lower else 0


class _Side:
    def __init__(self, subset: Subset, other: Subset, options: CompareOptions) -> None:
        summary_options = SummaryOptions(
            top_sumgram_count=options.top,
            base_ngram=options.base_ngram,
            add_stopwords=options.add_stopwords,
            rank="distinctive",
        )
        self.finder = PhraseFinder(Evidence.of(subset, options), summary_options)
        self.contrast = Contrast(subset, other)
        self.hidden: dict[str, Suppressed] = {}

    def phrases(self, score: Score) -> list[ComparedPhrase]:
        shown, hidden = self.finder.find(lambda grams: self.contrast.ranked(grams, score))
        for entry in describe_hidden(hidden, self.finder):
            if entry.reason in ("boilerplate", "stopword"):
                self.hidden[entry.ngram] = entry
        evidence = self.finder.evidence
        spellings = usual_spellings(evidence.corpus, evidence.find([g.words for g in shown]))
        return [
            ComparedPhrase(
                ngram, display, s.holders, s.rate, s.other_holders, s.other_rate, gram.score
            )
            for gram, s, (display, ngram) in zip(
                shown, map(self.contrast.shares, shown), spellings, strict=True
            )
        ]


def _turned(phrase: ComparedPhrase) -> ComparedPhrase:
    return msgspec.structs.replace(
        phrase,
        term_freq=phrase.other_freq,
        term_rate=phrase.other_rate,
        other_freq=phrase.term_freq,
        other_rate=phrase.term_rate,
    )


def tables(comparison: Comparison) -> list[Table]:
    columns = ("Phrase", "First", "Rate", "Second", "Rate", "Score")
    first, second = comparison.subset.documents, comparison.other_subset.documents
    lists = {
        f"Typical of the first ({first:,})": comparison.distinctive,
        f"Typical of the second ({second:,})": comparison.other_distinctive,
        "Shared": comparison.shared,
    }
    return [
        Table(title, columns, [msgspec.structs.astuple(phrase)[1:] for phrase in phrases])
        for title, phrases in lists.items()
    ]


METHOD = Method(CompareOptions, Comparison, compare, tables, compares=True)
