"""Name a story, and choose the sentence that tells it."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from sumlens.analysis.arrays import Floats, Ints, distinct, gaps, ranges, sums_by
from sumlens.analysis.corpus import Phrase
from sumlens.analysis.matching import Spans
from sumlens.analysis.quoting import quote
from sumlens.text.noun_phrases import tagged
from sumlens.text.voting import Spelling, usual_spellings
from sumlens.views.events.mentions import Mentions
from sumlens.views.events.models import EventSentence
from sumlens.views.events.stories import Story

_PHRASES = 5
_CANDIDATES = 25  # terms that describe a story, of which few are shown
_NAMED = 0.5  # of a story's documents, that must have its name
_ALL = 0.8  # the same, for a common word to displace the phrase that rose most
_FEWEST_TELLING = 3  # documents; in any others, the phrase stands far from the search
_LEAST_LIFT = 1.1  # where a story is most of the subset, counts decide
_LIFT_POWER = 2  # above 1, or words that every document repeats would come first
_TELLING = 0.03  # of the best term's score: with less, a term only fills the list
# Of a term's uses: if so many lie in a longer term, that is shown, as "Hurricane Irma" for "Irma".
_FULLER = 0.45
_FLAW = 0.3  # for each step of a sentence's awkwardness
_TEMPLATE_FLAWS = 8
_LEAD = 3  # what its place at a document's opening adds to a sentence
# What is left of a sentence's merit without the story's name, the search or a past tense.
_UNNAMED, _WITHOUT_SEARCH, _NO_PAST = 0.15, 0.3, 0.6
_LAST_DAY = 0.4  # the same at the story's end: the first reports say what happened
_FEWEST_CONTENT_WORDS = 8  # with fewer, a sentence seldom says who did what


class Told(NamedTuple):
    story: Story
    spellings: dict[Phrase, Spelling]  # its name first
    shorter: dict[Phrase, Spelling]  # other forms of that name, which more documents may have
    sentence: EventSentence


class _Description(NamedTuple):
    """The terms that some documents dwell on more than others do, the best first."""

    terms: Ints
    scores: Floats
    dwelling: Floats
    holders: Ints


class Teller:
    def __init__(self, mentions: Mentions) -> None:
        self.mentions, self._corpus = mentions, mentions.corpus
        self._descriptions: dict[bytes, _Description] = {}
        self._chosen: list[int] = []

    def named(self, story: Story) -> Story:
        """With its name as its phrase and first marker; with no phrase, if nothing names it."""
        mentions, docs = self.mentions, self._documents(story)
        terms, _, _, holders = self._describe(docs)
        count = int(np.count_nonzero(docs))
        best = np.flatnonzero(holders >= min(_NAMED * count, int(holders.max(initial=0))))[:1]
        name = terms[best]
        rose = np.isin(mentions.hashes[name], story.markers) & (holders[best] >= _ALL * count)
        if story.phrase and not (rose | mentions.are_names[name]).any():
            name = mentions.find(story.markers[:1])  # a chance word must not displace what rose
        name = name[(name >= 0) & (count >= _FEWEST_TELLING)]
        markers = np.append(mentions.hashes[name], story.markers)
        return story._replace(phrase=next(iter(mentions.words(name)), ()), markers=markers)

    def tell(self, story: Story) -> Told:
        mentions, docs = self.mentions, self._documents(story)
        shown = self._unlike(mentions.find(story.markers[:1]), self._describe(docs))
        markers = mentions.find(story.markers[:2])
        markers = markers[markers >= 0]
        name, *stems = map(mentions.stems, mentions.words(np.append(shown[0], markers)))
        shorter = markers[[own <= name for own in stems]]
        sentence = self._sentence(story, docs, mentions.spans.of_owners(shown))
        return Told(story, self._spelled(shown), self._spelled(shorter), sentence)

    def _spelled(self, terms: Ints) -> dict[Phrase, Spelling]:
        spellings = usual_spellings(self._corpus, self.mentions.spans.of_owners(terms))
        return dict(zip(self.mentions.words(terms), spellings, strict=True))

    def _documents(self, story: Story) -> Floats:
        """By document: how much it speaks for the story."""
        docs: Floats = story.dwelling(self.mentions) * self.mentions.votes
        return docs

    def _describe(self, docs: Floats) -> _Description:
        if (key := docs.tobytes()) in self._descriptions:
            return self._descriptions[key]
        mentions = self.mentions
        dwelling, holders = mentions.totals(docs / max(docs.sum(), 1e-9))
        terms = np.flatnonzero(holders >= 2)
        lift = np.log(np.maximum(dwelling[terms] / mentions.usual[terms], _LEAST_LIFT))
        scores = (dwelling * np.sqrt(holders) * mentions.form)[terms] * lift**_LIFT_POWER
        best = np.argsort(-scores.round(6), kind="stable")[:_CANDIDATES]
        terms, scores = terms[best], scores[best] * mentions.worth[terms[best]]
        best = np.argsort(-scores.round(6), kind="stable")
        best = best[scores[best] > _TELLING * scores.max(initial=0)]
        terms = terms[best]
        self._descriptions[key] = _Description(terms, scores[best], dwelling[terms], holders[terms])
        return self._descriptions[key]

    def _unlike(self, name: Ints, description: _Description) -> Ints:
        """The name and the best other terms that share no word, each in its fullest usual form."""
        mentions, terms = self.mentions, np.append(name, description.terms)
        dwelling = dict(zip(description.terms.tolist(), description.dwelling.tolist(), strict=True))
        words = dict(zip(terms.tolist(), mentions.words(terms), strict=True))
        stems = {term: mentions.stems(phrase) for term, phrase in words.items()}
        shown: list[int] = []
        for term in words:
            least = _FULLER * dwelling.get(term, np.inf) * mentions.form[term]
            fuller = (
                other
                for other in dwelling
                if len(words[other]) > len(words[term])
                and stems[other] >= stems[term]
                and dwelling[other] * mentions.form[other] >= least
                and dwelling[other] >= _FULLER * dwelling[term]
            )
            fullest = next(fuller, term)
            if len(shown) < _PHRASES and all(stems[fullest].isdisjoint(stems[t]) for t in shown):
                shown.append(fullest)
        return np.array(list(dict.fromkeys(shown)))

    def _sentence(self, story: Story, docs: Floats, shown: Spans) -> EventSentence:
        mentions, corpus = self.mentions, self._corpus
        own = np.flatnonzero(docs[corpus.sentence_docs])
        name = mentions.spans.of_owners(mentions.find(story.markers[:1]))
        named = np.where(np.isin(own, corpus.sentence_of[name.start]), 1, _UNNAMED)
        held = distinct(corpus.sentence_of[shown.start] << 32 | shown.owner) >> 32
        named *= 1 + np.searchsorted(held, own, "right") - np.searchsorted(held, own)
        lateness = (docs.cumsum() - docs) / docs.sum()  # the documents are in the order of time
        speaking = (np.sqrt(docs) * _LAST_DAY**lateness)[corpus.sentence_docs[own]]
        merits = self._merits[own] * self._typicality(own, docs) * named * speaking
        merits[np.isin(own, self._chosen)] = 0
        self._chosen.append(best := int(own[np.argmax(merits.astype(np.float32))]))
        doc_id = corpus.doc_ids[corpus.sentence_docs[best]]
        return EventSentence(quote(corpus, name, best).text, doc_id)

    def _typicality(self, sentences: Ints, docs: Floats) -> Floats:
        """How much each has of the words that these sentences have more often than others do."""
        corpus, starts = self._corpus, self._corpus.sentence_starts
        tokens = ranges(starts[sentences], gaps(starts)[sentences])
        tokens = tokens[corpus.is_content[tokens]]
        pairs = distinct(corpus.sentence_of[tokens] << 32 | corpus.word_ids[tokens])
        sentence, word = pairs >> 32, pairs & 0xFFFFFFFF
        uses = sums_by(word, docs[corpus.sentence_docs[sentence]])
        rate = uses[word] / uses.sum()
        lift = np.log(np.maximum(rate / self._word_rates[word], _LEAST_LIFT))
        weights = np.sqrt(rate) * lift
        return sums_by(np.searchsorted(sentences, sentence), weights, len(sentences)) ** 1.5

    @cached_property
    def _word_rates(self) -> Floats:
        word_ids = self._corpus.word_ids[self._corpus.is_content]
        rates: Floats = (np.bincount(word_ids) + 1) / len(word_ids)
        return rates

    @cached_property
    def _merits(self) -> Floats:
        """By sentence, above 0: how well it tells alone what happened."""
        passages, prose = self.mentions.passages, self.mentions.prose
        merits: Floats = _FLAW ** (prose.awkwardness() + _TEMPLATE_FLAWS * self.mentions.templates)
        content = np.maximum(prose.count(self._corpus.is_content), 1)
        merits *= np.minimum(content / _FEWEST_CONTENT_WORDS, 1) ** 2
        merits *= np.minimum(2 * _FEWEST_CONTENT_WORDS / content, 1) ** 1.5  # nor is longer better
        merits *= 1 + _LEAD * passages.leading
        merits *= np.where(prose.count(tagged(self._corpus, "VBD", "VBN")) > 0, 1, _NO_PAST)
        return merits * np.maximum(passages.strength, _WITHOUT_SEARCH)
