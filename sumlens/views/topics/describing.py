"""Make a fitted model readable: words, labels, typical documents and shares over time."""

from collections import defaultdict

import numpy as np

from sumlens.analysis.arrays import Floats, offsets
from sumlens.analysis.matching import Spans
from sumlens.analysis.quoting import first_words_in
from sumlens.model.periods import interval_for, period_of
from sumlens.text.boilerplate import Boilerplate
from sumlens.text.evidence import Evidence
from sumlens.text.voting import usual_spellings
from sumlens.views.topics.lda import normalized
from sumlens.views.topics.models import Period, Topic, TopicWord, TypicalDocument

_TYPICAL = 3
_SHORT_DOCUMENT = 20  # terms: too few to show that a document is typical
_LABEL_WORDS = 3
_EXAMPLES = 150_000  # uses by which the listed terms are spelled and judged, shared equally
_DISTINCTION = 0.4


def listed_words(
    boilerplate: Boilerplate, spans: Spans, words: Floats, top: int
) -> list[list[TopicWord]]:
    """Each topic's words, the most relevant first. `words` is terms by topics.

    Relevance (Sievert and Shirley, 2014) keeps the words of every topic out of each one's list.
    """
    chances, overall = normalized(words, 0), normalized(words.sum(axis=1, keepdims=True), 0)
    relevance = np.log(chances) - _DISTINCTION * np.log(overall)
    leaders = np.argsort(-relevance, axis=0, kind="stable")[: top + top // 2 + 5].T
    terms = np.unique(leaders)
    spans = spans.of_owners(terms)
    place = np.arange(len(spans.owner)) - offsets(spans.counts())[spans.owner]
    spans = spans.where(place < _EXAMPLES // len(terms))
    spellings = dict(zip(terms.tolist(), usual_spellings(boilerplate.corpus, spans), strict=True))
    hidden = set(terms[boilerplate.hides(spans)].tolist())
    listed = []
    for topic, ranked in enumerate(leaders.tolist()):
        used = [term for term in ranked if words[term, topic] >= 0.5] or ranked[:1]
        shown = [term for term in used if term not in hidden] or used
        listed.append(
            [
                TopicWord(
                    spellings[t].ngram, spellings[t].display, round(chances.item(t, topic), 6)
                )
                for t in shown[:top]
            ]
        )
    return listed


def describe(evidence: Evidence, listed: list[list[TopicWord]], uses: Floats) -> list[Topic]:
    """`uses` is documents by topics."""
    weights = normalized(uses.sum(axis=0), 0).round(6).tolist()
    members: dict[int | None, list[str]] = defaultdict(list)
    for doc_id, topic in zip(evidence.corpus.doc_ids, leading(uses), strict=True):
        members[topic].append(doc_id)
    return [
        Topic(
            _label(words),
            weights[place],
            sorted(words, key=lambda word: (-word.weight, word.word)),
            typical,
            members[place],
        )
        for place, (words, typical) in enumerate(zip(listed, _typical(evidence, uses), strict=True))
    ]


def leading(uses: Floats) -> list[int | None]:
    """Each document's largest topic, or none if it has no known term."""
    pairs = zip(uses.argmax(axis=1).tolist(), (uses.sum(axis=1) > 0).tolist(), strict=True)
    return [topic if known else None for topic, known in pairs]


def _label(words: list[TopicWord]) -> str:
    """The most relevant words, but not "film" and "films" both."""
    distinct = {word.word[:4]: word.display for word in reversed(words)}
    return ", ".join([w.display for w in words if distinct[w.word[:4]] == w.display][:_LABEL_WORDS])


def _typical(evidence: Evidence, uses: Floats) -> list[list[TypicalDocument]]:
    doc_ids, shares = evidence.corpus.doc_ids, normalized(uses, 1).round(4)
    purity = uses / (uses.sum(axis=1, keepdims=True) + _SHORT_DOCUMENT)
    purest = np.argsort(-purity, axis=0, kind="stable")[:_TYPICAL].T.tolist()
    details = evidence.subset.details(sorted({doc_ids[doc] for docs in purest for doc in docs}))
    return [
        [
            TypicalDocument(
                doc_ids[doc],
                shares.item(doc, topic),
                details.get(doc_ids[doc], {}),
                first_words_in(evidence.corpus, doc),
            )
            for doc in docs
            if shares[doc, topic] >= 0.01
        ]
        for topic, docs in enumerate(purest)
    ]


def timeline(evidence: Evidence, mixtures: Floats) -> list[Period]:
    days = {doc: evidence.days(doc) for doc in np.flatnonzero(mixtures.any(axis=1)).tolist()}
    every = [day for some in days.values() for day in some]
    if not every:
        return []
    interval = interval_for(min(every), max(every))
    holders = defaultdict(list)
    for doc, some in days.items():
        for period in {period_of(day, interval) for day in some}:
            holders[period].append(doc)
    return [
        Period(period, len(docs), mixtures[docs].mean(axis=0).round(4).tolist())
        for period, docs in sorted(holders.items())
    ]
