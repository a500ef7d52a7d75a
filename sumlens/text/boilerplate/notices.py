"""Sentences in which a site speaks of itself or its writers, known by their wording.

A search spans many sites, so each one's notices are too rare in it to be found as templates.
"""

from typing import NamedTuple

import numpy as np

from sumlens.analysis.arrays import Mask
from sumlens.analysis.corpus import Corpus
from sumlens.analysis.lexicon import lexicon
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
    pitches, credits = (found & ~prose.in_post for found in _worded_so(corpus))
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


def _worded_so(corpus: Corpus) -> Notices:
    """The sentences with a listed phrase of each kind."""
    lexicons = list(map(lexicon, set(corpus.languages)))
    listed = [
        (kind, tuple(phrase.split()))
        for each in lexicons
        for kind, phrases in enumerate((each.pitches, each.credits))
        for phrase in phrases
    ]
    found = np.zeros((2, len(corpus.sentence_docs)), bool)
    if listed:
        kinds, lengths = np.array([(kind, len(words)) for kind, words in listed]).T
        # A stream of their words alone is far shorter, but lets a match skip others.
        stream = Stream.of(corpus, corpus.among(word for _, words in listed for word in words))
        spans = stream.find([words for _, words in listed])
        spans = spans.where(spans.end - spans.start == lengths[spans.owner])
        found[kinds[spans.owner], corpus.sentence_of[spans.start]] = True
    return Notices(*found)
