"""The whole noun phrases that several documents have, any of which may name a group."""

from itertools import count, repeat

import numpy as np
from scipy.sparse import csr_array

from sumlens.analysis.arrays import (
    Floats,
    Hashes,
    Mask,
    after,
    before,
    group_hashes,
    mix,
    offsets,
    ranges,
    run_heads,
)
from sumlens.analysis.corpus import Flag
from sumlens.analysis.lexicon import lexicon
from sumlens.analysis.matching import Spans
from sumlens.text.compounds import compounds
from sumlens.text.inflections import Inflections, in_dictionary_form
from sumlens.text.noun_phrases import NounPhrases, tagged
from sumlens.text.prose import STORY_WORDS
from sumlens.text.voting import usual_spellings
from sumlens.text.wholeness import Wholeness
from sumlens.views.clusters.reading import Reading

_LONGEST = 6  # tokens
_ABSORBED = 0.75  # of a phrase's documents: if so many have a longer one, that is the phrase
# What a label is worth beside one of several words, which says more.
_ONE_NAME, _ONE_WORD = 0.7, 0.5
_ONE_WORD_OF_MANY = 0.3  # in articles, where many share a plain word by chance
_CUT = 0.4  # a use inside a longer name, or before a noun
_OFFICE = 0.4  # "Prime Minister" names no subject
_JOINED = 0.75  # "history of Rome"
_TEMPLATE = 0.3
_CHECKED = 1000  # phrases of long documents are counted in their whole texts; no others are shown
_EVERYWHERE = 0.7  # of those texts: "Congress" sets no speech apart, whatever its excerpt has


class Phrases:
    """A phrase is a number. Its singular and its plural are one."""

    def __init__(self, reading: Reading) -> None:
        self._reading, corpus = reading, reading.corpus
        self._wholeness = Wholeness(corpus, corpus.is_content)
        self.spans, apart = self._whole(self._recurring())
        spans = self.spans
        self._firsts = offsets(spans.counts())
        docs = corpus.doc_of[spans.start]
        heads = run_heads(spans.owner, docs)
        cells, shape = (docs[heads], spans.owner[heads]), (len(corpus.doc_ids), spans.owner_count)
        self.held = csr_array((np.ones(len(cells[0]), np.float32), cells), shape)
        self.holders = np.bincount(cells[1], minlength=spans.owner_count)
        self.form = apart * self._form(spans)  # up to 1: how much one of its kind tells
        if reading.skimmed:
            self.form *= (1 - self._unseen() / _EVERYWHERE).clip(0)
        # Without offices, "Mr. Sanders" is a twin of "Bernie Sanders".
        substance = corpus.is_content & ~reading.searched
        substance &= ~(self._wholeness.offices & after(corpus.has(Flag.CAPITAL)))
        self._substance = reading.stems[corpus.word_ids] * substance
        self._documents: dict[int, Mask] = {}

    def stems(self, phrase: int) -> frozenset[int]:
        """Those of its content words, but for the search's."""
        use = self._firsts[phrase]
        stems = self._substance[self.spans.start[use] : self.spans.end[use]]
        return frozenset(filter(None, stems.tolist()))

    def documents(self, phrase: int) -> Mask:
        if phrase not in self._documents:
            corpus = self._reading.corpus
            uses = self.spans.start[self._firsts[phrase] : self._firsts[phrase + 1]]
            counts = np.bincount(corpus.doc_of[uses], minlength=len(corpus.doc_ids))
            self._documents[phrase] = counts > 0
        return self._documents[phrase]

    def spelled(self, phrases: list[int]) -> list[str]:
        spans = self.spans.of_owners(np.array(phrases))
        corpus = self._reading.corpus
        return [each.display for each in usual_spellings(corpus, in_dictionary_form(corpus, spans))]

    def _recurring(self) -> list[Spans]:
        """By length: the runs of words that open and close on content, in two documents or more."""
        corpus, ignored = self._reading.corpus, self._reading.ignored
        words = self._singulars()[Inflections(corpus).first].take(corpus.word_ids)
        goes_on = np.append((corpus.run_of[1:] == corpus.run_of[:-1]) & ~ignored[1:], False)
        start = np.flatnonzero(corpus.is_content & ~ignored)
        hashes, levels = words[start], []
        for length in range(1, _LONGEST + 1):
            order, heads = group_hashes(hashes)
            start, owner = start[order], heads.cumsum() - 1
            spans = Spans(owner, start, start + length, int(heads.sum()))
            recurs, last = (spans.votes(corpus.doc_of) > 1)[owner], spans.end - 1
            levels.append(spans.where(recurs & corpus.is_content[last]))
            extended = np.flatnonzero(recurs & goes_on[last])
            start = start[extended]
            hashes = mix(hashes[order[extended]], words[start + length])
        return levels

    def _singulars(self) -> Hashes:
        """By word id: its hash, or that of the word of its stem that it is the plural of."""
        corpus, stems = self._reading.corpus, self._reading.stems
        own = singular = np.arange(len(corpus.words))
        endings = {each for code in set(corpus.languages) for each in lexicon(code).plural_endings}
        for ending in sorted(endings):
            shortened = map(str.removesuffix, corpus.words, repeat(ending))
            bare = np.fromiter(map(corpus.word_index.get, shortened, count()), np.int64)
            singular = np.where((stems[bare] == stems) & (bare != own), bare, singular)
        return corpus.word_hashes[singular]

    def _whole(self, levels: list[Spans]) -> tuple[Spans, Floats]:
        """The noun phrases, and for each how far it stands apart from the longer ones."""
        corpus = self._reading.corpus
        bounds = offsets([spans.owner_count for spans in levels])
        owner = np.concatenate(
            [at + spans.owner for at, spans in zip(bounds, levels, strict=False)]
        )
        start, end = (np.concatenate([spans[column] for spans in levels]) for column in (1, 2))
        spans = _renumbered(Spans(owner, start, end, 0))
        spans = _renumbered(spans.where(self._reads_well(spans)[spans.owner]))
        holders = spans.votes(corpus.doc_of)[spans.owner]
        # By token: the most documents that have a longer phrase which starts, or ends, there.
        opening, closing = np.zeros((2, len(corpus) + 1))
        absorbed = np.zeros(spans.owner_count)
        cuts = np.searchsorted(spans.end - spans.start, np.arange(1, _LONGEST + 2))
        for level in map(slice, cuts[-2::-1], cuts[:0:-1]):
            start, end, held = spans.start[level], spans.end[level], holders[level]
            np.maximum.at(
                absorbed, spans.owner[level], np.maximum(opening[start], closing[end]) / held
            )
            opening[start] = np.maximum(opening[start], held)
            closing[end] = np.maximum(closing[end], held)
        kept = np.flatnonzero(absorbed < _ABSORBED)
        return spans.of_owners(kept), 1 - absorbed[kept] ** 2

    def _reads_well(self, spans: Spans) -> Mask:
        """By owner: it is mostly a noun phrase that says more than the search, and cuts none."""
        reading, corpus = self._reading, self._reading.corpus
        telling = reading.telling & ~corpus.has(Flag.NUMBER) & (corpus.token_lengths > 1)
        telling &= ~corpus.forms_where(_is_abbreviation)
        telling &= ~corpus.listed(lambda lexicon: lexicon.stopwords)  # "US" would count "us" too
        telling_before, matches = offsets(telling), reading.matches
        mid_search = np.zeros(len(corpus) + 1, bool)
        mid_search[ranges(matches.start + 1, matches.end - matches.start - 1)] = True
        named = corpus.flags & (Flag.CAPITAL | Flag.HEADLINE) == Flag.CAPITAL  # "Election Day"
        closes = reading.telling | reading.searched | named
        closes |= tagged(corpus, "NOUN") & before(telling & tagged(corpus, "NOUN"))  # "story time"

        fit = NounPhrases(corpus, corpus.is_content).hold(spans) & closes[spans.end - 1]
        fit &= telling_before[spans.end] > telling_before[spans.start]
        fit &= ~mid_search[spans.start] & ~mid_search[spans.end]
        # Tags and capitals say little in a headline, so its uses decide only where all are in one.
        weight = np.where(corpus.has(Flag.HEADLINE)[spans.start], 1, len(corpus))
        mostly: Mask = np.bincount(spans.owner, np.where(fit, weight, -weight)) > 0
        return mostly

    def _form(self, spans: Spans) -> Floats:
        reading, corpus = self._reading, self._reading.corpus
        wholeness, last = self._wholeness, spans.end - 1
        proper = tagged(corpus, "PROPN", "") & corpus.has(Flag.CAPITAL) & ~corpus.has(Flag.HEADLINE)
        name = spans.share(proper[last]) > spans.share(~corpus.has(Flag.CAPITAL)[last])
        word = _ONE_WORD_OF_MANY if len(corpus) > STORY_WORDS * len(corpus.doc_ids) else _ONE_WORD
        single = spans.share((spans.start == last) & ~compounds(corpus)[last]) > 0
        form = np.where(single, np.where(name, _ONE_NAME, word), 1)
        form *= 1 - (1 - _CUT) * spans.share(np.logical_or(*wholeness.cuts(spans)))
        form *= np.where(spans.share(wholeness.has_office(spans.start, spans.end)) > 0, _OFFICE, 1)
        stopwords = offsets(~corpus.is_content)
        joined = spans.share(stopwords[spans.end] > stopwords[spans.start]) > 0
        form *= np.where(joined & ~name, _JOINED, 1)
        if reading.boilerplate:
            judged = np.flatnonzero(name | ~single)  # credits and the like are seldom plain words
            form[judged[reading.boilerplate.hides(spans.of_owners(judged))]] *= _TEMPLATE
        return form

    def _unseen(self) -> Floats:
        """By phrase: of the documents whose excerpts lack it, the share that have it."""
        corpus, subset, spans = self._reading.corpus, self._reading.subset, self.spans
        likely = np.argsort(-self.holders * self.form**2, kind="stable")[:_CHECKED]
        uses = self._firsts[likely]
        words = map(corpus.phrase, map(slice, spans.start[uses], spans.end[uses]))
        whole = np.array(subset.count(list(words)).phrases) / subset.extent.documents
        seen = self.holders[likely] / len(corpus.doc_ids)
        unseen = np.ones(spans.owner_count)
        unseen[likely] = np.maximum(whole - seen, 0) / np.maximum(1 - seen, 1e-9)
        return unseen


def _is_abbreviation(form: str) -> bool:
    """Such as "St." or "Inc.", but not "U.S."."""
    return form.find(".") == len(form) - 1


def _renumbered(spans: Spans) -> Spans:
    """Without the owners that have no span."""
    heads = run_heads(spans.owner)
    return Spans(heads.cumsum() - 1, spans.start, spans.end, int(heads.sum()))
