"""Tell which spans read as noun phrases: by tags and word order, or else by word lists."""

import re
from collections.abc import Callable
from functools import cache
from operator import methodcaller
from unicodedata import normalize

import numpy as np

from sumlens.analysis.arrays import Ints, Mask, after, before, each, one_of
from sumlens.analysis.corpus import Corpus, Flag
from sumlens.analysis.lexicon import Lexicon, lexicon, read_as
from sumlens.analysis.matching import Spans
from sumlens.analysis.tagging.tagger import CASES, COARSE, PENN

_SHORTEST_VERB = 5  # letters, counting each of a Korean syllable's
_LONGEST_CHAIN = 3  # adjectives in a row, or connectors: "von der"
_AMOUNT = re.compile(r"[\d.,]+(m|mn|bn|tn)")
_YEARS = list(map(str, range(1500, 2100)))


def tagged(corpus: Corpus, *tags: str) -> Mask:
    """The tokens with any of these Penn tags, universal tags or cases."""
    return one_of(corpus.tags, _tag_ids(tags))


@cache
def _tag_ids(tags: tuple[str, ...]) -> bytes:
    classes = enumerate(zip(PENN, COARSE, (case or None for case in CASES), strict=True))
    return bytes(tag for tag, names in classes if not set(tags).isdisjoint(names))


def ends_in(corpus: Corpus, kind: Callable[[Lexicon], frozenset[str]]) -> Mask:
    """The tokens with one of their language's listed endings."""
    found = np.zeros(len(corpus), bool)
    for language in set(map(read_as, corpus.languages)):
        if endings := tuple(kind(lexicon(language))):
            by_word = each(methodcaller("endswith", endings), corpus.words)
            found |= by_word.take(corpus.word_ids) & corpus.read_in(language)
    return found


def untagged_verbs(corpus: Corpus) -> Mask:
    """Where there is no tagger: verbs of saying, and words that end as only verbs do."""
    untagged: Mask = corpus.tags == 0
    if not untagged.any():
        return untagged
    verbs = ends_in(corpus, lambda lexicon: lexicon.verb_endings) & ~corpus.has(Flag.CAPITAL)
    verbs &= corpus.forms_where(lambda form: len(normalize("NFD", form)) >= _SHORTEST_VERB)
    return untagged & (verbs | corpus.listed(lambda lexicon: lexicon.reporting))


def _after_full_name(corpus: Corpus) -> Mask:
    """Without tags, a lower-case word there is likely a verb."""
    capital = corpus.has(Flag.CAPITAL) & corpus.is_content
    return ~capital & before(capital & before(capital) & ~corpus.has(Flag.HEADLINE))


def _lacks_capital(corpus: Corpus) -> Mask:
    """Lower-case words where every noun has a capital, unless the text was typed without any."""
    lacking = corpus.where(lambda lexicon: lexicon.capitalizes_nouns)
    if lacking.any():
        capital = corpus.has(Flag.CAPITAL)
        inner = corpus.doc_of[capital & corpus.is_content & ~corpus.has(Flag.SENTENCE)]
        lacking &= ~capital & (np.bincount(inner, minlength=len(corpus.doc_ids)) > 0)[corpus.doc_of]
    return lacking


def _meant_capitals(corpus: Corpus) -> Mask:
    meant: Mask = corpus.flags & (Flag.CAPITAL | Flag.HEADLINE | Flag.SENTENCE) == Flag.CAPITAL
    return meant


class WordOrder:
    """How the words of a noun phrase follow one another, in languages that do not string nouns.

    Every array is by token, and is false in other languages.
    """

    def __init__(self, corpus: Corpus, content: Mask) -> None:
        self.applies = ~corpus.where(lambda lexicon: lexicon.strings_nouns) & (corpus.tags > 0)
        self.nouns = self.leading = self.trailing = self.breaks = self.applies
        self.names = self.in_name = self.applies
        if self.applies.any():
            self._read(corpus, content & self.applies)

    def _read(self, corpus: Corpus, content: Mask) -> None:
        follows = corpus.where(lambda lexicon: lexicon.adjectives_follow)
        going_on = ~corpus.has(Flag.SENTENCE)
        number = corpus.has(Flag.NUMBER)
        counts = after(
            tagged(corpus, "NNS", "ADJ") | corpus.listed(lambda lexicon: lexicon.calendar)
        )
        model = content & number & (corpus.token_lengths <= 2) & ~counts & going_on
        content = content & ~number & ~tagged(corpus, "NUM")
        capital = _meant_capitals(corpus) & content
        adjective = tagged(corpus, "ADJ") & content
        self.nouns = content & (tagged(corpus, "NOUN", "PROPN") | capital & ~adjective)
        self.nouns &= ~_lacks_capital(corpus)

        # A participle with a complement is a clause: "vols habités", but "vols annulés par".
        participle = tagged(corpus, "VBN") & content
        alone = participle & ~after(tagged(corpus, "ADP", "DET", "ADV", "NUM") | self.nouns)
        may_trail = follows & going_on & (adjective | alone)
        self.trailing = _chain(may_trail, self.nouns, before)
        attribute = participle & ~follows & ~before(tagged(corpus, "AUX", "PUNCT"))
        may_lead = (adjective | attribute) & ~self.trailing & after(going_on)
        self.leading = _chain(may_lead, self.nouns, after)

        proper = tagged(corpus, "PROPN") & self.nouns
        proper |= capital & ~corpus.where(lambda lexicon: lexicon.capitalizes_nouns)
        proper &= ~corpus.listed(lambda lexicon: lexicon.calendar | lexicon.courtesies)
        joint = corpus.listed(lambda lexicon: lexicon.name_connectors) & going_on & ~proper
        joint = _chain(_chain(joint, proper, before), proper & going_on, after)
        # "Europäische Union", "Верховный суд": an adjective with a capital opens a name.
        self.names = proper | joint | self.leading & capital
        self.names |= model & before(proper)  # "Falcon 9"
        self.in_name = self.names & before(self.names) & going_on & ~corpus.has(Flag.HEADLINE)

        # After a complete phrase, only some words extend it. Any other starts the next.
        complete = before(self.nouns | self.trailing | model & self.names)
        extends = np.where(follows, before(self.nouns & ~proper), tagged(corpus, "Gen"))
        extends |= proper & before(self.nouns) | self.in_name
        self.breaks = complete & (self.nouns | self.leading) & ~extends


def _chain(links: Mask, anchors: Mask, beside: Callable[[Mask], Mask]) -> Mask:
    """The links that have an anchor beside them, or another such link."""
    chained = links & beside(anchors)
    for _ in range(_LONGEST_CHAIN - 1):
        chained |= links & beside(chained)
    return chained


def _nouns(corpus: Corpus) -> Mask:
    """With those that the tagger takes for verbs: "long wait times", "a church shooting"."""
    noun = tagged(corpus, "NOUN", "PROPN")
    noun = noun | tagged(corpus, "VB") & before(tagged(corpus, "JJ")) & after(noun)
    gerunds = np.flatnonzero(tagged(corpus, "VBG") & before(noun))
    noun[gerunds] = _attested(corpus, gerunds - 1, noun & after(noun))
    return noun


def _participles(corpus: Corpus, noun: Mask) -> Mask:
    """Those that modify a noun, as they do unless a subject or an auxiliary makes verbs of them."""
    free = ~before(tagged(corpus, "AUX", "PRON", "ADV")) | before(tagged(corpus, "PRP$"))
    present = tagged(corpus, "VBG") & free
    determined = present & before(tagged(corpus, "DET", "ADJ", "POS", "PRP$"))
    modifies = determined | tagged(corpus, "VBN") & free
    modifies |= present & before(tagged(corpus, "VERB", "CCONJ"))
    # "in developing countries" has the tags of "by raising taxes". Other uses tell them apart.
    unsure = np.flatnonzero(present & ~modifies & after(noun))
    listed = corpus.listed(lambda lexicon: lexicon.participles)[unsure]
    modifies[unsure] = listed | _attested(corpus, unsure, determined & after(noun))
    return modifies


def _attested(corpus: Corpus, pairs: Ints, known: Mask) -> Mask:
    """Whether each pair of words is a known one too. A pair is given by its first token."""
    ids = corpus.word_ids
    firsts, seconds = np.zeros((2, len(corpus.words)), bool)
    firsts[ids[pairs]] = seconds[ids[pairs + 1]] = True
    seen = np.flatnonzero(known)
    seen = seen[firsts[ids[seen]] & seconds[ids[seen + 1]]]
    return np.isin(ids[pairs] << 32 | ids[pairs + 1], ids[seen] << 32 | ids[seen + 1])


def _amounts(corpus: Corpus, tokens: Mask) -> Ints:
    """Those of these tokens that count, unlike the number of a model: "Dollars 15bn"."""
    places = np.flatnonzero(tokens)
    forms = map(corpus.forms.__getitem__, corpus.form_ids[places].tolist())
    amounts: Ints = places[np.array(list(map(_AMOUNT.fullmatch, forms)), bool)]
    return amounts


class NounPhrases:
    def __init__(self, corpus: Corpus, content: Mask) -> None:
        untagged = corpus.tags == 0
        noun = _nouns(corpus) & content
        number = corpus.has(Flag.NUMBER) | tagged(corpus, "NUM")
        # "Black Lives Matter": where capitals carry meaning, they make a name of any word.
        named = _meant_capitals(corpus)
        plain = tails = untagged
        if (untagged & content).any():
            plain, tails = untagged & ~untagged_verbs(corpus), untagged & _after_full_name(corpus)
        head = (noun | named | plain) & content
        participle = _participles(corpus, noun)
        modifier = content & (tagged(corpus, "ADJ") | participle)
        connector = corpus.listed(lambda lexicon: lexicon.connectors)
        conjunction = tagged(corpus, "CCONJ")
        modifier &= ~after(connector & ~conjunction)  # "published in" opens a clause
        order = WordOrder(corpus, content)
        if order.applies.any():
            head = np.where(order.applies, order.nouns | order.trailing, head)
            modifier = np.where(order.applies, order.leading, modifier)
            named = np.where(order.applies, order.names & content, named)

        # "2016 election" names a thing; "four people" and "a number of cases" count them.
        measure = corpus.listed(lambda lexicon: lexicon.measures) & after(connector) & ~named
        label = corpus.has(Flag.NUMBER) & corpus.among(_YEARS) | named
        self._opens = np.where(number, label, head | modifier) & ~measure & ~order.trailing
        vague = corpus.listed(lambda lexicon: lexicon.vague) & ~named
        vague &= ~before(tagged(corpus, "NN") | participle & tagged(corpus, "VBG"))  # "parking lot"
        self._closes = np.where(number, named | before(named), head & ~vague & ~tails)
        self._closes[_amounts(corpus, self._closes & before(named) & ~named)] = False
        dated = corpus.listed(lambda lexicon: lexicon.calendar) & after(number)
        inside = head | modifier | number | connector | order.names
        inside |= before(named) & after(named) & corpus.is_word & ~tagged(corpus, "VERB", "AUX")
        inside &= ~(connector & after(dated))  # "on day 7" says when, not which
        inside &= ~(conjunction & after(tagged(corpus, "DET")) & ~before(named))  # another thing
        handle = corpus.is_handle  # it says who is spoken to, and is no part of what is said
        inside &= ~(handle | before(handle))
        self._outsiders = np.cumsum(~inside | order.breaks, dtype=np.int32)

    def hold(self, spans: Spans) -> Mask:
        last = spans.end - 1
        unbroken = self._outsiders[spans.start] == self._outsiders[last]
        holds: Mask = unbroken & self._opens[spans.start] & self._closes[last]
        return holds
