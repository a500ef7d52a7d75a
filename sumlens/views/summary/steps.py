"""The steps of a summary, numbered as in docs/summaries.md."""

from typing import NamedTuple

from sumlens.limits import in_background
from sumlens.model.subset import Ranked
from sumlens.views.summary import published
from sumlens.views.summary.candidate import Candidate, Hidden
from sumlens.views.summary.carriers import rank_documents, rank_sentences
from sumlens.views.summary.finder import PhraseFinder
from sumlens.views.summary.models import RankedSentence
from sumlens.views.summary.names import glue_names
from sumlens.views.summary.rankings import ByCount
from sumlens.views.summary.restoring import restore
from sumlens.views.summary.windows import glue_windows


class Findings(NamedTuple):
    phrases: list[Candidate]
    hidden: list[Hidden]
    documents: list[Ranked]
    sentences: list[RankedSentence]


def sumgram_steps(finder: PhraseFinder, ranking: ByCount) -> Findings:
    evidence, options, rows = finder.evidence, finder.options, list[Candidate]()
    for ngrams, size in finder.rounds(ranking):  # 1
        phrases = glue_names(ngrams, evidence, options)  # 2
        phrases = glue_windows(phrases, evidence, options, finder.hiding.shape)  # 3
        phrases, hidden = finder.hide(phrases, ranking, size)  # 4
        phrases = finder.counter.counted(phrases[: size.counted])  # 5
        rows, stopped = finder.extended(rows, finder.merge(phrases, ranking), size)  # 6
        if len(rows) >= finder.wanted:
            break
    phrases, hidden = finder.page(rows, stopped + hidden, ranking)
    phrases, hidden = restore(phrases, hidden, finder, ranking)
    documents = in_background(rank_documents, phrases, finder)  # 7
    sentences = rank_sentences(phrases, hidden, documents, finder)  # 8
    return Findings(phrases, hidden, documents.result(), sentences)


def published_steps(finder: PhraseFinder) -> Findings:
    """With `raw`, counting comes first, and nothing is hidden but the user's stop phrases."""
    evidence, options = finder.evidence, finder.options
    phrases = glue_names(published.counted_ngrams(finder), evidence, options)
    phrases = glue_windows(phrases, evidence, options, shape=None)
    phrases, stopped = finder.without_stop_phrases(published.merge_nested(phrases, finder))
    phrases = phrases[: options.top_sumgram_count]
    documents = in_background(rank_documents, phrases, finder)
    sentences = rank_sentences(phrases, [], documents, finder)
    return Findings(phrases, stopped, documents.result(), sentences)
