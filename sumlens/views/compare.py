"""What sets two subsets apart, each way, and what they share."""

from typing import Annotated

import msgspec
from msgspec import Meta

from sumlens.model.subset import Subset
from sumlens.model.table import Table
from sumlens.model.view import Options, Result, SubsetInfo, View
from sumlens.text.evidence import Evidence
from sumlens.text.voting import usual_spellings
from sumlens.views.summary.candidate import Candidate
from sumlens.views.summary.contrast import Contrast, Score, Shares
from sumlens.views.summary.describing import describe_hidden, unasked
from sumlens.views.summary.finder import PhraseFinder
from sumlens.views.summary.models import BaseNgram, KeptPhrases, SummaryOptions, Suppressed
from sumlens.views.summary.rankings import USUAL_ROWS, ByContrast
from sumlens.views.summary.steps import sumgram_steps

_APART = 1.5  # a phrase is shared until one side's rate is this many times the other's


class CompareOptions(Options, kw_only=True):
    top: Annotated[int, Meta(ge=1, le=200, description="Phrases in each list.")] = 10
    base_ngram: BaseNgram = 2
    keep_phrases: KeptPhrases = []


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
    info, (distinctive, shared), hidden = _side(subset, other, options, _apart, _alike)
    other_info, (other_distinctive,), other_hidden = _side(other, subset, options, _apart)
    return Comparison(
        subset=info,
        other_subset=other_info,
        distinctive=distinctive,
        other_distinctive=list(map(_turned, other_distinctive)),
        shared=shared,
        suppressed=list((hidden | other_hidden).values()),
        notes=["The second subset has no documents."] * (not other_info.documents),
        params=options,
    )


def _apart(shares: Shares) -> float:
    return shares.log_likelihood() if shares.rate >= _APART * shares.other_rate else 0


def _alike(shares: Shares) -> float:
    lower, higher = sorted((shares.rate, shares.other_rate))
    return lower if higher < _APART * lower else 0


def _side(
    subset: Subset, other: Subset, options: CompareOptions, *scores: Score
) -> tuple[SubsetInfo, list[list[ComparedPhrase]], dict[str, Suppressed]]:
    """A list for each score, and what was hidden. Only one side's sample is held at a time."""
    summary_options = SummaryOptions(
        top_sumgram_count=options.top,
        base_ngram=options.base_ngram,
        add_stopwords=options.add_stopwords,
        keep_phrases=options.keep_phrases,
        rank="distinctive",
        no_rank_docs=True,
        no_rank_sentences=True,
    )
    evidence, contrast = Evidence.sampled(subset, options), Contrast(subset, other)
    finder = PhraseFinder(evidence, summary_options)
    lists, suppressed = [], {}
    for score in scores:
        shown, hidden, _, _ = sumgram_steps(
            finder,
            ranking := ByContrast(finder.ngrams, contrast, score, max(options.top, USUAL_ROWS)),
        )
        belonging = [phrase for phrase in shown if phrase.score]  # a kept one may have none
        lists.append(_described(belonging, evidence, ranking))
        for entry in describe_hidden(hidden, finder):
            if entry.reason in ("boilerplate", "stopword"):
                suppressed[entry.ngram] = entry
    return evidence.info(), lists, suppressed


def _described(
    shown: list[Candidate], evidence: Evidence, ranking: ByContrast
) -> list[ComparedPhrase]:
    spellings = usual_spellings(evidence.corpus, evidence.find([phrase.words for phrase in shown]))
    return [
        ComparedPhrase(ngram, display, s.holders, s.rate, s.other_holders, s.other_rate, c.score)
        for c, s, (display, ngram) in zip(shown, map(ranking.shares, shown), spellings, strict=True)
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
    columns = ("Phrase", "First", "First rate", "Second", "Second rate", "Score")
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


VIEW = View(
    CompareOptions,
    Comparison,
    compare,
    tables,
    hidden=lambda r: unasked(r.suppressed),
    compares=True,
)
