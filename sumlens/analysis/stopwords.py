"""Decide which tokens are function words where they stand."""

import numpy as np

from sumlens.analysis.arrays import (
    Mask,
    after,
    before,
    distinct,
    each,
    gaps,
    owners,
    ranges,
    run_sums,
)
from sumlens.analysis.corpus import Corpus, Flag
from sumlens.analysis.languages.folders import LANGUAGES
from sumlens.analysis.lexicon import lexicon
from sumlens.analysis.matching import listed_phrases
from sumlens.analysis.tagging import tagger

_FEW_STOPWORDS = 0.25  # of a sentence's words; in its own language they are nearer a half
_FEWEST_WORDS = 4  # in fewer, no language can be told
_FOREIGN_LEAD = 3  # stopwords more than its own language has; two may be chance: "war", "die"
_NOUN_TAGS = np.isin(tagger.COARSE, ("NOUN", "PROPN"))


def headlines(corpus: Corpus) -> Mask:
    """The tokens of sentences in which nearly every longer word has a capital."""
    long = (corpus.token_lengths > 3) & corpus.is_word & ~corpus.has(Flag.NUMBER)
    total = run_sums(long, corpus.sentence_starts)
    capitals = run_sums(long & corpus.has(Flag.CAPITAL), corpus.sentence_starts)
    return ((capitals >= 0.85 * total) & (total >= 2)).repeat(gaps(corpus.sentence_starts))


def also_nouns(corpus: Corpus) -> Mask:
    """The tokens that are stopwords unless their tags say otherwise."""
    return corpus.listed(lambda lexicon: lexicon.also_nouns)


def stop_tokens(corpus: Corpus, listed: Mask) -> Mask:
    """The listed stopwords, less those used as content: "US troops", "Theresa May"."""
    upper = _in_capitals(corpus) & (corpus.token_lengths > 1)
    acronym = upper & (corpus.token_lengths <= 3) & ~_mostly(corpus, upper)
    noun = also_nouns(corpus) & _NOUN_TAGS.take(corpus.tags)

    # Capitals show a name that starts with an article: "en El Salvador".
    capital = corpus.has(Flag.CAPITAL) & ~corpus.has(Flag.HEADLINE) & ~corpus.has(Flag.SENTENCE)
    in_name = capital & after(capital) & before(corpus.is_word)
    in_name &= corpus.where(lambda lexicon: lexicon.articles_open_names)
    in_phrase = listed_phrases(corpus, lambda lexicon: lexicon.stop_phrases)
    return (listed & ~(acronym | noun | in_name)) | in_phrase | _foreign(corpus, listed)


def _foreign(corpus: Corpus, listed: Mask) -> Mask:
    """Function words in a sentence that is not in its document's language, such as a quotation.

    The languages tried are those with a tagger, which are also those most often quoted.
    """
    starts, foreign = corpus.sentence_starts, np.zeros(len(corpus), bool)
    own, words = run_sums(listed, starts), run_sums(corpus.is_word, starts)
    doubtful = np.flatnonzero((own < _FEW_STOPWORDS * words) & (words >= _FEWEST_WORDS))
    if not len(doubtful):
        return foreign
    lengths = gaps(starts)[doubtful]
    tokens, sentences = ranges(starts[doubtful], lengths), owners(lengths)
    small = (corpus.flags[tokens] & Flag.CAPITAL == 0) & ~listed[tokens]
    opening = corpus.flags[tokens] & Flag.SENTENCE > 0
    for language in filter(tagger.has_tagger, LANGUAGES):
        theirs = corpus.among(lexicon(language).stopwords, tokens)
        signs = theirs & small
        different = distinct(sentences[signs] << 32 | corpus.word_ids[tokens[signs]]) >> 32
        in_theirs = np.bincount(different, minlength=len(doubtful)) >= own[doubtful] + _FOREIGN_LEAD
        foreign[tokens[theirs & (small | opening) & in_theirs[sentences]]] = True
    return foreign


def _in_capitals(corpus: Corpus) -> Mask:
    last = corpus.edges.last
    elided = (last == "'") | (last == "’")  # "L'" starts a French sentence
    upper: Mask = each(str.isupper, corpus.forms) & ~elided
    return upper.take(corpus.form_ids)


def _mostly(corpus: Corpus, mask: Mask) -> Mask:
    """The tokens of sentences in which most words are in the mask."""
    words = run_sums(corpus.is_word, corpus.sentence_starts)
    return (2 * run_sums(mask, corpus.sentence_starts) > words).repeat(gaps(corpus.sentence_starts))
