"""What stands before a sentence's own words: a page's label, a dateline or a greeting."""

from typing import NamedTuple

import numpy as np

from sumlens.analysis.arrays import Ints, Mask, after, each, gaps, ranges, run_sums
from sumlens.analysis.corpus import Corpus, Flag
from sumlens.text.noun_phrases import tagged

_LABEL_TOKENS = 6  # "Enlarge this image toggle caption"
_DATELINE_TOKENS = 12  # "SALT LAKE CITY, Utah (Wire Agency) -"
_DATELINE_SENTENCES = 8  # a heading, a caption and a list of highlights may come first
_PLACE_WORDS = 2  # a longer name before brackets is a body, with its abbreviation
_ADDRESS_TOKENS = 10  # "Fellow citizens of the Senate and House of Representatives:"
_GREETING_TOKENS = 48  # a speaker greets many
_FAREWELL_WORDS, _FAREWELL_TOKENS = 3, 8  # "With best wishes", then a comma and a name
_DASHES = frozenset("- – — -- _".split())
_PAUSES = frozenset(", : ; ! .".split()) | _DASHES
_OPENING_QUOTES = frozenset('" “ ‘ `` « „'.split())


class LeadIns(NamedTuple):
    """By sentence."""

    labelled: Mask  # a label makes it a caption, a link or the like
    text_start: Ints  # the first token after any label or dateline
    greeting_end: Ints  # the first after any greeting or farewell too

    def tokens(self, corpus: Corpus) -> Ints:
        first = corpus.sentence_starts[:-1]
        return ranges(first, self.greeting_end - first)


class _Openings:
    """The first tokens of some sentences, a row each. A short one repeats its last."""

    def __init__(self, corpus: Corpus, sentences: Ints, first: Ints, width: int) -> None:
        self.corpus, self.sentences, self.first = corpus, sentences, first[sentences]
        self.last = corpus.sentence_starts[sentences + 1] - 1
        self.tokens = np.minimum(self.first[:, None] + np.arange(width), self.last[:, None])
        self.capital = corpus.flags[self.tokens] & Flag.CAPITAL > 0

    def marks(self, *forms: str) -> Mask:
        return self.corpus.written_as(self.tokens, forms)

    def at(self, holds: Mask, column: Ints) -> Mask:
        return holds[np.arange(len(holds)), np.clip(column, 0, holds.shape[1] - 1)]

    def text_at(self, column: Ints) -> Mask:
        """Whether a sentence could start there."""
        opens = self.at(self.capital | self.marks(*_OPENING_QUOTES), column)
        return np.logical_and(opens, self.first + column < self.last)


def lead_ins(corpus: Corpus) -> LeadIns:
    first = corpus.sentence_starts[:-1]
    listed = corpus.listed(lambda lexicon: lexicon.labels)
    labelled, label_lengths = _labels(corpus, first, listed)
    text_start = first + label_lengths
    text_start += _datelines(corpus, text_start, listed)
    greeting_end = text_start + _greetings(corpus, text_start)
    signed = _farewells(corpus, first)
    greeting_end[signed] = corpus.sentence_starts[signed + 1]
    return LeadIns(labelled, text_start, greeting_end)


def _run(holds: Mask) -> Ints:
    """By row: for how many columns it holds from the start."""
    lengths: Ints = np.logical_and.accumulate(holds, axis=1).sum(axis=1)
    return lengths


def _in_capitals(corpus: Corpus, tokens: Ints) -> Mask:
    forms, places = np.unique(corpus.form_ids[tokens], return_inverse=True)
    upper = each(lambda form: corpus.forms[form][1:].isupper(), forms.tolist())
    return upper[places].reshape(tokens.shape)


def _by_sentence(rows: _Openings, values: Ints | Mask) -> np.ndarray:
    spread = np.zeros(len(rows.corpus.sentence_docs), values.dtype)
    spread[rows.sentences] = values
    return spread


def _labels(corpus: Corpus, first: Ints, listed: Mask) -> tuple[Mask, Ints]:
    """Which have one, and its length: "CLOSE After talks", "Video: Storm", "Image caption Ann"."""
    rows = _Openings(corpus, np.flatnonzero(listed[first]), first, _LABEL_TOKENS + 2)
    words = listed[rows.tokens] & rows.capital[:, :1]
    shouts = _in_capitals(corpus, rows.first)
    upper = np.zeros_like(words)
    upper[shouts] = _in_capitals(corpus, rows.tokens[shouts])
    words[shouts] &= upper[shouts]  # a label in capitals ends with them: "CLOSE This storm"
    length = _run(words[:, :_LABEL_TOKENS])
    colon = rows.at(rows.marks(":", "|"), length)
    content = corpus.is_content[rows.tokens]
    several = (length > 1) & content[:, 0] & rows.at(content, length - 1)
    several &= corpus.flags[rows.first] & Flag.HEADLINE == 0
    follows = rows.text_at(length + colon)
    shouts &= follows & (colon | (length > 1) | ~rows.at(upper, length))
    labelled = (length > 0) & (colon | shouts | several & (follows | ~rows.at(content, length)))
    return _by_sentence(rows, labelled), _by_sentence(rows, (length + colon) * (labelled & follows))


def _datelines(corpus: Corpus, first: Ints, listed: Mask) -> Ints:
    """The length of each: "PARIS (Wire) -", "Lyon, France (Wire)", "OSLO —", "[Applause]"."""
    early = (corpus.source_sentences < _DATELINE_SENTENCES) & (
        corpus.flags[corpus.sentence_starts[:-1]] & Flag.PARAGRAPH > 0
    )
    # Square brackets may also hold words that an editor put into the sentence.
    square = corpus.written_as(first, {"["})
    asked = np.flatnonzero(np.where(square, after(listed)[first], early))
    rows = _Openings(corpus, asked, first, _DATELINE_TOKENS + 1)
    comma, dash = rows.marks(","), rows.marks(*_DASHES)
    columns = np.arange(rows.tokens.shape[1])
    place = _run(rows.capital | comma)
    in_place = columns < place[:, None]
    closing = _run(rows.capital | (columns <= place[:, None]))
    bracketed = rows.at(rows.marks("(", "["), place) & rows.at(rows.marks(")", "]"), closing)
    bracketed &= closing > place + 1
    end = np.where(bracketed, closing + 1, place)
    dashed = rows.at(dash, end)
    names_follow = rows.at(tagged(corpus, "PROPN")[rows.tokens], end)
    is_place = (place <= _PLACE_WORDS) | (comma & in_place).any(axis=1) | ~names_follow
    found = bracketed & (dashed | is_place)
    found[dashed] |= _in_capitals(corpus, rows.first[dashed])
    found &= rows.text_at(end + dashed) & (end + dashed <= _DATELINE_TOKENS)
    return _by_sentence(rows, (end + dashed) * found)


def _greetings(corpus: Corpus, first: Ints) -> Ints:
    """The length of each: "Madam Speaker, dear colleagues:", but not "Mr. Lee, a farmer,"."""
    greeting = corpus.listed(lambda lexicon: lexicon.greetings)
    last = corpus.sentence_starts[1:] - 1
    skipped = 2 * (corpus.written_as(np.minimum(first + 1, last), {","}) & ~greeting[first])
    first = np.minimum(first + skipped, last)  # "Well, dear colleagues"
    rows = _Openings(corpus, np.flatnonzero(greeting[first]), first, _GREETING_TOKENS)
    pause = rows.marks(*_PAUSES)
    verb = tagged(corpus, "VERB", "AUX")[rows.tokens] & ~rows.capital & ~greeting[rows.tokens]
    nominal = np.logical_and.accumulate(~verb, axis=1)
    hearer = corpus.listed(lambda lexicon: lexicon.offices | lexicon.audiences)[rows.tokens]
    address = _run(~pause)
    greets = (address <= _ADDRESS_TOKENS) & rows.at(nominal & pause, address)
    salutes = corpus.listed(lambda lexicon: lexicon.salutations)[rows.first]
    greets &= rows.at(hearer, address - 1) | salutes
    greets &= ~rows.at(rows.marks(".", "!"), address)  # not "Good chair."
    greets &= _run(~tagged(corpus, "POS")[rows.tokens]) >= address  # nor "Mr. Lee's spokesman,"
    # "My colleagues, who disagree," speaks of them, not to them.
    greets &= ~rows.at(tagged(corpus, "WP", "WDT")[rows.tokens], address + 1)
    length = np.max((pause & nominal) * np.arange(1, _GREETING_TOKENS + 1), axis=1)
    length = np.minimum(length, rows.last + 1 - rows.first) + skipped[rows.sentences]
    return _by_sentence(rows, length * greets)


def _farewells(corpus: Corpus, first: Ints) -> Ints:
    """The sentences that sign a letter: "Kind regards, Ann Lee"."""
    listed = corpus.listed(lambda lexicon: lexicon.farewells)
    short = np.flatnonzero(gaps(corpus.sentence_starts) <= _FAREWELL_TOKENS)
    short = short[run_sums(listed, corpus.sentence_starts)[short] > 0]
    rows = _Openings(corpus, short, first, _FAREWELL_TOKENS)
    comma = rows.marks(",")
    words = _run(~comma)
    signs = rows.capital | comma | (np.arange(_FAREWELL_TOKENS) < words[:, None])
    found = (words <= _FAREWELL_WORDS) & rows.at(listed[rows.tokens], words - 1)
    sentences: Ints = short[found & signs.all(axis=1)]
    return sentences
