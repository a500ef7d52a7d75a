"""Find the text that a template put into the documents.

A template recurs beside text that differs, and has little to do with that text. A reprinted
story recurs too, but it is most of each document that has it.
"""

from typing import NamedTuple

import numpy as np

from sumlens.analysis.arrays import (
    Floats,
    Hashes,
    Ints,
    Mask,
    after,
    before,
    distinct,
    offsets,
)
from sumlens.analysis.corpus import Corpus, Flag
from sumlens.text.prose import STORY_WORDS, Prose

PASSAGE = 14  # tokens: longer than any name or idiom, so only copying repeats so many

_NUMBER = np.uint64(1)  # stands in for the hash of any number or date
_SENTENCE_DOCUMENTS = 2  # a whole sentence does not recur by chance
_FRAME_DOCUMENTS = 3  # with its names masked it may, once
_INSERT_DOCUMENTS = 4  # and a part of one is often a quotation that several report
_INSERTING_SHARE = 0.5  # of the documents: where inserts are the rule, two copies prove one
_OWN_SHARE = 0.25  # of a document, that sets it apart from others with the same sentence
_OWN_SHARE_BESIDE_STORY = 0.6  # more, as sites reprint a story inside much text of their own
_UNANIMOUS_SHARE = 0.8  # of the documents: people do not agree so well, even in a few words
_SOUGHT_SHARE = 0.5  # of the sentences with a search; below it, the others have enough to tell
_TOPICAL_SHARE = 0.5  # of a sentence's words: if its documents use so many elsewhere, it is theirs


class Marks(NamedTuple):
    """What the templates cover."""

    repeated: Mask  # by sentence: "Sign up for our newsletter."
    framed: Mask  # by sentence: "NAME contributed to this report."
    inserts: Ints  # the tokens at which a recurring passage starts


class Templates:
    """Learned from one corpus, and found in it or in any other."""

    def __init__(self, prose: Prose) -> None:
        corpus = prose.corpus
        self.masked = _masked_words(corpus)
        exact, frame = _signatures(prose, self.masked)
        self._sentences = _recurring_sentences(prose, exact, _SENTENCE_DOCUMENTS)
        self._frames = _recurring_sentences(prose, frame, _FRAME_DOCUMENTS)
        passages = _passage_hashes(corpus, self.masked)
        self._inserts = _recurring_passages(prose, passages, _INSERT_DOCUMENTS)
        self.marks = self._marks(exact, frame, passages)
        inserting = distinct(corpus.doc_of[self.marks.inserts])
        if len(inserting) > _INSERTING_SHARE * len(corpus.doc_ids):
            self._inserts = _recurring_passages(prose, passages, _SENTENCE_DOCUMENTS)
            self.marks = self._marks(exact, frame, passages)

    def spare(self, prose: Prose, sought: Mask) -> None:
        """Whoever searches for what only recurring sentences say wants to read those."""
        marked = self.marks.repeated | self.marks.framed
        if marked[sought].sum() <= _SOUGHT_SHARE * sought.sum():
            return
        exact, frame = _signatures(prose, self.masked)
        self._sentences = np.setdiff1d(self._sentences, exact[sought])
        self._frames = np.setdiff1d(self._frames, frame[sought])
        self.marks = self.marks_in(prose)

    def marks_in(self, prose: Prose) -> Marks:
        masked = _masked_words(prose.corpus)
        return self._marks(*_signatures(prose, masked), _passage_hashes(prose.corpus, masked))

    def _marks(self, exact: Hashes, frame: Hashes, passages: Hashes) -> Marks:
        inserts = np.flatnonzero(_among(passages, self._inserts))
        return Marks(np.isin(exact, self._sentences), np.isin(frame, self._frames), inserts)


def inserted(starts: Ints, token_count: int, spared: int = PASSAGE // 2) -> Mask:
    """An insert's first tokens are spared: they are often the name that it is attached to."""
    marked = np.zeros(token_count, bool)
    marked[starts[:, None] + np.arange(spared, PASSAGE)] = True
    return marked


def _masked_words(corpus: Corpus) -> Hashes:
    values = corpus.token_hashes.copy()
    values[corpus.has(Flag.NUMBER) | corpus.listed(lambda lexicon: lexicon.calendar)] = _NUMBER
    return values


def _signatures(prose: Prose, masked: Hashes) -> tuple[Hashes, Hashes]:
    """By sentence: a hash, and that of its frame, in which names are masked too. Zero is none."""
    corpus = prose.corpus
    name = corpus.has(Flag.CAPITAL) & corpus.is_content
    opens = corpus.has(Flag.SENTENCE)
    name &= ~opens | after(name)
    name |= before(name) & after(name) & ~opens & ~corpus.is_content
    # Sums ignore the order of words, which never tells a template from another sentence.
    exact, frame = (np.add.reduceat(v, prose.first) for v in (masked, masked * ~name))
    has_frame = prose.count(corpus.is_word & ~name) >= 2
    return exact, np.where(has_frame & (prose.at_edge | ~prose.running), frame, np.uint64(0))


def _passage_hashes(corpus: Corpus, masked: Hashes) -> Hashes:
    """By token: a hash of the passage that starts there, or zero if its sentence ends first."""
    sums = np.append(np.uint64(0), np.cumsum(masked))
    hashes = np.zeros(len(masked), np.uint64)
    whole = corpus.sentence_of[: 1 - PASSAGE] == corpus.sentence_of[PASSAGE - 1 :]
    hashes[: len(whole)] = (sums[PASSAGE:] - sums[:-PASSAGE]) * whole
    return hashes


def _among(hashes: Hashes, wanted: Hashes) -> Mask:
    """`np.isin`, behind a sieve that spares it nearly every hash."""
    sieve = np.zeros(1 << 16, bool)
    sieve[wanted.astype(np.uint16)] = True
    found = sieve.take(hashes.astype(np.uint16))
    found[found] = np.isin(hashes[found], wanted)
    return found


def _recurring_passages(prose: Prose, passages: Hashes, fewest: int) -> Hashes:
    """Long passages that recur inside sentences that differ, as teasers for links do."""
    corpus = prose.corpus
    ordered = np.sort(passages)
    step = fewest - 1
    common = distinct(ordered[step:][ordered[step:] == ordered[:-step]])
    places = np.flatnonzero(_among(passages, common[common > 0]))
    places = places[corpus.first_of_its_kind[corpus.sentence_of[places]]]
    places = places[~prose.quoted(corpus.sentence_of[places])]
    holdings = distinct(np.searchsorted(common, passages[places]) << 32 | corpus.doc_of[places])
    return common[np.bincount(holdings >> 32, minlength=len(common)) >= fewest]


def _recurring_sentences(prose: Prose, hashes: Hashes, fewest: int) -> Hashes:
    """The hashes of sentences that recur beside text that differs and has other words."""
    docs = prose.corpus.sentence_docs.astype(np.int64)
    kinds, kind_of = np.unique(hashes, return_inverse=True)
    holdings = distinct(kind_of << 32 | docs)
    holders = np.bincount(holdings >> 32, minlength=len(kinds))
    holders[kinds == 0] = 1
    spread = holders[kind_of]  # by sentence: the documents that have it
    repeated = np.flatnonzero(spread >= fewest)
    repeated = repeated[~(prose.quoted(repeated) & prose.running[repeated])]  # news, if famous
    common = spread[repeated] >= _UNANIMOUS_SHARE * len(prose.corpus.doc_ids)
    repeated = repeated[common | ~prose.remarks[repeated]]
    if not len(repeated):
        return kinds[:0]

    def mean(values: Floats | Mask) -> Floats:
        sums = np.bincount(kind_of[repeated], values, len(kinds))
        return sums / np.maximum(np.bincount(kind_of[repeated], minlength=len(kinds)), 1)

    apart = _beside_own_text(prose, repeated, spread)
    topical = _topical_shares(prose.corpus, repeated, spread) * prose.running[repeated]
    return kinds[(mean(apart) >= 0.5) & (mean(topical) < _TOPICAL_SHARE)]


def _beside_own_text(prose: Prose, sentences: Ints, spread: Ints) -> Mask:
    """Whether each one's document has enough own text: what at most half as many documents have."""
    docs = prose.corpus.sentence_docs.astype(np.int64)
    keys = docs << 32 | spread
    order = np.argsort(keys)
    words_before = offsets((prose.word_counts * prose.wordy)[order])
    first, middle, last = (
        words_before[np.searchsorted(keys[order], docs[sentences] << 32 | limit, "right")]
        for limit in (0, spread[sentences] // 2, (1 << 32) - 1)
    )
    own, shared = middle - first, last - middle
    needed = np.where(shared >= STORY_WORDS, _OWN_SHARE_BESIDE_STORY, _OWN_SHARE)
    enough: Mask = (own > 0) & (own >= needed * (own + shared))
    return enough


def _topical_shares(corpus: Corpus, sentences: Ints, spread: Ints) -> Floats:
    """The share of each sentence's content words that are in its document's own text too."""
    involved = np.zeros(len(corpus.doc_ids), bool)
    involved[corpus.sentence_docs[sentences]] = True
    asked = np.zeros(len(spread), bool)
    asked[sentences] = True
    their_words = np.zeros(len(corpus.words), bool)
    their_words[corpus.word_ids[asked.take(corpus.sentence_of)]] = True
    wanted = corpus.is_content & involved.take(corpus.doc_of) & their_words.take(corpus.word_ids)
    tokens = np.flatnonzero(wanted)
    sentence = corpus.sentence_of[tokens]
    uses = corpus.doc_of[tokens].astype(np.int64) * len(corpus.words) + corpus.word_ids[tokens]
    by_spread = np.sort(uses << 16 | spread[sentence])
    uses, sentence = uses[asked[sentence]], sentence[asked[sentence]]
    least_spread = by_spread[np.searchsorted(by_spread, uses << 16)] & 0xFFFF
    own = np.bincount(sentence, least_spread <= spread[sentence] // 2, len(spread))
    return (own / np.maximum(np.bincount(sentence, minlength=len(spread)), 1))[sentences]
