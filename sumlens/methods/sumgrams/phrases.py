"""Steps 1 to 4: from n-grams to the phrases that are shown."""

from collections.abc import Callable
from functools import partial
from math import ceil
from typing import NamedTuple

from sumlens.analysis.corpus import Phrase
from sumlens.methods.evidence import Evidence
from sumlens.methods.stems import stemmer_for
from sumlens.methods.sumgrams.counting import Counter
from sumlens.methods.sumgrams.gram import Gram, keeps_theme
from sumlens.methods.sumgrams.merging import merge
from sumlens.methods.sumgrams.models import SummaryOptions
from sumlens.methods.sumgrams.names import glue_names
from sumlens.methods.sumgrams.ngrams import Ngrams, Stopwords, exhaustive_ngrams
from sumlens.methods.sumgrams.tidying import Tidier
from sumlens.methods.sumgrams.windows import glue_windows

_MOST_CANDIDATES = 8000
_SPARE = 6  # counted ahead, in case so many turn out to be boilerplate

Ranking = Callable[[list[Gram]], list[Gram]]


class Found(NamedTuple):
    shown: list[Gram]
    hidden: list[Gram]

    @classmethod
    def of(cls, grams: list[Gram]) -> "Found":
        return cls([g for g in grams if not g.hidden], [g for g in grams if g.hidden])


class PhraseFinder:
    def __init__(self, evidence: Evidence, options: SummaryOptions) -> None:
        self.options = options
        self.wanted = options.top_sumgram_count * (options.shift + 1)
        # Most frequent n-grams are hidden or merged, and a sample's order is only roughly right.
        candidates = 8 * self.wanted + 60
        if options.rank == "distinctive":  # these may be far down the list of the frequent
            candidates += 2 * self.wanted + 300
        self.candidates = min(candidates, _MOST_CANDIDATES)
        ngrams = Ngrams(evidence, Stopwords.of(options), options.base_ngram)
        if options.exhaustive and not evidence.complete:
            ngrams = exhaustive_ngrams(ngrams, self.candidates)
        self.ngrams, self.evidence = ngrams, ngrams.evidence
        self.counter = Counter(ngrams)
        self.least_count = _least_count(self.evidence, options)
        self.least_votes = self.least_count if self.evidence.complete else 1
        self.tidier = None if options.raw else Tidier(ngrams)

    def find(self, ranking: Ranking | None = None) -> Found:
        """By count, unless a `ranking` scores the counted phrases and leaves some out."""
        return self._tidy(self.tidier, ranking) if self.tidier else self._raw()

    def _raw(self) -> Found:
        options, top = self.options, self.options.top_sumgram_count
        grams = self.ngrams.top(max(self.candidates, self.wanted + top), self.least_votes, False)
        grams = self._by_base_count(grams)[top * options.shift :][: 2 * top]
        glue_names(grams, self.evidence, options)
        glue_windows(grams, self.evidence, options, shape=None)
        grams = merge(grams, self._core, options.rm_subset_top_ngrams_coeff, raw=True)
        grams, hidden = self._apply_stop_phrases(grams)
        return Found(grams[:top], hidden)

    def _by_base_count(self, grams: list[Gram]) -> list[Gram]:
        self.counter.count(bases=(gram.base for gram in grams))
        inexact = [gram for gram in grams if self.counter.base(gram.base) is None]
        self.counter.count(phrases=(gram.words for gram in inexact))
        for gram in grams:
            gram.count = self.counter.base(gram.base) or self.counter.phrases[gram.words]
        frequent = (gram for gram in grams if gram.count >= self.least_count)
        return sorted(frequent, key=lambda gram: (-gram.count, gram.base))

    def _tidy(self, tidier: Tidier, ranking: Ranking | None) -> Found:
        """Take more candidates until the list is full."""
        take = self.candidates
        most = min(3 * take, _MOST_CANDIDATES) if ranking else _MOST_CANDIDATES
        order = ranking or partial(sorted, key=_by_count)
        while True:
            grams = self.ngrams.top(take, self.least_votes, by_occurrences=True)
            exhausted = len(grams) < take or take >= most
            # Unless the evidence is complete, each count costs a query.
            counted = take if exhausted or self.evidence.complete else take // 4 + 15
            grams, hidden = self._glued(grams, tidier, counted)
            grams = self._counted(grams[:counted])
            grams = tidier.without_twins(order(self._merged(order(grams))))
            grams, stopped = self._apply_stop_phrases(grams)
            if exhausted or len(grams) >= self.wanted:
                break
            take = min(3 * take, most)
        shown = grams[self.wanted - self.options.top_sumgram_count : self.wanted]
        cut = min(gram.votes for gram in shown) if len(grams) >= self.wanted else 0
        return Found(
            sorted(shown, key=lambda gram: (-(gram.score or gram.count), gram.words)),
            stopped + [gram for gram in hidden if gram.votes >= cut],
        )

    def _glued(self, grams: list[Gram], tidier: Tidier, counted: int) -> Found:
        """Distinct whole phrases, the commonest in the evidence first, and those hidden."""
        glue_names(grams, self.evidence, self.options)
        glue_windows(grams, self.evidence, self.options, tidier.shape)
        grams = list({gram.words: gram for gram in reversed(grams)}.values())
        glued = [gram for gram in grams if gram.steps]
        unglued = [Gram(gram.base, gram.base_votes, gram.steps[0].before) for gram in glued]
        judged = grams + unglued
        spans = self.evidence.find([gram.words for gram in judged])
        tidier.judge(judged, spans)
        showable = sorted((gram for gram in grams if not gram.hidden), key=_by_votes)
        likely = set(showable[: counted + _SPARE])
        origins = [origin for gram, origin in zip(glued, unglued, strict=True) if gram in likely]
        with self.counter.counting(gram.words for gram in (*likely, *origins) if not gram.hidden):
            tidier.hide_boilerplate(judged, spans)
        for gram, origin in zip(glued, unglued, strict=True):
            gram.unglued = None if origin.hidden else origin
        grams += [gram.unglued for gram in glued if gram.hidden and gram.unglued]
        grams.sort(key=_by_votes)
        return Found.of(grams)

    def _counted(self, grams: list[Gram]) -> list[Gram]:
        counted = grams + [gram.unglued for gram in grams if gram.unglued]
        self.counter.count(phrases=(gram.words for gram in counted))
        for gram in counted:
            gram.count = self.counter.phrases[gram.words]
        # A sample may overrate an extension.
        grams = [
            g.unglued if g.unglued and not keeps_theme(g.count, g.unglued.count) else g
            for g in grams
        ]
        return [gram for gram in grams if gram.count >= self.least_count]

    def _merged(self, ranked: list[Gram]) -> list[Gram]:
        stem = stemmer_for(self.evidence.corpus)
        share = self.options.rm_subset_top_ngrams_coeff
        return merge(ranked, lambda gram: tuple(stem(self._core(gram))), share, raw=False)

    def _core(self, gram: Gram) -> Phrase:
        """The phrase without its stopwords."""
        index, counts = self.evidence.corpus.word_index, self.ngrams.stream.word_counts
        anywhere = self.evidence.words.word_counts
        return tuple(
            word
            for word in gram.words
            if word in gram.base or 2 * counts[index[word]] > anywhere[index[word]]
        )

    def _apply_stop_phrases(self, grams: list[Gram]) -> Found:
        """Hiding comes after merging, or a hidden phrase's pieces would take its place."""
        for gram in grams:
            if self.ngrams.stopwords.hide(gram.words):
                gram.hidden = "stopword"
        return Found.of(grams)


def _by_votes(gram: Gram) -> tuple[int, float, Phrase]:
    return -gram.votes, -gram.salience, gram.words


def _by_count(gram: Gram) -> tuple[int, float, Phrase]:
    return -gram.count, -gram.salience, gram.words


def _least_count(evidence: Evidence, options: SummaryOptions) -> int:
    min_df, documents = options.min_df, evidence.subset.extent.documents
    if min_df is None:
        min_df = 0.01 if options.raw else min(documents, 2)
    if isinstance(min_df, float):
        min_df = ceil(min_df * documents - 1e-9)
    return max(min_df, 1)
