"""Find template text by the evidence of the documents themselves.

A template recurs beside text that differs, and has little to do with that text. A reprinted
story recurs too, but it is most of each document that has it.
"""

from typing import NamedTuple

import numpy as np

from sumlens.analysis.arrays import Hashes, Ints, Mask, after, before, distinct, offsets
from sumlens.analysis.corpus import Corpus, Flag
from sumlens.analysis.matching import Spans
from sumlens.methods.prose import Prose
from sumlens.methods.voting import tally

_NUMBER = np.uint64(1)  # stands in for the hash of any number or date
_OWN_SHARE = 0.25  # of a document, that sets it apart from others with the same sentence
_STORY_WORDS, _OWN_SHARE_BESIDE_STORY = 150, 0.6
_TOPICAL_SHARE = 0.5  # of a sentence's words, that its documents also use elsewhere
_EDGE_SENTENCES = 3
_FEWEST_DOCUMENTS = 3  # for the weaker signs
_MANY_DOCUMENTS = 8  # for the weakest
_PASSAGE, _INSERT_DOCUMENTS = 14, 4
_INSERTING_SHARE = 0.5  # of the documents: where inserts are the rule, two copies prove one
_CLEAN_SHARE = 0.4  # of a phrase's documents, that must use it in their own text
_FREE_SHARE = 0.15  # the same, for a phrase at the head of an insert
_FIXED_SHARE = 0.7
_MAIN_SHARE = 0.2  # of a document: a sentence this long is part of what it has to say
_COLONS = frozenset(": | / - – — --".split())
_SOFT_MARKS = frozenset(", ; ； ، \" “ ” ' ‘ ’ `` '' « » „ 、 ，".split())


class Signatures(NamedTuple):
    """Two hashes of each sentence. Zero stands for none."""

    exact: Hashes  # digits and dates masked
    frame: Hashes  # names masked too: "NAME contributed to this report"

    @classmethod
    def of(cls, prose: Prose, masked: Hashes) -> "Signatures":
        corpus = prose.corpus
        name = corpus.has(Flag.CAPITAL) & corpus.is_content
        opens = corpus.has(Flag.SENTENCE)
        name &= ~opens | after(name)
        name |= before(name) & after(name) & ~opens & ~corpus.is_content
        # Sums ignore the order of words, which never tells a template from another sentence.
        exact, frame = (np.add.reduceat(v, prose.first) for v in (masked, masked * ~name))
        following = corpus.sentences_to_end
        at_edge = (corpus.sentence_numbers < _EDGE_SENTENCES) | (following <= _EDGE_SENTENCES)
        has_frame = prose.count(corpus.is_word & ~name) >= 2
        return cls(exact, np.where(has_frame & (at_edge | ~prose.running), frame, np.uint64(0)))


def masked_words(corpus: Corpus) -> Hashes:
    values = corpus.token_hashes.copy()
    values[corpus.has(Flag.NUMBER) | corpus.listed(lambda lexicon: lexicon.calendar)] = _NUMBER
    return values


def _passage_hashes(corpus: Corpus, masked: Hashes) -> Hashes:
    """By token: a hash of the passage that starts there, or zero if its sentence ends first."""
    sums = np.append(np.uint64(0), np.cumsum(masked))
    hashes = np.zeros(len(masked), np.uint64)
    whole = corpus.sentence_of[: 1 - _PASSAGE] == corpus.sentence_of[_PASSAGE - 1 :]
    hashes[: len(whole)] = (sums[_PASSAGE:] - sums[:-_PASSAGE]) * whole
    return hashes


def _among(hashes: Hashes, wanted: Hashes) -> Mask:
    """`np.isin`, behind a sieve that spares it nearly every hash."""
    sieve = np.zeros(1 << 16, bool)
    sieve[wanted.astype(np.uint16)] = True
    found = sieve.take(hashes.astype(np.uint16))
    found[found] = np.isin(hashes[found], wanted)
    return found


def _inserted(starts: Ints, token_count: int, spared: int = _PASSAGE // 2) -> Mask:
    """An insert's first tokens are spared: they are often the name that it is attached to."""
    marked = np.zeros(token_count, bool)
    marked[starts[:, None] + np.arange(spared, _PASSAGE)] = True
    return marked


class Boilerplate:
    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.prose = Prose(corpus)
        self._masked = masked_words(corpus)
        self._signatures = Signatures.of(self.prose, self._masked)
        exact, frame = self._signatures
        self._templates = self._find(exact, 2), self._find(frame, _FEWEST_DOCUMENTS)
        passages = _passage_hashes(corpus, self._masked)
        self._inserts = self._find_inserts(passages, _INSERT_DOCUMENTS)
        starts = np.flatnonzero(_among(passages, self._inserts))
        if len(distinct(corpus.doc_of[starts])) > _INSERTING_SHARE * len(corpus.doc_ids):
            self._inserts = self._find_inserts(passages, 2)
            starts = np.flatnonzero(_among(passages, self._inserts))
        whole = self._matching(self._signatures)
        self.tokens = whole.take(corpus.sentence_of) | _inserted(starts, len(corpus))
        self._near_insert = _inserted(starts, len(corpus), spared=0)
        self.sentences = self.prose.count(self.tokens) > 0

    def sentences_of(self, prose: Prose) -> Mask:
        """The sentences of any corpus that hold a template of this one."""
        if prose.corpus is self.corpus:
            return self.sentences
        masked = masked_words(prose.corpus)
        starts = np.flatnonzero(_among(_passage_hashes(prose.corpus, masked), self._inserts))
        inserted = _inserted(starts, len(masked))
        return self._matching(Signatures.of(prose, masked)) | (prose.count(inserted) > 0)

    def _matching(self, signatures: Signatures) -> Mask:
        exact, frame = map(np.isin, signatures, self._templates)
        return np.logical_or(exact, frame)

    def _find_inserts(self, passages: Hashes, fewest: int) -> Hashes:
        """Long passages that recur inside sentences that differ, as teasers for links do."""
        corpus = self.corpus
        ordered = np.sort(passages)
        step = fewest - 1
        common = distinct(ordered[step:][ordered[step:] == ordered[:-step]])
        places = np.flatnonzero(_among(passages, common[common > 0]))
        places = places[corpus.first_of_its_kind[corpus.sentence_of[places]]]
        sentences = corpus.sentence_of[places]
        places = places[~self.prose.quoted(sentences)]
        holdings = distinct(np.searchsorted(common, passages[places]) << 32 | corpus.doc_of[places])
        return common[np.bincount(holdings >> 32, minlength=len(common)) >= fewest]

    def _find(self, hashes: Hashes, fewest: int) -> Hashes:
        """The hashes of template sentences."""
        prose, docs = self.prose, self.corpus.sentence_docs.astype(np.int64)
        kinds, kind_of = np.unique(hashes, return_inverse=True)
        holdings = distinct(kind_of << 32 | docs)
        holders = np.bincount(holdings >> 32, minlength=len(kinds))
        holders[kinds == 0] = 1
        spread = holders[kind_of]
        repeated = np.flatnonzero(spread >= fewest)
        repeated = repeated[~(prose.quoted(repeated) & prose.running[repeated])]  # news, if famous
        if not len(repeated):
            return kinds[:0]

        # A sentence's own text, in its document, is what at most half as many documents have.
        keys = docs << 32 | spread
        order = np.argsort(keys)
        words_before = offsets((prose.word_counts * prose.wordy)[order])
        first, middle, last = (
            words_before[np.searchsorted(keys[order], docs[repeated] << 32 | limit, "right")]
            for limit in (0, spread[repeated] // 2, (1 << 32) - 1)
        )
        own, shared = middle - first, last - middle
        needed = np.where(shared >= _STORY_WORDS, _OWN_SHARE_BESIDE_STORY, _OWN_SHARE)
        apart = (own > 0) & (own >= needed * (own + shared))

        def mean(values: np.ndarray) -> np.ndarray:
            sums = np.bincount(kind_of[repeated], values, len(kinds))
            return sums / np.maximum(np.bincount(kind_of[repeated], minlength=len(kinds)), 1)

        topical = self._topical_shares(repeated, spread) * prose.running[repeated]
        return kinds[(mean(apart) >= 0.5) & (mean(topical) < _TOPICAL_SHARE)]

    def _topical_shares(self, sentences: Ints, spread: Ints) -> np.ndarray:
        """The share of each sentence's content words that are in its document's own text too."""
        corpus = self.corpus
        involved = np.zeros(len(corpus.doc_ids), bool)
        involved[corpus.sentence_docs[sentences]] = True
        tokens = np.flatnonzero(corpus.is_content & involved.take(corpus.doc_of))
        sentence = corpus.sentence_of[tokens]
        uses = corpus.doc_of[tokens].astype(np.int64) * len(corpus.words) + corpus.word_ids[tokens]
        by_spread = np.sort(uses << 16 | spread[sentence])
        asked = np.zeros(len(spread), bool)
        asked[sentences] = True
        uses, sentence = uses[asked[sentence]], sentence[asked[sentence]]
        least_spread = by_spread[np.searchsorted(by_spread, uses << 16)] & 0xFFFF
        own = np.bincount(sentence, least_spread <= spread[sentence] // 2, len(spread))
        return (own / np.maximum(np.bincount(sentence, minlength=len(spread)), 1))[sentences]

    def hides(self, spans: Spans) -> Mask:
        """By owner: whether the phrase comes from templates, captions and the like."""
        corpus = self.corpus
        holders = spans.votes(corpus.doc_of)
        clean = spans.where(~self.tokens[spans.end - 1])
        if_hidden = clean.votes(corpus.doc_of) < _CLEAN_SHARE * holders
        if len(self._inserts):
            free = clean.where(~self._near_insert[clean.end - 1])
            if_hidden |= free.votes(corpus.doc_of) < _FREE_SHARE * holders

        # Copies of one story say nothing about how a phrase's surroundings vary.
        varied = clean.where(corpus.first_of_its_kind[corpus.sentence_of[clean.start]])
        witnesses = varied.votes(corpus.doc_of)
        if_hidden |= (witnesses >= 2) & self._outside_prose(varied)
        return if_hidden | (witnesses >= _FEWEST_DOCUMENTS) & self._never_varies(varied)

    def _never_varies(self, spans: Spans) -> Mask:
        """It stands as a label does, or between the same words each time."""
        corpus = self.corpus
        sentence = corpus.sentence_of[spans.start]
        first, last = self.prose.first[sentence], self.prose.last[sentence]
        left, right = np.maximum(spans.start - 1, 0), np.minimum(spans.end, len(corpus) - 1)
        opens = (spans.start == first) | self._is_mark(left)
        closes = (spans.end > last) | self._is_mark(right)
        # "Share this Police closed the road": the label is followed by another's first word.
        labels = closes | (corpus.flags[right] & (Flag.CAPITAL | Flag.HEADLINE) == Flag.CAPITAL)
        labelling = spans.share(labels) >= _FIXED_SHARE
        prefix = spans._replace(start=np.maximum(first, spans.start - _PASSAGE))
        fixed = spans.share(opens & closes) >= _FIXED_SHARE
        fixed |= labelling & self._mostly_alike(prefix.where(labelling[spans.owner]))
        frame = spans._replace(
            start=np.maximum(spans.start - 2, self.prose.first[sentence]),
            end=np.minimum(spans.end + 2, self.prose.last[sentence] + 1),
        )
        # Short notices written to a formula, such as recalls, have nothing else to say.
        length = np.diff(corpus.doc_starts)[corpus.doc_of[spans.start]]
        main = self.prose.running[sentence] & (last - first >= _MAIN_SHARE * length)
        fixed |= self._mostly_alike(frame) & (spans.share(main) < _FIXED_SHARE)
        fixed |= spans.share(self._leaves_capitals(spans, left)) >= _FIXED_SHARE
        return fixed | self._heads_a_formula(spans)

    def _leaves_capitals(self, spans: Spans, left: Ints) -> Mask:
        """By span: it straddles a label in capitals and its text, as in "UP NEXT Storm hits"."""
        corpus = self.corpus
        both = Flag.CAPITAL | Flag.STOP
        found: Mask = (corpus.flags[left] & both == both) & (left < spans.start)
        tokens = np.array([left[found], spans.start[found], spans.end[found] - 1])
        forms = corpus.forms
        found[found] = [
            forms[outer][1:].isupper() and forms[head].isupper() and not forms[tail].isupper()
            for outer, head, tail in corpus.form_ids[tokens].T.tolist()
        ]
        return found

    def _heads_a_formula(self, spans: Spans) -> Mask:
        """In many documents a colon follows it, or a mark and then the same two words."""
        corpus = self.corpus
        last = corpus.doc_starts[corpus.doc_of[spans.start] + 1] - 1
        following = np.minimum(spans.end[:, None] + np.arange(5), last[:, None])
        colon = corpus.written_as(following[:, 0], _COLONS) & (spans.end <= last)
        length = (np.cumsum(corpus.is_word[following], axis=1) < 2).sum(axis=1) + 1
        marked = ~corpus.is_word[following[:, 0]] & (spans.end + length <= last + 1)
        formula = spans._replace(end=np.where(marked, spans.end + length, spans.end))
        alike = self._mostly_alike(formula, marked)
        many = spans.votes(corpus.doc_of) >= _MANY_DOCUMENTS
        return many & (alike | (spans.share(colon) >= _FIXED_SHARE))

    def _mostly_alike(self, spans: Spans, voting: Mask | None = None) -> Mask:
        voters = self.corpus.sentence_of
        counted = tally(spans, self._masked.take, voters, voting)
        commonest = np.zeros(spans.owner_count, np.int64)
        np.maximum.at(commonest, spans.owner[counted.firsts], counted.votes)
        return commonest >= _FIXED_SHARE * spans.votes(voters)

    def _is_mark(self, tokens: Ints) -> Mask:
        """Punctuation other than the commas and quotes that names often stand between."""
        return ~self.corpus.is_word[tokens] & ~self.corpus.written_as(tokens, _SOFT_MARKS)

    def _outside_prose(self, spans: Spans) -> Mask:
        """Documents of prose have it only in their captions, credits and menus."""
        corpus, prose = self.corpus, self.prose
        in_prose = np.bincount(corpus.sentence_docs, prose.word_counts * prose.running)
        prosaic = in_prose >= 0.5 * np.bincount(corpus.sentence_docs, prose.word_counts)
        prosaic |= in_prose >= _STORY_WORDS  # a gallery's credits may outweigh its text
        used = prose.running[corpus.sentence_of[spans.start]] | ~prosaic[corpus.doc_of[spans.start]]
        return spans.where(used).votes(corpus.doc_of) < 0.25 * spans.votes(corpus.doc_of)
