"""Read the telling part of documents from all over the timeline."""

from collections.abc import Sequence
from itertools import compress, pairwise
from math import ceil
from typing import NamedTuple

import numpy as np

from sumlens.analysis.arrays import Ints, Mask, distinct, gaps, offsets, ranges
from sumlens.analysis.corpus import Corpus, join
from sumlens.limits import Threads
from sumlens.model.subset import MAX_SAMPLE_DOCUMENTS, MAX_SAMPLE_TOKENS, Episode, Hits, Subset
from sumlens.model.view import Options
from sumlens.text.junk import are_slight, is_junk
from sumlens.text.passages import NEWS_TOKENS, Passages, leading, passages_of
from sumlens.text.prose import STORY_WORDS
from sumlens.views.events.timeline import Timeline

# Times a summary's sample, since each event is a small part of a subset. A search has its best
# hits to go by, and needs fewer.
_SEARCH_SAMPLES, _SAMPLES = 2.5, 8
_MOST_HITS = 4000  # of short posts
_STRETCH_TOKENS = 200_000  # fetched at once, and cut down before much more arrives
_KEPT_TOKENS = 600_000  # of openings, which are denser in phrases than other text
_OPENING_TOKENS = 300  # by then, a report has said what happened


class Reading(NamedTuple):
    passages: Passages  # of documents in the order of their periods
    periods: Ints  # by document
    drawn: Ints  # by period: the documents read, also those without a passage


def has_posts(subset: Subset) -> bool:
    """Whether its documents are too short for templates, and for ranking by a search."""
    return subset.extent.mean < STORY_WORDS


def read_sample(subset: Subset, timeline: Timeline, options: Options) -> Reading:
    """Each stretch of time gives its share of the documents."""
    samples, most = (
        (_SEARCH_SAMPLES, _MOST_HITS) if subset.search_terms else (_SAMPLES, MAX_SAMPLE_DOCUMENTS)
    )
    size = min(int(samples * subset.extent.sample_size()), most)
    size = min(options.sample_size or size, timeline.dated)
    kept = min(subset.extent.usual.mean, _OPENING_TOKENS)
    size = min(size, int(_KEPT_TOKENS / kept))
    passed = offsets(timeline.documents)
    count = min(ceil(size * subset.extent.usual.mean / _STRETCH_TOKENS), size)
    cuts = distinct(np.searchsorted(passed, np.linspace(0, timeline.dated, count + 1))).tolist()

    def read(stretch: tuple[int, int]) -> Reading:
        first, end = stretch
        share = passed[end] * size // timeline.dated - passed[first] * size // timeline.dated
        everything = passed[end] - passed[first] == subset.extent.documents
        part = subset if everything else subset.within([timeline.episode(first, end - 1)])
        return _read(subset, part, timeline, max(int(share), 1), size, options)

    with Threads(2) as pool:  # one stretch is cut down while the next is fetched
        return joined(list(pool.map(read, pairwise(cuts))))


def read_episodes(
    subset: Subset, timeline: Timeline, episodes: Sequence[Episode], each: int, options: Options
) -> Reading:
    size = each * len(episodes)
    return _read(subset, subset.within(episodes, each), timeline, size, size, options)


def joined(readings: Sequence[Reading], wanted: Mask | None = None) -> Reading:
    """Each document once, or each of the `wanted` ones."""
    parts = [reading.passages for reading in readings]
    corpus = join([part.corpus for part in parts])
    periods = np.concatenate([reading.periods for reading in readings])
    places = {
        corpus.doc_ids[doc]: doc for doc in range(len(periods)) if wanted is None or wanted[doc]
    }
    docs = np.array(
        sorted(places.values(), key=lambda doc: (periods[doc], corpus.doc_ids[doc])), np.int64
    )
    lengths = np.bincount(corpus.sentence_docs, minlength=len(periods))
    sentences = ranges(offsets(lengths)[docs], lengths[docs])
    tokens = ranges(corpus.doc_starts[docs], gaps(corpus.doc_starts)[docs])
    columns = zip(*(part[1:] for part in parts), strict=True)
    orders = docs, sentences, sentences, sentences, tokens
    arrays = (np.concatenate(column)[order] for column, order in zip(columns, orders, strict=True))
    drawn = np.sum([reading.drawn for reading in readings], axis=0)
    return Reading(Passages(corpus.take(docs.tolist()), *arrays), periods[docs], drawn)


def _read(
    subset: Subset, part: Subset, timeline: Timeline, size: int, sample_size: int, options: Options
) -> Reading:
    if has_posts(subset):
        corpus = part.sample(size)
        hits = Hits(corpus, np.zeros(len(corpus.doc_ids), bool))
    else:
        hits = part.best_hits(size)
    corpus, (first, last) = hits.corpus, part.period
    days = (next((day for day in own if first <= day <= last), "") for own in corpus.days)
    dated = {doc_id: day for doc_id, day in zip(corpus.doc_ids, days, strict=True) if day}
    searched = passages_of(hits, part.search_terms) if part.search_terms else None
    passages = searched or _whole(hits)
    doc_ids = passages.corpus.doc_ids
    long = subset.extent.usual.mean > NEWS_TOKENS
    kept = _telling(passages.corpus, MAX_SAMPLE_TOKENS / sample_size if long else None)
    junk = [] if options.keep_junk else _junk_ids(corpus, subset)
    usable = dated.keys() - junk
    kept &= np.array([doc_id in usable for doc_id in doc_ids], bool)[passages.corpus.sentence_docs]
    passages = _cut(passages, kept)
    drawn = np.bincount(timeline.periods_of(list(dated.values())), minlength=len(timeline.starts))
    periods = timeline.periods_of([dated[doc_id] for doc_id in passages.corpus.doc_ids])
    return Reading(passages, periods, drawn)


def _junk_ids(corpus: Corpus, subset: Subset) -> list[str]:
    """The words of the longer documents need not be looked up."""
    slight = corpus.take(np.flatnonzero(are_slight(corpus)).tolist())
    return list(compress(slight.doc_ids, is_junk(slight, subset.extent)))


def _whole(hits: Hits) -> Passages:
    corpus = hits.corpus
    ones = np.ones(len(corpus.sentence_docs))
    aboutness, searched = np.ones(len(corpus.doc_ids)), np.zeros(len(corpus), bool)
    return Passages(corpus, aboutness, ones, ones, leading(corpus), searched)


def _telling(corpus: Corpus, room: float | None) -> Mask:
    """By sentence: each document's opening, and evenly spread ones of about `room` tokens."""
    docs, place = corpus.sentence_docs, corpus.sentence_numbers
    opens: Mask = corpus.sentence_starts[:-1] - corpus.doc_starts[docs] < _OPENING_TOKENS
    if room is None:
        return opens
    share = np.minimum(room / np.maximum(gaps(corpus.doc_starts), 1), 1)[docs]
    return opens | (np.floor((place + 1) * share) > np.floor(place * share))


def _cut(passages: Passages, kept: Mask) -> Passages:
    corpus, aboutness, strength, in_lead, lead, searched = passages
    return Passages(
        corpus.excerpt(kept),
        aboutness[distinct(corpus.sentence_docs[kept])],
        strength[kept],
        in_lead[kept],
        lead[kept],
        searched[kept[corpus.sentence_of]],
    )
