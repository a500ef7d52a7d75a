"""The phrases that may name an event. A *term* is a noun phrase that two documents have."""

from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from sumlens.analysis.arrays import (
    Floats,
    Hashes,
    Ints,
    Mask,
    before,
    distinct,
    group_hashes,
    mix,
    offsets,
    run_heads,
)
from sumlens.analysis.corpus import Corpus, Flag, Phrase
from sumlens.analysis.matching import Spans
from sumlens.text.compounds import compounds
from sumlens.text.evidence import Evidence
from sumlens.text.noun_phrases import tagged
from sumlens.text.prose import Prose
from sumlens.views.summary.hiding import Hiding
from sumlens.views.summary.ngrams import Ngrams

_MOST_WORDS = 5  # "State of the Union address"
_WHOLE_SHARE = 0.25  # of its uses: with fewer on its own, it is a piece of a longer phrase
# What a term is worth beside a name of several words.
_ONE_NAME, _COMMON_PHRASE, _ONE_WORD, _OFFICE = 0.9, 0.8, 0.5, 0.4
_LINKED = 0.4  # "response to the storm" names two things
_NOMINAL, _VERBAL = 0.7, 0.4  # a word such as "calls", of whose uses fewer are nouns
_QUOTED = 0.2  # it stands between the same words each time, so it is a piece of one copied text
_COMMON = 0.05  # of a collection: a phrase that so many documents have tells half as much

# The store keeps a collection's sample between requests, and these last as long.
_holdings: WeakKeyDictionary[Corpus, Hashes] = WeakKeyDictionary()


class Terms:
    """They are in the order of their hashes, which is the same in every corpus."""

    def __init__(self, evidence: Evidence, posts: bool, known: "Terms | None") -> None:
        """`posts` have no templates: what many of them repeat is news."""
        self.evidence, self.corpus, self.posts = evidence, evidence.corpus, posts
        self._ngrams = Ngrams(evidence, evidence.stopwords, 2)
        self._hiding = Hiding(self._ngrams, 2)
        self.prose = Prose(self.corpus) if posts else self._hiding.boilerplate.prose
        # By sentence. Notices seldom open a text, and hardly ever in the past tense.
        opens = (self.corpus.sentence_numbers == 0) & self.prose.running
        self._news = posts | opens & (self.prose.count(tagged(self.corpus, "VBD")) > 0)
        self.templates = ~self._news if posts else ~self._news & self._hiding.boilerplate.sentences
        self.spans, self.hashes = self._terms(known)
        self._stems: dict[Phrase, set[str]] = {}

    def words(self, terms: Ints) -> list[Phrase]:
        return self.corpus.phrases(self._firsts.start[terms], self._firsts.end[terms])

    @cached_property
    def sizes(self) -> Ints:
        """By term: its number of words."""
        return self._firsts.end - self._firsts.start

    @cached_property
    def _firsts(self) -> Spans:
        return self.spans.where(run_heads(self.spans.owner))

    def find(self, hashes: Hashes) -> Ints:
        """The term with each hash, or -1."""
        places = np.searchsorted(self.hashes, hashes)
        return np.where(np.append(self.hashes, np.uint64(0))[places] == hashes, places, -1)

    def stems(self, words: Phrase) -> set[str]:
        """Those of its content words, but for the words of the search."""
        if words not in self._stems:
            index, counts = self.corpus.word_index, self._ngrams.stream.word_counts
            content = " ".join(word for word in words if counts[index[word]])
            parts = content.replace("-", " ").replace("#", " ").split()
            self._stems[words] = set(self._hiding.stem(parts)) - self._searched
        return self._stems[words]

    @cached_property
    def _searched(self) -> set[str]:
        terms = self.evidence.subset.search_terms
        return set(self._hiding.stem([word for term in terms for word in term.words]))

    @cached_property
    def are_names(self) -> Mask:
        """By term."""
        return self.spans.share(self._name_tokens[self.spans.end - 1]) >= 0.5

    @cached_property
    def _name_tokens(self) -> Mask:
        corpus = self.corpus
        capital = corpus.flags & (Flag.CAPITAL | Flag.SENTENCE) == Flag.CAPITAL
        names: Mask = tagged(corpus, "PROPN") | capital & (corpus.tags == 0)
        return names

    @cached_property
    def form(self) -> Floats:
        """By term, up to 1: how well a phrase of its kind names an event."""
        start, end = self._firsts.start, self._firsts.end
        kinds = np.array([[_COMMON_PHRASE, 1], [_ONE_WORD, _ONE_NAME]])
        single = (end - start == 1) & ~compounds(self.corpus)[start]
        form = kinds[single * 1, self.are_names * 1]
        stopwords = offsets(~self._ngrams.content)
        whole_name = self.are_names & self._name_tokens[start]
        form *= np.where((stopwords[end] > stopwords[start]) & ~whole_name, _LINKED, 1)
        uses = self.evidence.words.word_counts[self.corpus.word_ids[start]]
        verbal = (end - start == 1) & ~self.are_names & (self.spans.counts() < _NOMINAL * uses)
        form *= np.where(verbal, _VERBAL, 1)
        scaled: Floats = form * np.where(self._hiding.wholeness.offices[end - 1], _OFFICE, 1)
        return scaled

    @cached_property
    def worth(self) -> Floats:
        """By term, up to 1: none for boilerplate, and little for what the collection is full of."""
        worth = np.ones(len(self.hashes))
        if not self.posts and len(worth):
            # One use from each document, or a single gallery's captions would condemn a name.
            firsts = run_heads(self.spans.owner, self.corpus.doc_of[self.spans.start])
            spans = self.spans.where(firsts)
            reported = spans.share(self._news[self.corpus.sentence_of[spans.start]]) >= 0.5
            worth *= reported | ~self._hiding.boilerplate.hides(spans)
            worth *= np.where(self._settings(spans) > 1, 1, _QUOTED)
        subset = self.evidence.subset
        if not subset.is_whole:
            sample = subset.background().sample()
            held = np.subtract(
                *(np.searchsorted(_held_in(sample), self.hashes, s) for s in ("right", "left"))
            )
            worth /= 1 + held / len(sample.doc_ids) / _COMMON
        return worth

    def _settings(self, spans: Spans) -> Ints:
        """By owner: how many different pairs of tokens stand around it."""
        hashes = self.corpus.token_hashes
        around = mix(hashes[spans.start - 1], hashes.take(spans.end, mode="clip"))
        keys = distinct(spans.owner << 32 | (around >> np.uint64(32)).astype(np.int64))
        return np.bincount(keys >> 32, minlength=spans.owner_count)

    def _terms(self, known: "Terms | None") -> tuple[Spans, Hashes]:
        corpus = self.corpus
        holdings = distinct(corpus.word_ids << 32 | corpus.doc_of)
        shared = np.bincount(holdings >> 32, minlength=len(corpus.words)) > 1
        edge = self._ngrams.content & shared[corpus.word_ids] & ~self.templates[corpus.sentence_of]
        edge &= ~corpus.listed(lambda lexicon: lexicon.calendar) | before(self._name_tokens)
        if not self.posts:
            edge &= self.evidence.originals[corpus.doc_of]
        start, end, hashes = _ngrams(corpus, edge)
        shown = self._hiding.could_show(Spans(start, start, end, 0))
        # The count of "US" would be that of "us" too.
        shown &= (end - start > 1) | ~corpus.listed(lambda lexicon: lexicon.stopwords)[start]
        order, heads = group_hashes(hashes[shown])
        order = np.flatnonzero(shown)[order]
        spans = Spans(heads.cumsum() - 1, start[order], end[order], int(heads.sum()))
        repeated = np.flatnonzero(spans.votes(corpus.doc_of) > 1)
        spans, hashes = spans.of_owners(repeated), hashes[order[heads]][repeated]
        kept = spans.share(~np.logical_or(*self._hiding.wholeness.cuts(spans))) >= _WHOLE_SHARE
        if known:
            kept |= known.find(hashes) >= 0
        kept &= ~self.evidence.is_unwanted(spans)
        return spans.of_owners(np.flatnonzero(kept)), hashes[kept]


def _ngrams(corpus: Corpus, edge: Mask) -> tuple[Ints, Ints, Hashes]:
    """The start, end and hash of each few words in a row whose first and last may be an edge."""
    start = np.flatnonzero(edge)
    hashes, found = corpus.token_hashes[start], []
    runs = np.append(corpus.run_of, -1)
    for size in range(1, _MOST_WORDS + 1):
        closed = edge[start + size - 1]
        found.append((start[closed], start[closed] + size, hashes[closed]))
        goes_on = runs[start + size] == runs[start]
        start = start[goes_on]
        hashes = mix(hashes[goes_on], corpus.token_hashes[start + size])
    starts, ends, all_hashes = map(np.concatenate, zip(*found, strict=True))
    return starts, ends, all_hashes


def _held_in(sample: Corpus) -> Hashes:
    """In order: the hash of each n-gram, once for each document that has it."""
    if sample not in _holdings:
        corpus = sample.uncached()
        start, _, hashes = _ngrams(corpus, corpus.is_content)
        order, heads = group_hashes(hashes)
        firsts = heads | run_heads(corpus.doc_of[start[order]])
        _holdings[sample] = np.sort(hashes[order[firsts]])
    return _holdings[sample]
