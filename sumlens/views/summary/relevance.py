"""Rank phrases by what they tell of a search, or of a part of a collection.

A phrase's score is how much the evidence dwells on it, times the log of its lift.
"""

from collections import Counter
from concurrent.futures import Future
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from msgspec.structs import replace

from sumlens.analysis.arrays import (
    Floats,
    Hashes,
    Ints,
    Mask,
    gaps,
    group_hashes,
    offsets,
    run_heads,
    sums_by,
)
from sumlens.analysis.corpus import Corpus, Phrase
from sumlens.analysis.matching import Spans, Stream, content_words
from sumlens.limits import in_background
from sumlens.text.compounds import compounds
from sumlens.text.lift import held_share, log_lift
from sumlens.text.noun_phrases import tagged
from sumlens.views.summary.candidate import Candidate
from sumlens.views.summary.contrast import Shares
from sumlens.views.summary.hiding import Hiding
from sumlens.views.summary.ngrams import Ngrams, NgramTable
from sumlens.views.summary.rankings import USUAL_ROWS, ByCount, Round

# An opening says what its document is about, above all where the search comes up in it.
_LEAD, _SEARCH_LEAD = 3, 30
_ABOUTNESS_POWER = 0.35  # gentle, or a few short hits would choose everything
# What further uses in a document add. A long one mentions many things once, so there they add more.
_DOC_TOKENS, _REPEAT_POWERS = (1000, 5000), (0.4, 0.8)
_SUBJECT_SHARE = 0.005  # of content words; in ordinary text, little but "said" is so common
_TERM_LOG_LIFT = 2  # a word seven times as common as usual is a term of the subject
_DOUBT = 0.25  # among many documents, a few share many a phrase by chance
_CHANCE = 0.7  # of the strongest vote
_CUT_NAME, _GOES_ON = 0.1, 0.3  # what a use is worth inside a longer name, or before a noun
_ONE_NAME, _ONE_WORD = 0.45, 0.18  # beside a phrase, which says more: "Crimea", "legalization"
_HAS_SEARCH_WORD = 0.5  # such a phrase tells less that is new
_JOINED_TO_SEARCH = 0.4  # and less again in "issue of climate change"
_OFFICE = 0.3  # "Prime Minister" and "Mr. Speaker" name no subject
_SHARED_WORD = 0.35  # likewise, for each word that a better phrase has


class _Rates(NamedTuple):
    """How common each n-gram of a collection's sample is."""

    hashes: Hashes  # in order
    holders: Floats  # the share of documents
    uses: Floats  # in a document

    def of(self, hashes: Hashes) -> tuple[Floats, Floats]:
        places = np.searchsorted(self.hashes, hashes).clip(max=len(self.hashes) - 1)
        known = self.hashes[places] == hashes
        return self.holders[places] * known, self.uses[places] * known


# The store keeps a collection's sample between requests, and these last as long.
_rates: WeakKeyDictionary[Corpus, dict[int, _Rates]] = WeakKeyDictionary()


def _rates_in(sample: Corpus, size: int) -> _Rates:
    by_size = _rates.setdefault(sample, {})
    if size not in by_size:
        stream, count = content_words(sample.uncached()), max(len(sample.doc_ids), 1)
        table = NgramTable.of(stream, size, stream.corpus.doc_of)
        hashes = np.append(stream.ngram_hashes(table.first, size), np.uint64(0))
        order = np.argsort(hashes)
        columns = (np.append(each, 0)[order] / count for each in (table.votes, table.occurrences))
        by_size[size] = _Rates(hashes[order], *columns)
    return by_size[size]


def _lift_weight(spans: Spans, lift: Floats) -> Floats:
    """By owner. Only its lift tells a term from a common word: "software" from "people"."""
    single = spans.count_where(spans.end - spans.start == 1) > 0
    return lift * np.where(single, np.minimum(lift / _TERM_LOG_LIFT, 1), 1)


class ByRelevance(ByCount):
    def __init__(self, ngrams: Ngrams, hiding: Hiding, rows: int | None = None) -> None:
        super().__init__(ngrams)
        rows = rows or USUAL_ROWS
        # These candidates are noun phrases already, so fewer are lost than in `Round.for_rows`.
        self._first = Round(6 * rows + 20, 2 * rows + 15, rows)
        self._hiding, self._evidence = hiding, ngrams.evidence
        self._background = self._evidence.subset.background()
        self._usual: dict[Phrase, tuple[float, float]] = {}  # by base, as `_Rates.of` gives
        self._held: dict[Phrase, int] = {}  # exact, in the collection
        self._ahead: Future[None] | None = None

    def ngrams(self, count: int, least_votes: int) -> list[Candidate]:
        """The most promising n-grams and single words that are noun phrases."""
        stream, evidence = self.source.stream, self._evidence
        least = max(least_votes, min(self._hiding.fewest_witnesses, len(evidence.corpus.doc_ids)))
        pool: list[tuple[float, Phrase]] = []
        for size in {1, self.source.size}:
            spans, starts, hashes = self._nominal_ngrams(stream, size, least)
            holders, uses = _rates_in(self._sample, size).of(hashes)
            promise = self._promise(spans, holders, uses)
            best = np.argsort(-promise, kind="stable")[:count]
            bases = stream.ngrams(starts[best], size)
            usual = zip(holders[best].tolist(), uses[best].tolist(), strict=True)
            self._usual.update(zip(bases, usual, strict=True))
            pool += zip((-promise[best]).tolist(), bases, strict=True)
        return self.source.spelled([base for promise, base in sorted(pool)[:count] if promise])

    def _nominal_ngrams(self, stream: Stream, size: int, least: int) -> tuple[Spans, Ints, Hashes]:
        """The uses of each that has enough votes, a place of it in the stream, and its hash."""
        starts = stream.ngram_starts(size)
        start, end = stream.tokens.take(starts), stream.tokens[size - 1 :].take(starts) + 1
        usable = self._hiding.could_show(Spans(starts, start, end, 0))
        if size == 1:  # the count of "US" would be that of "us" too
            usable &= ~stream.corpus.listed(lambda lexicon: lexicon.stopwords).take(start)
        nominal = usable.nonzero()[0]
        hashes = stream.ngram_hashes(starts.take(nominal), size)
        order, heads = group_hashes(hashes)
        firsts, grouped = order.compress(heads), nominal.take(order)
        spans = Spans(heads.cumsum() - 1, start.take(grouped), end.take(grouped), len(firsts))
        kept = np.flatnonzero(spans.votes(self._evidence.voters) >= least)
        return spans.of_owners(kept), starts[nominal[firsts[kept]]], hashes[firsts[kept]]

    def promise(self, candidates: list[Candidate], spans: Spans) -> list[float]:
        holders, uses = np.array([self._usual[c.base] for c in candidates]).reshape(-1, 2).T
        kept = np.array([candidate.votes / candidate.base_votes for candidate in candidates])
        promise: list[float] = self._promise(spans, holders * kept, uses * kept).tolist()
        return promise

    def _promise(self, spans: Spans, holders: Floats, uses: Floats) -> Floats:
        """By owner: its score, as far as the collection's sample tells."""
        unseen = 0.3 / (len(self._sample.doc_ids) + 1)
        lift = log_lift(self._evidence, self._share(spans), holders + unseen, uses)
        return self._worth(spans) * _lift_weight(spans, lift)

    def foresee(self, phrases: list[Phrase]) -> None:
        self._ahead = in_background(self._count, phrases)

    def _count(self, phrases: list[Phrase]) -> None:
        new = sorted(set(phrases) - self._held.keys())
        self._held.update(zip(new, self._background.count(new), strict=True))

    def ranked(self, counted: list[Candidate]) -> list[Candidate]:
        phrases, evidence = [candidate.words for candidate in counted], self._evidence
        spans = evidence.find(phrases)
        worth, share = self._worth(spans), self._share(spans)
        if self._ahead:
            self._ahead.result()
        self._count(phrases)
        if not evidence.passages and not evidence.counts_occurrences:  # a sample only estimates
            exact = np.array([c.count for c in counted]) / evidence.subset.extent.documents
            worth, share = worth * exact / share, exact
        own = np.maximum(self._hiding.boilerplate.own_share(spans), 1e-6)
        worth, share = worth * own, share * own  # uses in credits and templates mark no subject
        holders = held_share(self._background, [self._held[words] for words in phrases])
        uses = np.array([self._usual[candidate.base][1] for candidate in counted])
        lift = log_lift(evidence, share, holders, uses)
        scores = (worth * _lift_weight(spans, lift) * [c.forms for c in counted]).round(9).tolist()
        scored = (replace(c, score=s) for c, s in zip(counted, scores, strict=True) if s > 0)
        return sorted(scored, key=lambda c: (-c.score, -c.salience, c.words))

    def reranked(self, merged: list[Candidate]) -> list[Candidate]:
        """Each next phrase is the best once the words already shown are discounted."""
        waiting, order = list(merged), list[Candidate]()
        shown: Counter[str] = Counter()
        stems = {c.words: set(self._hiding.stems(c)) - self._subject for c in merged}
        while waiting:
            best, place = 0.0, 0
            for at, candidate in enumerate(waiting):
                if candidate.score <= best:
                    break
                repeated = sum(stem in shown for stem in stems[candidate.words])
                repeated += repeated == len(stems[candidate.words])  # nothing in it is new
                if (score := candidate.score * _SHARED_WORD**repeated) > best:
                    best, place = score, at
            order.append(replace(chosen := waiting.pop(place), score=best))
            shown.update(stems[chosen.words])
        return order

    def listed(self, chosen: list[Candidate]) -> list[Candidate]:
        """A later round may find a better phrase, but that must not reorder a shorter list."""
        scores = np.minimum.accumulate([candidate.score for candidate in chosen]).round(4).tolist()
        return [replace(c, score=score) for c, score in zip(chosen, scores, strict=True)]

    def shares(self, candidate: Candidate) -> Shares | None:
        total = self._evidence.subset.extent.documents
        rest, count = self._background.extent.documents - total, min(candidate.count, total)
        return Shares(count, total, self._held[candidate.words] - count, rest) if rest else None

    @cached_property
    def _compounds(self) -> Mask:
        return compounds(self._evidence.corpus)

    @cached_property
    def _sample(self) -> Corpus:
        return self._background.sample()

    @cached_property
    def _subject(self) -> set[str]:
        """The stems that phrases may share: those searched for, or those used all over a subset."""
        evidence = self._evidence
        if evidence.passages:
            words = [word for term in evidence.subset.search_terms for word in term.words]
        else:
            uses = self.source.stream.word_counts
            common = np.flatnonzero(uses >= _SUBJECT_SHARE * uses.sum()).tolist()
            words = [evidence.corpus.words[word] for word in common]
        return set(self._hiding.stem(words))

    @cached_property
    def _doc_weights(self) -> Floats:
        passages = self._evidence.passages
        weights = self._evidence.originals * (passages.aboutness if passages else 1.0)
        weights **= _ABOUTNESS_POWER
        shares: Floats = weights / max(weights.sum(), 1e-9)
        return shares

    @cached_property
    def _sentence_weights(self) -> Floats:
        passages, leading = self._evidence.passages, self._evidence.leading
        if passages:
            return passages.closeness * (1 + _SEARCH_LEAD * leading)
        return 1 + _LEAD * leading

    def _share(self, spans: Spans) -> Floats:
        """By owner: the share of the evidence's documents that have it."""
        docs = self._evidence.corpus.doc_of.take(spans.start)
        firsts = run_heads(spans.owner, docs).nonzero()[0]
        held = sums_by(spans.owner[firsts], self._doc_weights[docs[firsts]], spans.owner_count)
        return np.maximum(held, 1e-9)

    def _worth(self, spans: Spans) -> Floats:
        """By owner: how much the evidence dwells on it as a whole phrase."""
        evidence, corpus = self._evidence, self._evidence.corpus
        if not len(spans.owner):
            return np.zeros(spans.owner_count)
        cut_name, goes_on = self._hiding.wholeness.cuts(spans)
        uses = self._sentence_weights[corpus.sentence_of[spans.start]]
        uses = uses * np.where(cut_name, _CUT_NAME, np.where(goes_on, _GOES_ON, 1))
        ballots = np.flatnonzero(run_heads(spans.owner, evidence.voters[spans.start]))
        best, summed = np.maximum.reduceat(uses, ballots), np.add.reduceat(uses, ballots)
        docs = corpus.doc_of[spans.start[ballots]]
        power = np.interp(gaps(corpus.doc_starts), _DOC_TOKENS, _REPEAT_POWERS)[docs]
        votes = best ** (1 - power) * summed**power * self._doc_weights[docs]
        owners = spans.owner[ballots]
        # One document's opening is no trend, so its strongest vote is discounted.
        strongest = np.zeros(spans.owner_count)
        np.maximum.at(strongest, owners, votes)
        worth = sums_by(owners, votes, spans.owner_count) - _CHANCE * strongest
        witnesses = np.bincount(owners, minlength=spans.owner_count)
        doubt = _DOUBT * np.log1p(len(corpus.doc_ids))
        worth *= witnesses / np.maximum(witnesses + doubt, 1)
        return worth * self._form(spans)

    def _form(self, spans: Spans) -> Floats:
        """By owner: how much a phrase of its kind tells."""
        evidence, corpus = self._evidence, self._evidence.corpus
        name = spans.share(tagged(corpus, "PROPN")[spans.start]) >= 0.5
        single = (
            spans.count_where((spans.end - spans.start == 1) & ~self._compounds[spans.start]) > 0
        )
        form = np.where(single, np.where(name, _ONE_NAME, _ONE_WORD), 1)
        form = form * np.where(
            spans.count_where(self._hiding.wholeness.offices[spans.end - 1]) > 0, _OFFICE, 1
        )
        if passages := evidence.passages:
            repeats = passages.searched[spans.start] | passages.searched[spans.end - 1]
            form = form * np.where(spans.share(repeats) >= 0.5, _HAS_SEARCH_WORD, 1)
            stopwords = offsets(~corpus.is_content)
            joined = repeats & (stopwords[spans.end] > stopwords[spans.start])
            form = form * np.where(spans.share(joined) >= 0.5, _JOINED_TO_SEARCH, 1)
            form *= spans.share(evidence.is_the_search(spans)) < 0.5
        return form
