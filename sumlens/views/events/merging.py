"""Merge the stories that prove to be one."""

import numpy as np

from sumlens.analysis.arrays import Floats
from sumlens.views.events.mentions import Mentions
from sumlens.views.events.stories import SHARED, Story
from sumlens.views.events.telling import Told
from sumlens.views.events.timeline import Timeline

_NEAR = 1.3  # times their own lengths: the time within which two stories are neighbours
_SUSTAINED = 0.6  # of a story's share of documents: with less, what follows is only its echo
_TWIN_PHRASES = 3  # in common, where each name counts once more
_ERA_PARTS = 3  # an era holds so many stories, each at most such a part of it


def distinct_stories(stories: list[Story], mentions: Mentions, timeline: Timeline) -> list[Story]:
    """A story that better ones account for goes, and one that continues another joins it."""
    kept: list[Story] = []
    for story in stories:
        if _is_era(story, stories, timeline):
            continue
        own, told = story.by_name().dwelling(mentions), np.zeros(len(mentions.periods))
        for place, better in enumerate(kept):
            if both := _together(better, story, timeline):
                told = np.maximum(told, dwelling := both.dwelling(mentions))
                if _accounts_for(dwelling, own) and _continues(story, better, timeline):
                    kept[place] = both
                    break
        if not _accounts_for(told, own):
            kept.append(story)
    return kept


def without_twins(told: list[Told], mentions: Mentions) -> list[Told]:
    """Stories that were led by different phrases may still come to read alike."""
    kept: list[tuple[Told, list[set[str]]]] = []
    for each in told:
        own, story = [mentions.stems(words) for words in each.spellings], each.story
        meanwhile = (
            others
            for better, others in kept
            if story.first <= better.story.last and better.story.first <= story.last
        )
        if not any(_read_alike(own, others) for others in meanwhile):
            kept.append((each, own))
    return [each for each, _ in kept]


def _read_alike(own: list[set[str]], others: list[set[str]]) -> bool:
    """Each list has the stems of a story's phrases, its name first."""
    alike = np.array([[bool(a and b) and (a <= b or b <= a) for b in others] for a in own])
    return bool(alike.any(axis=1).sum() + alike[0].any() + alike[:, 0].any() >= _TWIN_PHRASES)


def _is_era(story: Story, stories: list[Story], timeline: Timeline) -> bool:
    length = timeline.length(story.first, story.last)
    within = (other for other in stories if story.first <= other.first <= other.last <= story.last)
    parts = (_ERA_PARTS * timeline.length(other.first, other.last) < length for other in within)
    return bool(length > timeline.era and sum(parts) >= _ERA_PARTS)


def _together(better: Story, story: Story, timeline: Timeline) -> Story | None:
    """The better one over the time of both, if they overlap or are neighbours."""
    first, last = min(story.first, better.first), max(story.last, better.last)
    own = timeline.length(story.first, story.last) + timeline.length(better.first, better.last)
    if timeline.length(first, last) > _NEAR * own:
        return None
    return better._replace(first=first, last=last, documents=story.documents + better.documents)


def _continues(story: Story, better: Story, timeline: Timeline) -> bool:
    def share(each: Story) -> float:
        return each.documents / int(timeline.in_collection[each.first : each.last + 1].sum())

    own, others = set(story.markers.tolist()), set(better.markers.tolist())
    alike = 2 * len(own & others) > min(len(own), len(others))
    return alike and share(story) >= _SUSTAINED * share(better)


def _accounts_for(dwelling: Floats, own: Floats) -> bool:
    return bool(np.minimum(dwelling, own).sum() >= SHARED * own.sum())
