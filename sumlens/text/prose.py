"""Tell running prose from headings, captions and menus. All arrays are by sentence."""

from functools import cached_property

import numpy as np

from sumlens.analysis.arrays import Hashes, Ints, Mask, after, kinds_of, mix, run_sums
from sumlens.analysis.corpus import Corpus, Flag
from sumlens.text.lead_ins import LeadIns, lead_ins
from sumlens.text.noun_phrases import tagged

STORY_WORDS = 150  # a short news item; notices and captions have fewer
_FEWEST_WORDS = 5  # shorter lines are mostly headings and menus
_EDGE_SENTENCES = 3  # bylines and credits stand this near a document's start or end
_POST_TOKENS = 120  # few answers, reviews or posts are longer
_REMARK_WORDS = 8  # so many, people may choose alike without copying
_TITLE_TOKENS = 4  # quotation marks that close so soon hold a name, not speech
_CREDIT_WORDS = 8  # a photographer and an agency
_FEWEST_SLIDES = 4  # a text may well open three sentences with a year
_LABEL_MARKS = frozenset(": | - – — -- _ > ( • *".split())  # "PARIS (Wire) - ", "UPDATE:"
_QUOTES = frozenset("\" “ ” `` '' « » „ 「 」".split())


class Prose:
    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.first = corpus.sentence_starts[:-1]
        self.last = corpus.sentence_starts[1:] - 1
        self.word_counts = self.count(corpus.is_word)

    def count(self, tokens: Mask) -> Ints:
        return run_sums(tokens, self.corpus.sentence_starts)

    @cached_property
    def lead_ins(self) -> LeadIns:
        return lead_ins(self.corpus)

    @cached_property
    def at_edge(self) -> Mask:
        places = self.corpus.places
        return np.logical_or(places.number < _EDGE_SENTENCES, places.to_end <= _EDGE_SENTENCES)

    @cached_property
    def in_post(self) -> Mask:
        """Its document is one short paragraph, such as a person types into a form."""
        corpus = self.corpus
        paragraphs = np.bincount(corpus.sentence_docs, self._opens_paragraph)[corpus.sentence_docs]
        return np.logical_and(corpus.places.document_tokens <= _POST_TOKENS, paragraphs <= 1)

    @cached_property
    def remarks(self) -> Mask:
        """A few words of a post, which others may have said too: "Poor customer service."."""
        return np.logical_and(self.in_post, self.word_counts <= _REMARK_WORDS)

    @cached_property
    def expected(self) -> Mask:
        """Running prose, or any line of a document that is not mostly prose."""
        docs = self.corpus.sentence_docs
        in_prose = np.bincount(docs, self.word_counts * self.running)
        prosaic = in_prose >= 0.5 * np.bincount(docs, self.word_counts)
        prosaic |= in_prose >= STORY_WORDS  # a gallery's credits may outweigh its text
        in_story = prosaic[docs]
        if 2 * in_prose.sum() >= self.word_counts.sum():
            # An excerpt may have only the caption of a story.
            kept = np.diff(self.corpus.doc_starts)[docs]
            in_story |= self.corpus.places.document_tokens - kept >= STORY_WORDS
        expected: Mask = self.running | ~in_story | self.remarks
        return expected

    @cached_property
    def _opens_paragraph(self) -> Mask:
        return (self.corpus.flags[self.first] & Flag.PARAGRAPH).astype(bool)

    @cached_property
    def wordy(self) -> Mask:
        headline = self.corpus.flags[self.first] & Flag.HEADLINE > 0
        return np.logical_and(self.word_counts >= _FEWEST_WORDS, ~headline)

    @cached_property
    def ended(self) -> Mask:
        """It has an end mark, perhaps inside closing quotes. Thai writes none."""
        corpus = self.corpus
        tail = np.maximum(self.last - np.arange(3)[:, None], self.first)
        marks = corpus.flags[tail] & Flag.END_MARK > 0
        ended = (marks & np.logical_and.accumulate(~corpus.is_word[tail])).any(axis=0)
        unmarked = np.flatnonzero(~ended)
        last_forms = corpus.form_ids[self.last[unmarked]].tolist()
        ended[unmarked] = [corpus.forms[form][-1] == "." for form in last_forms]  # "in the U.S."
        marks_ends = corpus.docs_where(lambda lexicon: lexicon.writes_end_marks)
        whole: Mask = ended | ~marks_ends[corpus.sentence_docs]
        return whole

    @cached_property
    def running(self) -> Mask:
        """A whole sentence, with a finite verb where there are tags to tell."""
        finite = tagged(self.corpus, "VBD", "VBZ", "VBP", "MD", "VBN", "VB", "")
        whole = self.wordy & self.ended & ~self.lead_ins.labelled
        return np.logical_and(whole, self.count(finite) > 0)

    def awkwardness(self, readable_words: int = 36) -> Ints:
        """Zero for a sentence that reads well alone; more for one to use only if need be."""
        corpus, first = self.corpus, self.lead_ins.text_start
        lower_start = corpus.is_word[first] & (corpus.flags[first] & Flag.CAPITAL == 0)
        lower_start &= corpus.flags[first] & Flag.NUMBER == 0
        leans_back = tagged(corpus, "CCONJ", "PRON")[first]  # "But", "He"
        leans_back |= tagged(corpus, "ADV")[first] & ~corpus.is_content[first]  # "However"
        leans_back |= corpus.written_as(first, _QUOTES)  # a speaker's answer to what came before
        opening = np.minimum(first[:, None] + np.arange(8), self.last[:, None])
        labelled = corpus.written_as(opening, _LABEL_MARKS).any(axis=1)
        # A piece of a longer quotation has only one of its marks.
        quotes = np.flatnonzero(corpus.marks(_QUOTES))
        torn = np.bincount(corpus.sentence_of[quotes], minlength=len(first)) % 2 == 1
        long = self.word_counts > readable_words
        poor = lower_start | long | self._captions()
        aside = ~self.running | self._credited() | (self.lead_ins.greeting_end > first)
        marks: Ints = 4 * aside + 2 * poor + (leans_back | labelled | torn)
        return marks

    def _captions(self) -> Mask:
        """The present tense with a date, a credit or a past around it; and repeated sentences."""
        corpus = self.corpus
        calendar = corpus.listed(lambda lexicon: lexicon.calendar) & corpus.has(Flag.CAPITAL)
        dated = self.count(calendar & after(corpus.has(Flag.NUMBER))) > 0
        present = self.count(tagged(corpus, "VBD", "MD", "")) == 0
        docs = corpus.sentence_docs
        reports_the_past = 2 * np.bincount(docs, ~present & self.running) > np.bincount(
            docs, self.running
        )
        depicts = reports_the_past[docs] & (self.count(tagged(corpus, "AUX")) == 0)
        depicts &= corpus.sentence_numbers > 0
        depicts |= after(corpus.written_as(self.first, {"("}) & ~self.running)
        captions: Mask = (dated | depicts) & present | (self._copies(corpus.sentence_hashes) > 1)
        return captions | self._counts_slides()

    def _credited(self) -> Mask:
        """A few names follow it and end its paragraph, as a caption's credit does."""
        corpus = self.corpus
        names = self.count(corpus.has(Flag.CAPITAL) | corpus.has(Flag.STOP)) >= self.word_counts
        credit = names & (self.word_counts > 0) & (self.word_counts <= _CREDIT_WORDS) & ~self.ended
        credit &= ~self._opens_paragraph & ~self.in_post & ~corpus.written_as(self.last, {":"})
        return after(credit & (np.diff(corpus.source_sentences, prepend=0) == 1))

    def _counts_slides(self) -> Mask:
        """It opens as others in its document do, but for a number: "Photo 3 of 12"."""
        opening = np.minimum(self.first[:, None] + np.arange(4), self.last[:, None])
        number = self.corpus.flags[opening] & Flag.NUMBER > 0
        keys = (self.corpus.token_hashes[opening] * ~number).sum(axis=1)
        numbered: Mask = number.any(axis=1) & (self._copies(keys) >= _FEWEST_SLIDES)
        return numbered

    def _copies(self, keys: Hashes) -> Ints:
        """How many sentences of its document have each one's key."""
        kind_of = kinds_of(mix(keys, self.corpus.sentence_docs.astype(np.uint64)))
        return np.bincount(kind_of)[kind_of]

    def quoted(self, sentences: Ints) -> Mask:
        """It opens or ends with someone's words."""
        first, last = self.first[sentences, None], self.last[sentences, None]
        inward = np.arange(_TITLE_TOKENS + 1)
        edges = np.array([np.minimum(first + inward, last), np.maximum(last - inward, first)])
        marks = self.corpus.written_as(edges, _QUOTES)
        opens, ends = marks[..., 0] & ~marks[..., 2:].any(axis=2)
        quoted: Mask = opens | ends
        return quoted
