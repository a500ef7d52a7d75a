"""Tell a page that stands in for content, such as an error page or a login wall, by its text.

A notice alone does not make junk, since people quote notices and real pages carry them. The page
must also say next to nothing of its own.
"""

from functools import cache, cached_property
from typing import Literal

import numpy as np

from sumlens.analysis.arrays import Floats, Ints, Mask, gaps, ranges, run_sums, sums_by
from sumlens.analysis.corpus import Corpus, Flag, Phrase
from sumlens.analysis.lexicon import DEFAULT_LANGUAGE, Lexicon, lexicon, read_as
from sumlens.analysis.matching import all_words
from sumlens.model.subset import Extent

Reason = Literal[
    "not_found", "error", "robot_check", "parked", "login", "cookies", "footer", "links", "repeated"
]

# Each with its list in a lexicon. The first are failures; real pages carry the others too.
_NOTICES: dict[Reason, str] = {
    "not_found": "not_found",
    "error": "errors",
    "robot_check": "robot_checks",
    "parked": "parked",
    "login": "logins",
    "cookies": "cookies",
    "footer": "footers",
}
_FAILURES = 4
MOST_TOKENS = 400  # a longer page with sentences has something to say
_TOKENS_PER_END_MARK = 100  # prose has one in about 25
_PAGE_TOKENS = 80  # the mean length from which documents are not posts, answers or headlines
_SUSPECT_SHARE = 0.2  # of content words that are site words; news has about 0.05
_TALK_SHARE = 0.5  # the same in a sentence of the site's talk; half as much with "you" or "we"
_NOTICE_SHARE = 0.8  # the same where a notice is short, unlike "Access denied to refugees"
_LONG_NOTICE = 6  # words of notices; fewer may be a survey's answer: "Page not found"
_LINE_WORDS = 15  # a longer line is prose, even without an end mark
_FEWEST_LINES = 3  # with fewer, a line without an end mark is a post or a headline, not a menu
_VOICE_WEIGHT = 4  # "I got this:" outweighs the notice that it quotes
_OWN_WORDS = 40  # a joke or an apology on an error page; more is a story
_OWN_SHARE = 0.25  # of the site's talk, beside a notice that real pages carry too
_PAGE_TALK = 0.3  # of a junk page's words; the rest are names and links
_WALL_TALK = 0.6  # the same beside a notice that a poem or a table may carry
_MENU_LINES = 4  # such as "Home" and "Contact"; they tell links from a poem or a table
_MENU_SHARE = 0.2  # of lines


def holds_pages(extent: Extent) -> bool:
    return bool(extent.captures) or extent.mean >= _PAGE_TOKENS


def is_junk(corpus: Corpus, extent: Extent) -> Mask:
    """By document of a corpus that was read from a subset of this extent."""
    junk = np.zeros(len(corpus.doc_ids), bool)
    junk[list(Suspects(corpus).reasons(np.full(len(junk), holds_pages(extent))))] = True
    return junk


def are_slight(corpus: Corpus) -> Mask:
    """By document: it is short or without sentences. No other can be junk."""
    starts, lengths = corpus.doc_starts, gaps(corpus.doc_starts)
    ends = run_sums(corpus.has(Flag.END_MARK), starts)
    return (lengths <= MOST_TOKENS) | (ends * _TOKENS_PER_END_MARK < lengths)


class Suspects:
    """The few documents of a corpus that are short or without sentences, and rich in site words."""

    def __init__(self, corpus: Corpus) -> None:
        starts, content, slight = corpus.doc_starts, corpus.is_content, are_slight(corpus)
        site = run_sums(corpus.listed(_site_words) & content, starts)
        self.docs = np.flatnonzero(slight & (site > _SUSPECT_SHARE * run_sums(content, starts)))
        self._whole = corpus

    def reasons(self, are_pages: Mask) -> dict[int, Reason]:
        """By the place of each junk document. Of a web page, a short notice is enough."""
        if not len(self.docs):
            return {}
        pages = self._pages
        walls = pages.walls(are_pages[self.docs])
        found = {doc: list(_NOTICES)[pages.notice[doc]] for doc in np.flatnonzero(walls).tolist()}
        for doc in np.flatnonzero(pages.links_alone).tolist():
            if found.get(doc, "footer") == "footer":
                found[doc] = "links"
        return {int(self.docs[doc]): reason for doc, reason in found.items()}

    def site_like(self) -> Ints:
        """The places of those that are much of a site's talk, and have no person's voice."""
        return self.docs[self._pages.site_like] if len(self.docs) else self.docs

    @cached_property
    def _pages(self) -> "_Pages":
        return _Pages(self._whole.take(self.docs.tolist()))


class _Pages:
    """Each sentence is the site's talk, a line such as a link, or the document's own prose."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        starts, docs = corpus.sentence_starts, corpus.sentence_docs
        in_notices = _notice_tokens(corpus)
        noticed = np.logical_or.reduce(in_notices)
        address = corpus.forms_where(lambda form: "." in form[1:-2] or "/" in form)
        content = corpus.is_content & ~corpus.has(Flag.NUMBER) & ~address | noticed
        site = run_sums(content & (noticed | corpus.listed(_site_words)), starts)
        share = site / np.maximum(run_sums(content, starts), 1)
        words = run_sums(corpus.is_word, starts)

        lines = run_sums(corpus.has(Flag.PARAGRAPH), corpus.doc_starts)
        ended = corpus.flags[starts[1:] - 1] & Flag.END_MARK > 0
        line = ~ended & (words <= _LINE_WORDS) & (lines >= _FEWEST_LINES)[docs]
        voice = corpus.listed(lambda lexicon: lexicon.voices) & ~noticed | corpus.is_handle
        voiced = (run_sums(voice, starts) > 0) & ~line
        to_reader = run_sums(corpus.listed(lambda lexicon: lexicon.personal), starts) > 0
        signed = (run_sums(corpus.marks("©"), starts) > 0) & (words <= _LINE_WORDS)
        talks = ((share * (1 + to_reader) >= _TALK_SHARE) | signed) & ~voiced
        said = in_notices & talks[corpus.sentence_of]
        by_notice = np.array([run_sums(tokens, corpus.doc_starts) for tokens in said])
        is_notice = (run_sums(noticed, starts) > 0) & talks

        # By document. A failure names the page before a wall does, and a wall before a footer.
        by_notice[_FAILURES:] *= ~by_notice[:_FAILURES].any(axis=0)
        by_notice[-1] *= ~by_notice[:-1].any(axis=0)
        self.notice = by_notice.argmax(axis=0)
        self._notice_words = run_sums(noticed & talks[corpus.sentence_of], corpus.doc_starts)
        self._plain_notice = self._sum(is_notice & (share >= _NOTICE_SHARE)) > 0
        self._talk = self._sum(words * talks)
        self._own = self._sum(words * (~talks & ~line) * np.where(voiced, _VOICE_WEIGHT, 1))
        least = np.where(self.notice < _FAILURES, _PAGE_TALK, _WALL_TALK)
        self._much_talk = self._talk >= least * self._sum(words)
        self.site_like = self._much_talk & (self._sum(voiced) == 0) & (lines >= _FEWEST_LINES)
        menu = self._sum(line & (share == 1))
        self.links_alone = (self._own == 0) & (menu >= np.maximum(_MENU_LINES, _MENU_SHARE * lines))

    def _sum(self, by_sentence: Ints | Mask) -> Floats:
        corpus = self._corpus
        return sums_by(corpus.sentence_docs, by_sentence.astype(float), len(corpus.doc_ids))

    def walls(self, are_pages: Mask) -> Mask:
        allowed = self._talk * np.where(self.notice < _FAILURES, 1, _OWN_SHARE)
        long = (self._notice_words >= _LONG_NOTICE) & (self._own <= np.minimum(allowed, _OWN_WORDS))
        short = are_pages & self._plain_notice & (self._own <= _OWN_SHARE * allowed)
        walls: Mask = self._much_talk & (long | short)
        return walls


def _notice_tokens(corpus: Corpus) -> Mask:
    """Kinds of notice by tokens."""
    found, words = np.zeros((len(_NOTICES), len(corpus)), bool), all_words(corpus)
    for language in set(corpus.languages):
        held = [
            (phrase, kind)
            for phrase, kind in _notices(lexicon(language))
            if all(map(corpus.word_index.__contains__, phrase))
        ]
        spans = words.find([phrase for phrase, _ in held])
        spans = spans.where(corpus.read_in(read_as(language))[spans.start])
        kinds, lengths = np.array([kind for _, kind in held], int), spans.end - spans.start
        found[kinds[spans.owner].repeat(lengths), ranges(spans.start, lengths)] = True
    return found


@cache
def _notices(own: Lexicon) -> list[tuple[Phrase, int]]:
    """With the English ones, in which servers everywhere speak."""
    return [
        (tuple(phrase.split()), kind)
        for kind, name in enumerate(_NOTICES.values())
        for phrase in getattr(own, name) | getattr(lexicon(DEFAULT_LANGUAGE), name)
    ]


@cache
def _site_words(own: Lexicon) -> frozenset[str]:
    in_notices = {word for phrase, _ in _notices(own) for word in phrase}
    return own.site_words | lexicon(DEFAULT_LANGUAGE).site_words | in_notices
