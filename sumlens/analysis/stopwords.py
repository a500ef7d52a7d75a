"""Decide which tokens are function words where they stand."""

import numpy as np

from sumlens.analysis.arrays import Mask, after, before, run_sums
from sumlens.analysis.corpus import Corpus, Flag
from sumlens.analysis.languages.lexicon import reads_as_english
from sumlens.analysis.tagging import tagger

_ALSO_NOUNS = "will can may might mine being who".split()
_NOUN_TAGS = np.isin(tagger.COARSE, ("NOUN", "PROPN"))


def headlines(corpus: Corpus) -> Mask:
    """The tokens of sentences in which nearly every longer word has a capital."""
    long = (corpus.token_lengths > 3) & corpus.is_word & ~corpus.has(Flag.NUMBER)
    total = run_sums(long, corpus.sentence_starts)
    capitals = run_sums(long & corpus.has(Flag.CAPITAL), corpus.sentence_starts)
    return ((capitals >= 0.85 * total) & (total >= 2)).take(corpus.sentence_of)


def also_nouns(corpus: Corpus) -> Mask:
    """The tokens that are stopwords unless their tags say otherwise."""
    return corpus.among(_ALSO_NOUNS)


def stop_tokens(corpus: Corpus, listed: Mask) -> Mask:
    """The listed stopwords, less those used as content: "US troops", "Theresa May"."""
    upper = corpus.forms_where(_in_capitals) & (corpus.token_lengths > 1)
    acronym = upper & (corpus.token_lengths <= 3) & ~_mostly(corpus, upper)
    noun = also_nouns(corpus) & _NOUN_TAGS.take(corpus.tags)

    # Without tags, capitals show a name that starts with an article: "en El Salvador".
    capital = corpus.has(Flag.CAPITAL) & ~corpus.has(Flag.HEADLINE) & ~corpus.has(Flag.SENTENCE)
    in_name = capital & after(capital) & before(corpus.is_word)
    # In German they do not: "Ihre Daten".
    in_name &= corpus.written_in(lambda code: not reads_as_english(code) and code != "de")
    et_al = corpus.among(["et"]) & after(corpus.among(["al"]) & ~corpus.has(Flag.SENTENCE))
    return (listed & ~(acronym | noun | in_name)) | et_al | before(et_al)


def _in_capitals(form: str) -> bool:
    return form.isupper() and not form.endswith(("'", "’"))  # "L'" starts a French sentence


def _mostly(corpus: Corpus, mask: Mask) -> Mask:
    """The tokens of sentences in which most words are in the mask."""
    words = run_sums(corpus.is_word, corpus.sentence_starts)
    return (2 * run_sums(mask, corpus.sentence_starts) > words).take(corpus.sentence_of)
