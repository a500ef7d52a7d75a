"""What happened when: the periods in which a subset's volume, or one of its subjects, rose."""

from math import ceil

from sumlens.analysis.lexicon import unlisted_languages
from sumlens.limits import in_background
from sumlens.model.subset import Subset
from sumlens.model.table import Table
from sumlens.model.view import SubsetInfo, View
from sumlens.text.stopwords import Stopwords
from sumlens.views.events.bursts import FEWEST_DOCUMENTS
from sumlens.views.events.mentions import Mentions
from sumlens.views.events.merging import distinct_stories, without_twins
from sumlens.views.events.models import Event, EventPhrase, Events, EventsOptions
from sumlens.views.events.reading import Reading, read_sample
from sumlens.views.events.stories import (
    best_first,
    read_further,
    stories_of_phrases,
    stories_of_volume,
)
from sumlens.views.events.telling import Teller, Told
from sumlens.views.events.timeline import Timeline

# Stories that are followed up for each event asked for: some prove to be chance, or twins.
_LEADS, _READ = 2, 1.2
_FEWEST_WANTED = 20  # a shorter list is the top of this one
_USUAL_NAME = 0.5  # of the documents with a shorter form of a name, that must have the fuller one
_MARKING = 0.1  # of the documents with an event's name, that a further phrase must have


def events(subset: Subset, options: EventsOptions) -> Events:
    """The steps are numbered as in docs/events.md."""
    timeline = Timeline(subset, options.interval)  # 1
    found, read, obstacle = list[Event](), timeline.dated, _obstacle(subset, timeline)
    languages: list[str] = []
    if not obstacle:
        sample = read_sample(subset, timeline, options)  # 2
        read, languages = int(sample.drawn.sum()), sample.passages.corpus.languages
        if len(sample.periods):
            found = _counted(*_told(subset, timeline, sample, options), subset, timeline)  # 7
        else:
            obstacle = "No text could be read together with its date."
    extent = subset.extent
    info = SubsetInfo.of(extent, read if read < timeline.dated else extent.documents, "documents")
    info.unlisted_languages = unlisted_languages(languages)
    info.undated_excluded = (extent.undated_excluded or 0) + extent.documents - timeline.dated
    return Events(
        subset=info,
        interval=timeline.unit,
        events=sorted(found[: options.top], key=lambda event: (event.from_, event.to)),
        notes=[] if found else [obstacle or "Nothing rose by more than chance would explain."],
        params=options,
    )


def _obstacle(subset: Subset, timeline: Timeline) -> str | None:
    if not subset.extent.documents:
        return "There are no documents, so there are no events."
    if not timeline.dated:
        return "No document has a date, so there are no events."
    if timeline.dated < FEWEST_DOCUMENTS:
        return f"An event needs at least {FEWEST_DOCUMENTS} dated documents."
    if len(timeline.starts) == 1:
        return f"All documents are of one {timeline.unit}, so nothing can rise."
    return None


def _told(
    subset: Subset, timeline: Timeline, sample: Reading, options: EventsOptions
) -> tuple[list[Told], Teller]:
    wanted = max(options.top, _FEWEST_WANTED)
    mentions = Mentions(subset, sample, Stopwords.of(options.add_stopwords))
    stories = stories_of_phrases(mentions, timeline, _LEADS * wanted)  # 3 and 4
    stories = best_first(stories + stories_of_volume(timeline, stories), timeline)
    stories = stories[: ceil(_READ * wanted)]
    teller = Teller(read_further(stories, mentions, timeline, options))  # 5
    named = [story for story in map(teller.named, stories) if story.phrase]
    told = teller.tell(distinct_stories(named, teller.mentions, timeline))  # 6
    return without_twins(told, teller.mentions), teller


def _counted(told: list[Told], teller: Teller, subset: Subset, timeline: Timeline) -> list[Event]:
    episodes = [
        timeline.episode(story.first, story.last, words)
        for story, spellings, shorter, *_ in told
        for words in ((), *spellings, *shorter)
    ]
    counting = in_background(subset.count_episodes, episodes)
    sentences = list(map(teller.sentence, told))  # while the store counts
    counts = dict(zip(episodes, counting.result(), strict=True))
    found: list[Event] = []
    for (story, spellings, shorter, *_), sentence in zip(told, sentences, strict=True):
        period = timeline.episode(story.first, story.last)
        (name, *others), names = (
            [
                EventPhrase(ngram, display, counts[period._replace(phrase=words)])
                for words, (display, ngram) in spelled.items()
            ]
            for spelled in (spellings, shorter)
        )
        if phrases := _listed([name, *names], others):
            found.append(Event(*period[:2], counts[period], phrases, sentence, len(found) + 1))
    return found


def _listed(names: list[EventPhrase], others: list[EventPhrase]) -> list[EventPhrase]:
    """The fullest of the names that enough documents have, and the others that mark the event."""
    least = max(FEWEST_DOCUMENTS, _USUAL_NAME * max(name.term_freq for name in names))
    name = next((each for each in (*names, *others) if each.term_freq >= least), None)
    if name is None:
        return []
    return [name, *(p for p in others if p != name and p.term_freq >= _MARKING * name.term_freq)]


def tables(result: Events) -> list[Table]:
    rows = [
        (
            event.from_,
            event.to,
            event.documents,
            "; ".join(f"{phrase.display} ({phrase.term_freq})" for phrase in event.phrases),
            event.sentence.sentence,
            event.sentence.doc_id,
        )
        for event in result.events
    ]
    return [Table("Events", ("From", "To", "Documents", "Phrases", "Sentence", "Document"), rows)]


VIEW = View(
    EventsOptions,
    Events,
    events,
    tables,
    estimates=("events",),
    default_captures=lambda options: "first",
)
