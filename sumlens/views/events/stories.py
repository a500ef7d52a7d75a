"""From the bursts of many phrases, and of the subset's volume, to a few stories."""

from typing import NamedTuple

import numpy as np

from sumlens.analysis.arrays import Floats, Hashes, Ints
from sumlens.analysis.corpus import Phrase
from sumlens.model.view import Options
from sumlens.views.events.bursts import (
    FEWEST_DOCUMENTS,
    Bursts,
    Series,
    least_surprise,
    scan,
)
from sumlens.views.events.mentions import Mentions
from sumlens.views.events.reading import joined, read_episodes
from sumlens.views.events.timeline import Timeline

SHARED = 0.6  # of what some documents say of a phrase: if they say so much of a story, it is part
_RECURRENCES = 4  # of one phrase, as of "government shutdown"
_SAMPLED_RECURRENCES = 2  # the exact counts find the others
_VOLUME_BURSTS = 12
_FEWEST_SAMPLED = 2  # documents that make a lead
_SHORTLIST = 800  # bursts; their table by document is the largest array of the view
_MARKERS = 3  # a story's strongest phrases, by which further ones are known to belong to it
_LONGER = 2  # a story this many times as long as a burst is its setting, and leaves it apart
_WIDER = 3  # times its lead's length: a marker up to so long adds its periods to the story
_DWELLING_POWER = 0.75  # below 1, or words that every document repeats would lead
_EXPLAINED = 0.4  # of a rise in volume: if stories have so much of it, it is not another
_READ_FURTHER = 5  # documents of a story, to name it and find its sentence
_CROWDED = 0.6  # what a story is worth beside each better one of its time
_FAINT = 0.05  # of the best story's score: a reader would not put the two in one list


class Story(NamedTuple):
    first: int  # a period, like `last`
    last: int
    phrase: Phrase  # the one that rose most; none where the subset's volume rose
    markers: Hashes  # of that term, and of a few that rose with it
    documents: int  # those that have the phrase
    salience: float  # how much they dwell on it and on the others
    score: float

    def by_name(self) -> "Story":
        return self._replace(markers=self.markers[:1])

    def dwelling(self, mentions: Mentions) -> Floats:
        """By document of its periods: how much it dwells on any marker; without markers, 1."""
        if not len(self.markers):
            return ((self.first <= mentions.periods) & (mentions.periods <= self.last)) * 1.0
        first, last = (np.full(len(self.markers), edge) for edge in (self.first, self.last))
        dwelling: Floats = mentions.weights(mentions.find(self.markers), first, last).max(axis=0)
        return dwelling


def stories_of_phrases(mentions: Mentions, timeline: Timeline, wanted: int) -> list[Story]:
    """Of a sample they are only leads, which exact counts must bear out."""
    sampled = mentions.reading.drawn.sum() < timeline.dated
    fewest = _FEWEST_SAMPLED if sampled else FEWEST_DOCUMENTS
    series = mentions.series()
    bursts = scan(series, timeline, fewest, _SAMPLED_RECURRENCES if sampled else _RECURRENCES)
    tested = int((np.bincount(series.owner, series.documents) >= fewest).sum())
    needed = least_surprise(bursts.surprise, tested)
    if not sampled:
        return _grouped(bursts.take(bursts.surprise >= needed), mentions, timeline, wanted)
    return _confirmed(_grouped(bursts, mentions, timeline, wanted), timeline, needed)


def stories_of_volume(timeline: Timeline, known: list[Story]) -> list[Story]:
    """Where the subset's share of the collection rose, and the known stories do not tell why."""
    series = Series.of([timeline.documents], timeline.in_collection)
    bursts = scan(series, timeline, FEWEST_DOCUMENTS, _VOLUME_BURSTS)
    bursts = bursts.take(bursts.surprise >= least_surprise(bursts.surprise, 1))
    rises = [
        Story(first, last, (), np.zeros(0, np.uint64), documents, 1, score)
        for _, first, last, documents, score, _ in bursts.rows()
    ]
    return [rise for rise in rises if _explained(rise, known, timeline.documents) < _EXPLAINED]


def best_first(stories: list[Story], timeline: Timeline) -> list[Story]:
    """Each makes those of its time worth less, so that one busy month leaves room for others."""
    strongest = max((story.score for story in stories), default=0)
    stories = [story for story in stories if story.score >= _FAINT * strongest]
    first = np.array([story.first for story in stories], np.int64)
    last = np.array([story.last for story in stories], np.int64)
    scores, order = np.array([story.score for story in stories]), []
    for _ in stories:
        order.append(stories[best := int(scores.argmax())])
        both = timeline.length(np.minimum(first, first[best]), np.maximum(last, last[best]))
        gap = both - timeline.length(first, last) - timeline.length(first[best], last[best])
        scores[gap < timeline.brief] *= _CROWDED
        scores[best] = -1
    return order


def read_further(
    stories: list[Story], sample: Mentions, timeline: Timeline, options: Options
) -> Mentions:
    """The stories' documents, with more for each story of which the sample has few."""
    if sample.reading.drawn.sum() >= timeline.dated:
        return sample
    members = [story.by_name().dwelling(sample) > 0 for story in stories]
    thin = [
        timeline.episode(story.first, story.last, story.phrase)
        for story, docs in zip(stories, members, strict=True)
        if docs.sum() < FEWEST_DOCUMENTS
    ]
    if not thin:
        return sample
    subset = sample.evidence.subset
    more = read_episodes(subset, timeline, thin, _READ_FURTHER, options)
    wanted = np.append(np.any(members, axis=0), np.ones(len(more.periods), bool))
    reading = joined([sample.reading, more], wanted)
    return Mentions(subset, reading, sample.evidence.stopwords, sample)


def _explained(rise: Story, known: list[Story], documents: Ints) -> float:
    """About what share of its documents the known stories have."""
    explained = 0.0
    for story in known:
        shared = documents[max(story.first, rise.first) : min(story.last, rise.last) + 1].sum()
        explained += story.documents * shared / documents[story.first : story.last + 1].sum()
    return explained / rise.documents


def _grouped(bursts: Bursts, mentions: Mentions, timeline: Timeline, wanted: int) -> list[Story]:
    """The strongest burst leads a story, and takes in those that its documents account for."""
    bursts = _shortlist(bursts, mentions)
    weights = mentions.weights(bursts.owner, bursts.first, bursts.last)
    salience = (
        weights @ mentions.votes / np.count_nonzero(weights, axis=1).clip(1)
    ) ** _DWELLING_POWER
    salience *= np.sqrt(mentions.form[bursts.owner]) * mentions.worth[bursts.owner]
    scores, sums = (bursts.score * salience).round(5), weights.sum(axis=1)
    lengths = timeline.length(bursts.first, bursts.last)
    waiting = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)]
    stories: list[Story] = []
    taken = np.zeros(len(scores), bool)
    while len(waiting) and len(stories) < wanted:
        lead, members = waiting[0], waiting[:1]
        near = waiting[_LONGER * lengths[waiting] >= lengths[lead] - timeline.brief]
        near = near[
            (bursts.first[near] <= bursts.last[lead]) & (bursts.last[near] >= bursts.first[lead])
        ]
        for _ in range(2):  # by the lead alone, then by the markers that it found
            story = weights[members[:_MARKERS]].max(axis=0)
            docs = np.flatnonzero(story)
            shared = np.minimum(weights[np.ix_(near, docs)], story[docs]).sum(axis=1)
            members = near[shared >= SHARED * sums[near]]
        taken[members] = True
        waiting = waiting[~taken[waiting]]
        # Many phrases that rise together make more of an event than one does.
        score = float(scores[members] @ (1 / np.arange(1, len(members) + 1) ** 2))
        ((_, first, last, documents, own_score, _),) = bursts.take(members[:1]).rows()
        widening = members[:_MARKERS][lengths[members[:_MARKERS]] <= _WIDER * lengths[lead]]
        first, last = int(bursts.first[widening].min()), int(bursts.last[widening].max())
        (phrase,) = mentions.words(bursts.owner[members[:1]])
        markers = mentions.hashes[bursts.owner[members[:_MARKERS]]]
        stories.append(Story(first, last, phrase, markers, documents, score / own_score, score))
    return stories


def _shortlist(bursts: Bursts, mentions: Mentions) -> Bursts:
    dwelling = np.log1p(mentions.totals(mentions.votes)[0] / mentions.holders) * np.sqrt(
        mentions.form
    )
    promise = bursts.score * (dwelling * mentions.worth)[bursts.owner]
    return bursts.take(np.argsort(-promise.round(6), kind="stable")[:_SHORTLIST])


def _confirmed(leads: list[Story], timeline: Timeline, needed: float) -> list[Story]:
    """Each lead's phrase is followed through the whole subset, which sets the story's periods."""
    leads = list({lead.phrase: lead for lead in reversed(leads)}.values())
    if not leads:
        return []
    series = Series.of(timeline.holders([lead.phrase for lead in leads]), timeline.documents)
    bursts = scan(series, timeline, FEWEST_DOCUMENTS, _RECURRENCES)
    return [
        leads[at]._replace(
            first=first, last=last, documents=documents, score=score * leads[at].salience
        )
        for at, first, last, documents, score, _ in bursts.take(bursts.surprise >= needed).rows()
    ]
