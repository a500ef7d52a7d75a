"""Keyphrases: the noun phrases that best say what one document, or many, are about."""

from collections.abc import Callable
from functools import cached_property
from itertools import pairwise
from typing import Annotated, Literal

import msgspec
import numpy as np
from msgspec import Meta

from sumlens.analysis.arrays import (
    Floats,
    Ints,
    Mask,
    after,
    before,
    each,
    kinds_of,
    mix,
    offsets,
    owners,
    ranges,
    sums_by,
)
from sumlens.analysis.corpus import Corpus, Flag, Phrase
from sumlens.analysis.matching import Spans
from sumlens.analysis.stems import stem_hashes
from sumlens.analysis.tokenizer import written
from sumlens.model.subset import Subset
from sumlens.model.table import Table
from sumlens.model.view import Options, Result, Top, View
from sumlens.text.boilerplate import Boilerplate
from sumlens.text.compounds import compounds
from sumlens.text.evidence import Evidence
from sumlens.text.inflections import in_dictionary_form
from sumlens.text.lift import log_lifts
from sumlens.text.noun_phrases import WordOrder, tagged, untagged_verbs
from sumlens.text.pagerank import pagerank
from sumlens.text.voting import elect_words, tally, usual_spellings

_LONGEST = 5
_SHORT_TEXT, _LONG_TEXT = 300, 30_000  # nouns and adjectives: a news item, and a hundred
_USUAL_SHARE, _USUAL_USES = 0.5, 2  # of a word's uses: with so many in one pair, that is a term


class KeyphrasesOptions(Options, kw_only=True):
    top: Top = 20
    method: Annotated[
        Literal["salience", "textrank", "positionrank"], Meta(description="How phrases are scored.")
    ] = "salience"


class Keyphrase(msgspec.Struct):
    phrase: str
    display: str
    score: float  # as a share of the best
    term_freq: int


class Keyphrases(Result, kw_only=True):
    phrases: list[Keyphrase]
    suppressed: list[str]  # boilerplate that would have been shown
    params: KeyphrasesOptions


class _Terms:
    """The nouns and adjectives of a corpus, by stem."""

    def __init__(self, corpus: Corpus, usable: Mask) -> None:
        self.corpus = corpus
        calendar = corpus.listed(lambda lexicon: lexicon.calendar | lexicon.reporting)
        content = usable & ~corpus.listed(lambda lexicon: lexicon.courtesies)
        usable = content & ~corpus.has(Flag.NUMBER)
        self.heads = usable & tagged(corpus, "NOUN", "PROPN")
        self.heads |= usable & (corpus.tags == 0) & ~calendar & ~untagged_verbs(corpus)
        # A participle modifies a noun unless its subject or an auxiliary comes before it.
        verbal = before(tagged(corpus, "AUX", "PRON", "ADV", "PART"))
        gerund = tagged(corpus, "VBG") & ~before(tagged(corpus, "ADP", "SCONJ", "PUNCT", "NOUN"))
        participle = (tagged(corpus, "VBN") | gerund) & ~verbal & after(self.heads)
        self.mask = self.heads | (usable & (tagged(corpus, "ADJ") | participle))
        self.order = order = WordOrder(corpus, content)
        if order.applies.any():
            self.heads = np.where(order.applies, order.nouns, self.heads)
            self.mask = np.where(
                order.applies, order.nouns | order.leading | order.trailing, self.mask
            )
        self.insubstantial = calendar | corpus.listed(
            lambda lexicon: lexicon.relative | lexicon.vague
        )
        # A phrase is no longer for words that its language needs where English needs none: "de la".
        self.counted = corpus.is_content | ~order.applies
        self.tokens = np.flatnonzero(self.mask)
        self.hashes = stem_hashes(corpus).take(corpus.word_ids)
        self.nodes = kinds_of(self.hashes[self.tokens])
        self.count = int(self.nodes.max(initial=-1)) + 1

    @cached_property
    def places(self) -> Ints:
        """By token: its place in its document, from 1."""
        corpus = self.corpus
        return np.arange(1, len(corpus) + 1) - corpus.doc_starts[corpus.doc_of]

    def by_token(self, node_values: Floats) -> Floats:
        values = np.zeros(len(self.corpus))
        values[self.tokens] = node_values[self.nodes]
        return values

    def runs(self, inside: Mask) -> Spans:
        continues = inside & before(inside) & ~self.corpus.has(Flag.SENTENCE) & ~self.order.breaks
        start = np.flatnonzero(inside & ~continues)
        end = np.flatnonzero(inside & ~after(continues)) + 1
        spans = Spans(np.zeros(len(start), np.int64), start, end, 1)
        return spans.where(self.lengths(spans) <= _LONGEST)

    def lengths(self, spans: Spans) -> Ints:
        return self._words_before[spans.end] - self._words_before[spans.start]

    @cached_property
    def _words_before(self) -> Ints:
        return offsets(self.counted)

    def noun_phrases(self) -> Spans:
        """The longest runs of a noun and what describes it."""
        order = self.order
        inside, modifiers = self.heads | order.trailing, self.mask & ~self._asides()
        continues = ~self.corpus.has(Flag.SENTENCE)
        for _ in range(_LONGEST):
            inside = inside | (modifiers & after(inside & continues))
        connector = self.corpus.listed(lambda lexicon: lexicon.name_connectors)
        name = self.heads & tagged(self.corpus, "PROPN") & ~order.applies
        measure = self.corpus.listed(lambda lexicon: lexicon.measures) & after(connector)
        inside &= ~(measure & order.applies)  # "milliards d'euros"
        inside = inside | order.names | connector & before(name) & after(name)
        return self.runs(inside | self._within_terms(inside, connector & order.applies))

    def _within_terms(self, inside: Mask, connector: Mask) -> Mask:
        """The connectors in "conférence de presse": one of its nouns mostly has the other."""
        within = np.zeros(len(inside), bool)
        connector = connector & ~inside & ~self.corpus.has(Flag.SENTENCE)
        first = np.flatnonzero(connector & before(inside & self.mask) & after(connector | inside))
        last = first + after(connector)[first]
        joined = after(inside & self.mask & ~self.corpus.has(Flag.SENTENCE))[last]
        first, last = first[joined], last[joined]
        pairs = kinds_of(mix(self.hashes[first - 1], self.hashes[last + 1]))
        rarer = np.minimum(self.uses[first - 1], self.uses[last + 1])
        usual = np.bincount(pairs)[pairs] >= np.maximum(rarer * _USUAL_SHARE, _USUAL_USES)
        within[first[usual]] = within[last[usual]] = True
        return within

    def _asides(self) -> Mask:
        """As in "various methods", but not "higher education", where the noun usually has it."""
        corpus = self.corpus
        named = corpus.has(Flag.CAPITAL) & ~corpus.has(Flag.SENTENCE) & ~corpus.has(Flag.HEADLINE)
        asides = (
            (corpus.listed(lambda lexicon: lexicon.asides) | tagged(corpus, "JJR", "JJS"))
            & ~named
            & after(self.mask)
        )
        at = np.flatnonzero(asides)
        pairs = kinds_of(mix(self.hashes[at], self.hashes[at + 1]))
        asides[at] = np.bincount(pairs)[pairs] < np.maximum(
            self.uses[at + 1] * _USUAL_SHARE, _USUAL_USES
        )
        return asides

    @cached_property
    def uses(self) -> Floats:
        """By token: how often its stem is used."""
        return self.by_token(np.bincount(self.nodes).astype(np.float64))

    def ranks(self, bias: Floats) -> Floats:
        """PageRank of the stems, linked where they are neighbours in the text: a window of 2."""
        sentences = self.corpus.sentence_of[self.tokens]
        linked = np.flatnonzero((np.diff(self.tokens) == 1) & (np.diff(sentences) == 0))
        one, other = self.nodes[linked], self.nodes[linked + 1]
        return pagerank(one, other, np.ones(len(linked)), bias)


Scored = tuple[Spans, Floats]  # owned by their phrases; a score for each phrase


def _grouped(terms: _Terms, spans: Spans) -> tuple[Spans, Ints]:
    """The spans owned by their stems, and one span of each owner."""
    counted = tally(spans, terms.hashes.take, terms.corpus.doc_of)
    order = np.argsort(counted.group, kind="stable")
    owned = Spans(counted.group[order], spans.start[order], spans.end[order], len(counted.firsts))
    return owned, offsets(owned.counts())[:-1]


def _sums(values: Floats, spans: Spans, examples: Ints) -> Floats:
    start, lengths = spans.start[examples], (spans.end - spans.start)[examples]
    return sums_by(owners(lengths), values[ranges(start, lengths)], len(start))


def _textrank(terms: _Terms) -> Scored:
    """Mihalcea and Tarau (2004): the top third of the words, joined where they are adjacent.

    Unlike theirs, a link counts each time that it occurs, which ranks better.
    """
    ranks = terms.ranks(np.ones(terms.count)).round(12)
    cut = np.sort(ranks)[-max(terms.count // 3, 1)]
    values = terms.by_token(ranks)
    spans, examples = _grouped(terms, terms.runs(terms.mask & (values >= cut)))
    return spans, _sums(values, spans, examples)


def _positionrank(terms: _Terms) -> Scored:
    """Florescu and Caragea (2017): the walk restarts more often at words that come early."""
    ranks = terms.ranks(sums_by(terms.nodes, 1 / terms.places[terms.tokens]))
    spans, examples = _grouped(terms, terms.noun_phrases())
    return spans, _sums(terms.by_token(ranks), spans, examples)


def _salience(terms: _Terms) -> Scored:
    """High for a phrase that is used often, widely and early, in words that the text dwells on."""
    corpus = terms.corpus
    spans, examples = _grouped(terms, terms.noun_phrases())
    lengths = terms.lengths(spans)[examples]
    used = np.sqrt(spans.votes(corpus.doc_of) * spans.counts())
    dwelling = np.sqrt(_sums(terms.uses, spans, examples) / lengths)
    early = np.zeros(spans.owner_count)
    np.maximum.at(early, spans.owner, 1 / np.log2(terms.places[spans.start] + 8))
    # Long words are the rarer ones in any language, and so the more specific.
    letters = np.log1p(corpus.token_lengths) * terms.counted
    specific = np.exp(_sums(letters, spans, examples) / lengths)
    breadth = _breadth(terms)[spans.start[examples]]
    return spans, used * dwelling * early * specific**breadth * _form(
        terms, spans, examples, breadth
    )


def _breadth(terms: _Terms) -> Floats:
    """By token, up to 1: how far a lone or short word is likely to be too general.

    A language that strings nouns says "launch vehicle" where others have one word, "lanceur". In
    those, the nouns that one text repeats are its subject; those that many repeat are just common.
    """
    length = np.interp(np.log(len(terms.tokens)), np.log([_SHORT_TEXT, _LONG_TEXT]), [0, 1])
    return np.where(terms.order.applies, length, 1.0)


def _form(terms: _Terms, spans: Spans, examples: Ints, breadth: Floats) -> Floats:
    """By phrase: 1 for two or three words of substance, and less for any other."""
    corpus = terms.corpus
    start, lengths = spans.start[examples], (spans.end - spans.start)[examples]
    is_name = spans.share(tagged(corpus, "PROPN")[spans.start]) >= 0.5
    # "Thomas" beside "Clarence Thomas" is shorthand for what the longer phrase says better.
    in_longer = set(terms.hashes[ranges(start[lengths > 1], lengths[lengths > 1])].tolist())
    is_shorthand = each(in_longer.__contains__, terms.hashes[start].tolist())
    alone = np.where(is_name, 1 / 3, 1 / 8) * np.where(is_shorthand, 1 / 3, 1)
    alone = np.where(spans.share(compounds(corpus)[spans.start]) >= 0.5, 1, alone**breadth)
    is_vague = _sums(terms.insubstantial.astype(float), spans, examples) > 0
    form = np.where(lengths == 1, alone, np.where(terms.lengths(spans)[examples] > 3, 0.6, 1))
    return np.where(is_vague, form / 3, form)


_METHODS: dict[str, Callable[[_Terms], Scored]] = {
    "salience": _salience,
    "textrank": _textrank,
    "positionrank": _positionrank,
}


def keyphrases(subset: Subset, options: KeyphrasesOptions) -> Keyphrases:
    evidence = Evidence.of(subset, options)
    corpus = evidence.corpus
    boilerplate = Boilerplate(corpus, evidence.passages) if len(corpus.doc_ids) > 1 else None
    usable = evidence.stopwords.content(corpus)
    terms = _Terms(corpus, usable & ~boilerplate.tokens if boilerplate else usable)
    enough = 2 * options.top + 10 if boilerplate else options.top  # some may be hidden
    scored = _best(terms, options.method, enough, evidence) if terms.count else {}
    if scored and evidence.passages:  # "United States" is near any word of a president's
        lifted = zip(scored.items(), log_lifts(evidence, list(scored)).tolist(), strict=True)
        scored = dict(sorted(((p, s * lift) for (p, s), lift in lifted), key=lambda e: -e[1]))
    phrases, spans = list(scored), evidence.find(list(scored))
    hidden = (
        _hidden(evidence, boilerplate, phrases, spans)
        if boilerplate
        else np.zeros(len(phrases), bool)
    )
    reached = offsets(~hidden)[:-1] < options.top
    shown = np.flatnonzero(reached & ~hidden)
    best = {phrases[place]: scored[phrases[place]] for place in shown.tolist()}
    barren = bool(corpus.doc_ids) and not best
    return Keyphrases(
        subset=evidence.info(),
        phrases=_described(evidence, best, spans.of_owners(shown)),
        suppressed=[written(phrases[place]) for place in np.flatnonzero(reached & hidden)],
        notes=["The documents have no noun phrases of their own."] * barren,
        params=options,
    )


def _hidden(
    evidence: Evidence, boilerplate: Boilerplate, phrases: list[Phrase], spans: Spans
) -> Mask:
    """By phrase: it is boilerplate, or a caption run into a label ("flood hide caption")."""
    hidden = boilerplate.hides(spans)
    in_prose = spans.share(boilerplate.prose.running[evidence.corpus.sentence_of[spans.start]]) > 0
    suspects = np.flatnonzero(~hidden & ~in_prose).tolist()
    pairs = [(place, pair) for place in suspects for pair in pairwise(phrases[place])]
    if pairs:
        places, words = zip(*pairs, strict=True)
        hidden[np.array(places)[boilerplate.hides(evidence.find(words))]] = True
    return hidden


def _described(evidence: Evidence, scored: dict[Phrase, float], spans: Spans) -> list[Keyphrase]:
    if evidence.complete and not evidence.is_excerpt:
        counts = spans.votes(evidence.voters).tolist()
    else:
        counts = evidence.exact_counts(list(scored))
    highest = max(scored.values(), default=1)
    return [
        Keyphrase(ngram, display, round(score / highest, 6), count)
        for score, (display, ngram), count in zip(
            scored.values(), usual_spellings(evidence.corpus, spans), counts, strict=True
        )
    ]


def _best(terms: _Terms, method: str, enough: int, evidence: Evidence) -> dict[Phrase, float]:
    """The best phrases in their commonest wording, in order. Ties go by text."""
    spans, scores = _METHODS[method](terms)
    substance = offsets(~terms.insubstantial)
    bare = spans.share(substance[spans.end] == substance[spans.start]) >= 0.5  # "last week"
    scores = np.where(bare | evidence.is_unwanted(spans), 0, scores).round(12)
    cut = np.sort(scores)[-enough:].min(initial=np.inf)
    running = (scores >= cut) & (scores > 0)
    uses = in_dictionary_form(terms.corpus, spans.where(running[spans.owner]))
    winners = elect_words(terms.corpus, uses, evidence.voters).winners
    ranked = sorted((-float(scores[owner]), words) for owner, (words, _) in winners.items())
    return {words: -score for score, words in ranked[:enough]}


def tables(result: Keyphrases) -> list[Table]:
    rows = [(phrase.display, phrase.score, phrase.term_freq) for phrase in result.phrases]
    return [Table("Keyphrases", ("Phrase", "Score", result.subset.counted.capitalize()), rows)]


VIEW = View(
    KeyphrasesOptions,
    Keyphrases,
    keyphrases,
    tables,
    estimates=("score",),
    hidden=lambda r: r.suppressed,
)
