"""The steps of a summary, numbered as in docs/summaries.md."""

from typing import NamedTuple

from sumlens.model.subset import Ranked
from sumlens.views.summary.candidate import Candidate, Hidden
from sumlens.views.summary.finder import PhraseFinder, Ranking, by_count
from sumlens.views.summary.models import RankedSentence
from sumlens.views.summary.names import glue_names
from sumlens.views.summary.ranking import rank_documents, rank_sentences
from sumlens.views.summary.windows import glue_windows


class Findings(NamedTuple):
    phrases: list[Candidate]
    hidden: list[Hidden]
    documents: list[Ranked]
    sentences: list[RankedSentence]


def sumgram_steps(finder: PhraseFinder, ranking: Ranking = by_count) -> Findings:
    """A `ranking` orders counted phrases, and may leave some out."""
    evidence, options = finder.evidence, finder.options
    for ngrams, most_counted in finder.ever_more_ngrams():  # 1
        phrases = glue_names(ngrams, evidence, options)  # 2
        phrases = glue_windows(phrases, evidence, options, finder.hiding.shape)  # 3
        phrases, hidden = finder.hide(phrases, most_counted)  # 4
        phrases = finder.counter.counted(phrases[:most_counted])  # 5
        phrases, stopped = finder.merge(phrases, ranking)  # 6
        if len(phrases) >= finder.wanted:
            break
    phrases, hidden = finder.page(phrases, stopped, hidden)
    documents = rank_documents(phrases, finder)  # 7
    sentences = rank_sentences(phrases, hidden, documents, finder)  # 8
    return Findings(phrases, hidden, documents, sentences)


def published_steps(finder: PhraseFinder) -> Findings:
    """With `raw`: base counts decide the order, so counting comes first, and nothing is tidied."""
    evidence, options = finder.evidence, finder.options
    phrases = glue_names(finder.counted_ngrams(), evidence, options)
    phrases = glue_windows(phrases, evidence, options, shape=None)
    phrases, stopped = finder.merge_raw(phrases)
    phrases = phrases[: options.top_sumgram_count]
    documents = rank_documents(phrases, finder)
    return Findings(phrases, stopped, documents, rank_sentences(phrases, [], documents, finder))
