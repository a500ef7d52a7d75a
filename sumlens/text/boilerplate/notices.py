"""Sentences in which a site speaks of itself or its writers, known by their wording.

A search spans many sites, so each one's notices are too rare in it to be found as templates.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from sumlens.analysis.arrays import Mask
from sumlens.analysis.corpus import Corpus
from sumlens.analysis.languages.lexicon import Lexicon, lexicon
from sumlens.analysis.matching import Stream
from sumlens.text.noun_phrases import tagged
from sumlens.text.prose import Prose

_MOST_PITCHES = 5  # a document with more such sentences is about subscriptions or privacy


class Notices(NamedTuple):
    """By sentence."""

    pitches: Mask  # "By signing up you agree to our Terms of Use."
    credits: Mask  # "Ann Lee is the author of two books."


def notices(prose: Prose) -> Notices:
    corpus = prose.corpus
    pitches = _sentences_with(corpus, lambda lexicon: lexicon.pitches) & ~prose.in_post
    credits = _sentences_with(corpus, lambda lexicon: lexicon.credits) & ~prose.in_post
    if pitches.any():
        docs = corpus.sentence_docs
        pitches &= np.bincount(docs, pitches)[docs] <= _MOST_PITCHES
        pitches &= ~prose.running | _addresses_reader(prose)
        pitches[pitches] = ~prose.quoted(np.flatnonzero(pitches))
    return Notices(pitches, credits & prose.at_edge)


def _addresses_reader(prose: Prose) -> Mask:
    """It commands, or has "you" or "our", and reports nothing past."""
    corpus = prose.corpus
    commands = tagged(corpus, "VB", "UH")[prose.first]
    personal = prose.count(corpus.listed(lambda lexicon: lexicon.personal)) > 0
    addresses: Mask = (commands | personal) & (prose.count(tagged(corpus, "VBD")) == 0)
    return addresses


def _sentences_with(corpus: Corpus, kind: Callable[[Lexicon], frozenset[str]]) -> Mask:
    listed = {phrase for language in set(corpus.languages) for phrase in kind(lexicon(language))}
    phrases = [tuple(phrase.split()) for phrase in sorted(listed)]
    found = np.zeros(len(corpus.sentence_docs), bool)
    found[corpus.sentence_of[Stream.of(corpus, corpus.is_word).find(phrases).start]] = True
    return found
