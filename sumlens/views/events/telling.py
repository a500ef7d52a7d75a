"""Name a story, and choose the phrases that mark it."""

from typing import NamedTuple

import numpy as np

from sumlens.analysis.arrays import Floats, Ints, Mask, distinct, each
from sumlens.analysis.corpus import Phrase
from sumlens.text.voting import Spelling, usual_spellings
from sumlens.views.events.bursts import FEWEST_DOCUMENTS
from sumlens.views.events.mentions import Mentions
from sumlens.views.events.models import EventSentence
from sumlens.views.events.sentences import SentenceChooser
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
_APT_HOLDERS = 0.6  # of a story's documents, for a phrase to take the place of its name
# The same of the best term's score: for a name with the search's word, and for a common phrase.
_SEARCHED_SCORE, _PHRASE_SCORE = 0.2, 0.75


class Told(NamedTuple):
    story: Story
    spellings: dict[Phrase, Spelling]  # its name first
    shorter: dict[Phrase, Spelling]  # other forms of that name, which more documents may have
    shown: Ints  # the terms of `spellings`
    named: Ints  # those of which its sentence should have one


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
        self._sentences = SentenceChooser(mentions)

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

    def tell(self, stories: list[Story]) -> list[Told]:
        if not stories:
            return []
        chosen, mentions = list(map(self._chosen, stories)), self.mentions
        terms = distinct(np.concatenate([part for own in chosen for part in own[:2]]))
        spellings = usual_spellings(self._corpus, mentions.spans.of_owners(terms))
        entries = zip(mentions.words(terms), spellings, strict=True)
        spelled = dict(zip(terms.tolist(), entries, strict=True)).__getitem__
        return [
            Told(story, dict(map(spelled, shown)), dict(map(spelled, shorter)), shown, named)
            for story, (shown, shorter, named) in zip(stories, chosen, strict=True)
        ]

    def sentence(self, told: Told) -> EventSentence:
        names, phrases = map(self.mentions.spans.of_owners, (told.named, told.shown))
        return self._sentences.choose(self._documents(told.story), names, phrases)

    def _chosen(self, story: Story) -> tuple[Ints, Ints, Ints]:
        """As terms, a `Told`'s `shown`, `shorter` and `named`."""
        mentions, docs = self.mentions, self._documents(story)
        description = self._describe(docs)
        shown = self._unlike(rose := mentions.find(story.markers[:1]), description)
        if (apt := self._apt_name(shown, description, docs)).any():
            shown = shown[np.argsort(np.arange(len(shown)) != apt.argmax(), kind="stable")]
            rose = shown[:1]
        markers = mentions.find(story.markers[:2])
        markers = markers[markers >= 0]
        name, *stems = map(mentions.stems, mentions.words(np.append(shown[0], markers)))
        shorter = markers[[own <= name for own in stems]]
        # A common word such as "war" stands in sentences on anything, so the other phrases count.
        named = shown[1:] if len(shown) > 1 and self._are_plain(shown)[0] else rose
        return shown, shorter, named

    def _apt_name(self, shown: Ints, description: _Description, docs: Floats) -> Mask:
        """Which of a story's phrases would name it better than the first does.

        A proper name with the search's word says which one it is: "Hurricane Maria", and not the
        island that it hit. And a phrase says more than a common word.
        """
        mentions, (terms, scores, _, holders) = self.mentions, description
        usual = holders >= max(_APT_HOLDERS * np.count_nonzero(docs), FEWEST_DOCUMENTS)

        def strong(share: float) -> Mask:
            held = terms[usual & (scores >= share * scores.max(initial=0))]
            return each(held.__contains__, shown.tolist())

        apt: Mask = mentions.name_the_searched[shown] & strong(_SEARCHED_SCORE)
        if apt.any() or not self._are_plain(shown)[0]:
            return apt & (not mentions.name_the_searched[shown[0]])
        return np.logical_and(mentions.sizes[shown] > 1, strong(_PHRASE_SCORE))

    def _are_plain(self, terms: Ints) -> Mask:
        plain: Mask = (self.mentions.sizes[terms] == 1) & ~self.mentions.are_names[terms]
        return plain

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
            if len(shown) == _PHRASES:
                break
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
            if all(stems[fullest].isdisjoint(stems[t]) for t in shown):
                shown.append(fullest)
        return np.array(list(dict.fromkeys(shown)))
