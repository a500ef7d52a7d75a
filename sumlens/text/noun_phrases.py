"""Tell which spans read as noun phrases: by tags in English, by word lists elsewhere."""

from functools import cache, partial

import numpy as np

from sumlens.analysis.arrays import Ints, Mask, after, before
from sumlens.analysis.corpus import Corpus, Flag
from sumlens.analysis.languages.lexicon import lexicon
from sumlens.analysis.matching import Spans
from sumlens.analysis.tagging.tagger import COARSE, PENN

_YEARS = list(map(str, range(1500, 2100)))


def tagged(corpus: Corpus, *tags: str) -> Mask:
    """The tokens with any of these Penn or universal tags."""
    return np.frombuffer(corpus.tags.tobytes().translate(_tag_table(tags)), bool)


@cache
def _tag_table(tags: tuple[str, ...]) -> bytes:
    listed = (penn in tags or coarse in tags for penn, coarse in zip(PENN, COARSE, strict=True))
    return bytes(listed).ljust(256, b"\0")


def _untagged_verbs(corpus: Corpus) -> Mask:
    verbs = corpus.listed(lambda lexicon: lexicon.reporting)
    for language in set(corpus.languages):
        if endings := tuple(lexicon(language).verb_endings):
            is_verb = partial(_ends_in, endings)
            verbs |= corpus.forms_where(is_verb) & corpus.read_in(language)
    return verbs


def _ends_in(endings: tuple[str, ...], form: str) -> bool:
    return len(form) > 4 and form.endswith(endings) and form.islower()


def _untagged_tails(corpus: Corpus) -> Mask:
    """Lower-case words that end no noun phrase: after a full name, and anywhere in German."""
    capital = corpus.has(Flag.CAPITAL) & corpus.is_content
    after_name = before(capital & before(capital) & ~corpus.has(Flag.HEADLINE))
    german = corpus.where(lambda lexicon: lexicon.capitalizes_nouns)
    if german.any():  # unless it was typed without capitals
        inner = corpus.doc_of[capital & ~corpus.has(Flag.SENTENCE)]
        german &= (np.bincount(inner, minlength=len(corpus.doc_ids)) > 0)[corpus.doc_of]
    tails: Mask = ~capital & (after_name | german)
    return tails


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


class NounPhrases:
    def __init__(self, corpus: Corpus, content: Mask) -> None:
        untagged = corpus.tags == 0
        noun = _nouns(corpus) & content
        number = corpus.has(Flag.NUMBER) | tagged(corpus, "NUM")
        # "Black Lives Matter": where capitals carry meaning, they make a name of any word.
        named = corpus.flags & (Flag.CAPITAL | Flag.HEADLINE | Flag.SENTENCE) == Flag.CAPITAL
        plain = tails = untagged
        if (untagged & content).any():
            plain, tails = untagged & ~_untagged_verbs(corpus), untagged & _untagged_tails(corpus)
        head = (noun | named | plain) & content
        participle = _participles(corpus, noun)
        modifier = content & (tagged(corpus, "ADJ") | participle)
        connector = corpus.listed(lambda lexicon: lexicon.connectors)

        # "2016 election" names a thing; "four people" and "a number of cases" count them.
        measure = corpus.listed(lambda lexicon: lexicon.measures) & after(connector) & ~named
        label = corpus.has(Flag.NUMBER) & corpus.among(_YEARS) | named
        self._opens = np.where(number, label, head | modifier) & ~measure
        vague = corpus.listed(lambda lexicon: lexicon.vague) & ~named
        vague &= ~before(tagged(corpus, "NN") | participle & tagged(corpus, "VBG"))  # "parking lot"
        self._closes = np.where(number, named | before(named), head & ~vague & ~tails)
        inside = head | modifier | number | connector
        inside |= before(named) & after(named) & corpus.is_word & ~tagged(corpus, "VERB", "AUX")
        handle = corpus.is_handle  # it says who is spoken to, and is no part of what is said
        inside &= ~(handle | before(handle))
        self._outsiders = np.cumsum(~inside, dtype=np.int32)

    def hold(self, spans: Spans) -> Mask:
        last = spans.end - 1
        unbroken = self._outsiders[spans.start] == self._outsiders[last]
        holds: Mask = unbroken & self._opens[spans.start] & self._closes[last]
        return holds
