"""Tell which spans read as noun phrases: by tags in English, by word lists elsewhere."""

from functools import cache, partial

import numpy as np

from sumlens.analysis.arrays import Mask, after, before
from sumlens.analysis.corpus import Corpus, Flag
from sumlens.analysis.matching import Spans
from sumlens.analysis.tagging.tagger import COARSE, PENN

_YEARS = list(map(str, range(1500, 2100)))
# Languages without a tagger: endings that hardly any word but a verb has.
_VERB_ENDINGS = {
    "es": "ó aron ieron aban",
    "fr": "aient èrent",
    "it": "ò arono avano",
    "pl": "ował owała owali",
    "pt": "ou aram eram avam",
    "ru": "ться тся лся лась лось лись ает яет ует ают яют уют овал овала овали ил",
    "uk": "тися ться вся лася лися ував увала ували",
}


def tagged(corpus: Corpus, *tags: str) -> Mask:
    """The tokens with any of these Penn or universal tags."""
    return np.frombuffer(corpus.tags.tobytes().translate(_tag_table(tags)), bool)


@cache
def _tag_table(tags: tuple[str, ...]) -> bytes:
    listed = (penn in tags or coarse in tags for penn, coarse in zip(PENN, COARSE, strict=True))
    return bytes(listed).ljust(256, b"\0")


def _untagged_verbs(corpus: Corpus) -> Mask:
    verbs = corpus.listed(lambda lexicon: lexicon.reporting)
    for language in _VERB_ENDINGS.keys() & set(corpus.languages):
        is_verb = partial(_ends_in, tuple(_VERB_ENDINGS[language].split()))
        verbs |= corpus.forms_where(is_verb) & corpus.written_in(language.__eq__)
    return verbs


def _ends_in(endings: tuple[str, ...], form: str) -> bool:
    return len(form) > 4 and form.endswith(endings) and form.islower()


def _untagged_tails(corpus: Corpus) -> Mask:
    """Lower-case words that end no noun phrase: after a full name, and anywhere in German."""
    capital = corpus.has(Flag.CAPITAL) & corpus.is_content
    after_name = before(capital & before(capital) & ~corpus.has(Flag.HEADLINE))
    german = corpus.written_in("de".__eq__)
    if german.any():  # unless it was typed without capitals
        inner = corpus.doc_of[capital & ~corpus.has(Flag.SENTENCE)]
        german &= (np.bincount(inner, minlength=len(corpus.doc_ids)) > 0)[corpus.doc_of]
    tails: Mask = ~capital & (after_name | german)
    return tails


class NounPhrases:
    def __init__(self, corpus: Corpus, content: Mask) -> None:
        untagged = corpus.tags == 0
        noun = tagged(corpus, "NOUN", "PROPN") & content
        number = corpus.has(Flag.NUMBER) | tagged(corpus, "NUM")
        # "Black Lives Matter": where capitals carry meaning, they make a name of any word.
        named = corpus.flags & (Flag.CAPITAL | Flag.HEADLINE | Flag.SENTENCE) == Flag.CAPITAL
        plain = tails = untagged
        if (untagged & content).any():
            plain, tails = untagged & ~_untagged_verbs(corpus), untagged & _untagged_tails(corpus)
        head = (noun | named | plain) & content
        # A participle modifies a noun unless a subject or an auxiliary makes a verb of it.
        participle = tagged(corpus, "VBG", "VBN") & ~before(tagged(corpus, "AUX", "PRON", "ADV"))
        participle &= before(tagged(corpus, "DET", "ADJ", "POS", "PRP$", "VERB", "CCONJ")) | tagged(
            corpus, "VBN"
        )
        modifier = content & (tagged(corpus, "ADJ") | participle)
        connector = corpus.listed(lambda lexicon: lexicon.connectors)

        # "2016 election" names a thing; "four people" and "a number of cases" count them.
        measure = corpus.listed(lambda lexicon: lexicon.measures) & after(connector) & ~named
        label = corpus.has(Flag.NUMBER) & corpus.among(_YEARS) | named
        self._opens = np.where(number, label, head | modifier) & ~measure
        vague = corpus.listed(lambda lexicon: lexicon.vague) & ~named
        self._closes = np.where(number, named | before(named), head & ~vague & ~tails)
        inside = head | modifier | number | connector
        inside |= before(named) & after(named) & corpus.is_word & ~tagged(corpus, "VERB", "AUX")
        self._outsiders = np.cumsum(~inside, dtype=np.int32)

    def hold(self, spans: Spans) -> Mask:
        last = spans.end - 1
        unbroken = self._outsiders[spans.start] == self._outsiders[last]
        holds: Mask = unbroken & self._opens[spans.start] & self._closes[last]
        return holds
