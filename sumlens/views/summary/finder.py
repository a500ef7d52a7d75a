"""What the steps of one summary share."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from sumlens.text.evidence import Evidence
from sumlens.views.summary.candidate import Candidate, Hidden, words_of_each
from sumlens.views.summary.counting import Counter
from sumlens.views.summary.forms import with_case_forms
from sumlens.views.summary.hiding import Hiding
from sumlens.views.summary.merging import merge
from sumlens.views.summary.models import SummaryOptions
from sumlens.views.summary.ngrams import Ngrams, exhaustive_ngrams
from sumlens.views.summary.rankings import MOST_NGRAMS, ByCount, Round

_COUNTED_AHEAD = 6  # beyond a round's number, in case so many turn out to be boilerplate
_EXHAUSTIVE_ROWS = 100  # the n-grams for so many come from one pass over the subset


class PhraseFinder:
    def __init__(self, evidence: Evidence, options: SummaryOptions) -> None:
        self.options = options
        self.wanted = options.top_sumgram_count * (options.shift + 1)
        stopwords = replace(evidence.stopwords, default=not options.no_default_stopwords)
        self.ngrams = Ngrams(evidence, stopwords, options.base_ngram)
        if options.exhaustive and not evidence.complete:
            size = Round.for_rows(max(self.wanted, _EXHAUSTIVE_ROWS)).ngrams
            self.ngrams = exhaustive_ngrams(self.ngrams, min(size, MOST_NGRAMS))
        self.evidence = self.ngrams.evidence
        self.counter = Counter(self.ngrams, options)
        sees_all = self.evidence.complete and not self.evidence.is_excerpt
        self.least_votes = self.counter.least if sees_all else 1

    @cached_property
    def hiding(self) -> Hiding:
        return Hiding(self.ngrams, min(self.counter.least, 2))

    def rounds(self, ranking: ByCount) -> Iterator[tuple[list[Candidate], Round]]:
        """Ever more n-grams, until there are no more."""
        for size in ranking.rounds():
            ngrams = ranking.ngrams(size.ngrams, self.least_votes)
            if len(ngrams) < size.ngrams:
                yield ngrams, Round(len(ngrams), MOST_NGRAMS, MOST_NGRAMS)
                return
            yield ngrams, size._replace(counted=MOST_NGRAMS) if self.evidence.complete else size

    def hide(
        self, glued: list[Candidate], ranking: ByCount, size: Round
    ) -> tuple[list[Candidate], list[Hidden]]:
        def count_ahead(showable: list[Candidate]) -> None:
            likely = words_of_each(showable[: size.counted + _COUNTED_AHEAD])
            self.counter.count_ahead(likely)
            ranking.foresee(likely)

        return self.hiding.hide(glued, ranking.promise, count_ahead)

    def merge(self, counted: list[Candidate], ranking: ByCount) -> list[Candidate]:
        share = self.options.rm_subset_top_ngrams_coeff
        return ranking.reranked(merge(ranking.ranked(counted), self.evidence, self.hiding, share))

    def extended(
        self, rows: list[Candidate], merged: list[Candidate], size: Round
    ) -> tuple[list[Candidate], list[Hidden]]:
        """The rows of earlier rounds stay, so a longer list only adds."""
        listed = {words for row in rows for words in (row.words, *row.variants)}
        shown, stopped = self.without_stop_phrases(merged)
        new = [row for row in shown if listed.isdisjoint((row.words, *row.variants))]
        return (rows + new)[: size.rows], stopped

    def without_stop_phrases(self, merged: list[Candidate]) -> tuple[list[Candidate], list[Hidden]]:
        """These are hidden after merging, or their pieces would take their places."""
        hide = self.ngrams.stopwords.hide
        stopped = [Hidden(candidate, "stopword") for candidate in merged if hide(candidate.words)]
        return [candidate for candidate in merged if not hide(candidate.words)], stopped

    def page(
        self, rows: list[Candidate], hidden: list[Hidden], ranking: ByCount
    ) -> tuple[list[Candidate], list[Hidden]]:
        """The phrases asked for, and the hidden ones that would have been among them."""
        shown = rows[self.wanted - self.options.top_sumgram_count : self.wanted]
        cut = min(candidate.promise for candidate in shown) if len(rows) >= self.wanted else 0
        listed = [e for e in hidden if e.reason == "stopword" or e.candidate.promise >= cut]
        return ranking.listed(with_case_forms(shown, self.evidence, self.counter, ranking)), listed
