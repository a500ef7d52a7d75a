"""What the steps of one summary share, and how many phrases each takes on."""

from collections.abc import Callable, Iterator
from functools import cached_property

from msgspec.structs import replace

from sumlens.analysis.corpus import Phrase
from sumlens.analysis.stems import stemmer_for
from sumlens.text.evidence import Evidence
from sumlens.views.summary.candidate import Candidate, Hidden
from sumlens.views.summary.counting import Counter, spellings
from sumlens.views.summary.hiding import Hiding
from sumlens.views.summary.merging import merge_nested, without_twins
from sumlens.views.summary.models import SummaryOptions
from sumlens.views.summary.ngrams import Ngrams, Stopwords, exhaustive_ngrams

# Of eight frequent n-grams, about seven are hidden or merged; a short list needs slack besides.
_NGRAMS_PER_PHRASE, _SPARE_NGRAMS = 8, 60
# Distinctive phrases may stand far down the list of the frequent.
_MORE_PER_DISTINCTIVE, _SPARE_DISTINCTIVE = 2, 300
_MOST_NGRAMS = 8000  # bounds a request's time
_GROWTH = 3  # of the n-grams tried, when too few phrases were left
# Each count costs a query, so only about twice as many phrases as are wanted get one.
_NGRAMS_PER_COUNT, _SPARE_COUNTS = 4, 15
_COUNTED_AHEAD = 6  # beyond those, in case so many turn out to be boilerplate

Ranking = Callable[[list[Candidate]], list[Candidate]]


def by_count(candidates: list[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=lambda c: (-c.count, -c.salience, c.words))


class PhraseFinder:
    def __init__(self, evidence: Evidence, options: SummaryOptions) -> None:
        self.options = options
        self.wanted = options.top_sumgram_count * (options.shift + 1)
        first, self._most = _NGRAMS_PER_PHRASE * self.wanted + _SPARE_NGRAMS, _MOST_NGRAMS
        if options.rank == "distinctive":
            first += _MORE_PER_DISTINCTIVE * self.wanted + _SPARE_DISTINCTIVE
            self._most = min(_GROWTH * first, _MOST_NGRAMS)  # there may be none, however many
        self._first = min(first, _MOST_NGRAMS)
        self.ngrams = Ngrams(evidence, Stopwords.of(options), options.base_ngram)
        if options.exhaustive and not evidence.complete:
            self.ngrams = exhaustive_ngrams(self.ngrams, self._first)
        self.evidence = self.ngrams.evidence
        self.counter = Counter(self.ngrams, options)
        self._least_votes = self.counter.least if self.evidence.complete else 1

    @cached_property
    def hiding(self) -> Hiding:
        return Hiding(self.ngrams)

    def ever_more_ngrams(self) -> Iterator[tuple[list[Candidate], int]]:
        """The commonest n-grams, with how many of the phrases made of them to count."""
        size, exhausted = self._first, False
        while not exhausted:
            ngrams = self.ngrams.top(size, self._least_votes, by_occurrences=True)
            exhausted = len(ngrams) < size or size >= self._most
            count_all = exhausted or self.evidence.complete
            yield ngrams, size if count_all else size // _NGRAMS_PER_COUNT + _SPARE_COUNTS
            size = min(_GROWTH * size, self._most)

    def counted_ngrams(self) -> list[Candidate]:
        """For the raw method: twice a page of n-grams, by their counts."""
        top, counter = self.options.top_sumgram_count, self.counter
        ngrams = self.ngrams.top(max(self._first, self.wanted + top), self._least_votes, False)
        counter.count(bases=(ngram.base for ngram in ngrams))
        counter.count(ngram.words for ngram in ngrams if counter.base(ngram.base) is None)
        counted = (
            replace(n, count=counter.base(n.base) or counter.phrases[n.words]) for n in ngrams
        )
        frequent = (ngram for ngram in counted if ngram.count >= counter.least)
        return sorted(frequent, key=lambda n: (-n.count, n.base))[self.wanted - top :][: 2 * top]

    def hide(
        self, glued: list[Candidate], most_counted: int
    ) -> tuple[list[Candidate], list[Hidden]]:
        def count_ahead(likely: list[Candidate]) -> None:
            self.counter.count_ahead(spellings(likely[: most_counted + _COUNTED_AHEAD]))

        return self.hiding.hide(glued, count_ahead)

    def merge(
        self, counted: list[Candidate], ranking: Ranking
    ) -> tuple[list[Candidate], list[Hidden]]:
        stem, share = stemmer_for(self.evidence.corpus), self.options.rm_subset_top_ngrams_coeff
        merged = merge_nested(ranking(counted), lambda c: tuple(stem(self._core(c))), share, False)
        return self._without_stop_phrases(without_twins(ranking(merged), self.evidence))

    def merge_raw(self, glued: list[Candidate]) -> tuple[list[Candidate], list[Hidden]]:
        share = self.options.rm_subset_top_ngrams_coeff
        return self._without_stop_phrases(merge_nested(glued, self._core, share, True))

    def _core(self, candidate: Candidate) -> Phrase:
        """The phrase without its stopwords."""
        index, counts = self.evidence.corpus.word_index, self.ngrams.stream.word_counts
        anywhere = self.evidence.words.word_counts
        return tuple(
            word
            for word in candidate.words
            if word in candidate.base or 2 * counts[index[word]] > anywhere[index[word]]
        )

    def _without_stop_phrases(
        self, merged: list[Candidate]
    ) -> tuple[list[Candidate], list[Hidden]]:
        """These are hidden after merging, or their pieces would take their places."""
        hide = self.ngrams.stopwords.hide
        stopped = [Hidden(candidate, "stopword") for candidate in merged if hide(candidate.words)]
        return [candidate for candidate in merged if not hide(candidate.words)], stopped

    def page(
        self, ranked: list[Candidate], stopped: list[Hidden], hidden: list[Hidden]
    ) -> tuple[list[Candidate], list[Hidden]]:
        """The phrases asked for, and the hidden ones that would have been among them."""
        shown = ranked[self.wanted - self.options.top_sumgram_count : self.wanted]
        cut = min(candidate.votes for candidate in shown) if len(ranked) >= self.wanted else 0
        return (
            sorted(shown, key=lambda c: (-(c.score or c.count), c.words)),
            stopped + [entry for entry in hidden if entry.candidate.votes >= cut],
        )
