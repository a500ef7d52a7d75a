"""Topics: themes as weighted words, and each document as a mixture of them."""

from collections import defaultdict

import msgspec
import numpy as np

from sumlens.analysis.arrays import Floats
from sumlens.methods.applying import with_new_texts
from sumlens.methods.boilerplate import Boilerplate
from sumlens.methods.evidence import Evidence
from sumlens.methods.method import LARGE_SAMPLE_TOKENS, Method, Table
from sumlens.methods.topics import lda
from sumlens.methods.topics.models import (
    AppliedTopics,
    Assignment,
    CurvePoint,
    Period,
    Topic,
    Topics,
    TopicsOptions,
    TopicWord,
    TypicalDocument,
)
from sumlens.methods.topics.terms import Bags, bags_of
from sumlens.methods.voting import usual_spellings
from sumlens.periods import interval_for, period_of
from sumlens.subset import Subset

_TRIED_COUNTS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20)
_TYPICAL = 3
_LABEL_WORDS = 3


def topics(subset: Subset, options: TopicsOptions) -> Topics:
    evidence = Evidence.of(subset, options, LARGE_SAMPLE_TOKENS)
    corpus, doc_count = with_new_texts(evidence.corpus, options.apply), len(evidence.corpus.doc_ids)
    asked = _TRIED_COUNTS if options.count == "auto" else (options.count,)
    bags = bags_of(corpus, Boilerplate(evidence.corpus), doc_count, asked[len(asked) // 2])
    result = Topics(subset=evidence.info(), params=msgspec.structs.replace(options, apply=[]))
    counts = bags.counts[(bags.docs < doc_count) & (bags.counts.getnnz(axis=1) > 0)]
    if not counts.nnz:
        result.notes = ["The documents have no words to make topics of."] * bool(doc_count)
        return result

    coordinates = lda.embed(counts, asked[-1], options.seed)
    possible = sorted({min(count, *counts.shape) for count in asked})
    fits = {count: lda.fit(counts, coordinates, count, options.seed) for count in possible}
    if options.count == "auto":
        result.curve = [CurvePoint(n, round(fit.log_likelihood, 5)) for n, fit in fits.items()]
    words = fits[_elbow(result.curve) if result.curve else possible[0]].words
    uses = np.zeros((len(corpus.doc_ids), words.shape[1]))
    np.add.at(uses, bags.docs, lda.infer(bags.counts, words))
    totals = uses[:doc_count].sum(axis=0)
    order = np.argsort(-totals, kind="stable")[: np.count_nonzero(totals >= 0.5) or 1]
    words, uses = words[:, order], uses[:, order]
    if options.count != "auto" and len(order) < options.count:
        result.notes.append(f"The text supports only {len(order)} of {options.count} topics.")

    mixtures = lda.normalized(uses, 1)
    rows = list(zip(corpus.doc_ids, _leading(uses), mixtures.round(4).tolist(), strict=True))
    result.topics = _described(evidence, bags, words, uses[:doc_count], options.top)
    result.assignments = [
        Assignment(*row) for row in rows[: min(doc_count, options.assignments_count)]
    ]
    result.applied = [AppliedTopics(*row) for row in rows[doc_count:]]
    result.timeline = _timeline(evidence, mixtures)
    return result


def _elbow(curve: list[CurvePoint]) -> int:
    """The count at which the curve is farthest above the line between its ends."""
    counts, fits = np.array([msgspec.structs.astuple(point) for point in curve]).T
    chord = np.interp(counts, counts[[0, -1]], fits[[0, -1]])
    return curve[int(np.argmax(fits - chord))].count


def _leading(uses: Floats) -> list[int | None]:
    pairs = zip(uses.argmax(axis=1).tolist(), (uses.sum(axis=1) > 0).tolist(), strict=True)
    return [topic if known else None for topic, known in pairs]


def _described(
    evidence: Evidence, bags: Bags, words: Floats, uses: Floats, top: int
) -> list[Topic]:
    chances = lda.normalized(words, 0)
    # Relevance (Sievert and Shirley, 2014) keeps the words of every topic out of each one's list.
    relevance = np.log(chances) - 0.4 * np.log(lda.normalized(words.sum(axis=1, keepdims=True), 0))
    listed = np.argsort(-relevance, axis=0, kind="stable")[:top].T
    shown = np.unique(listed)
    spans = bags.spans.of_owners(shown)
    spellings = dict(zip(shown.tolist(), usual_spellings(bags.corpus, spans), strict=True))

    shares = lda.normalized(uses, 1)
    sizes = uses.sum(axis=1, keepdims=True)
    typical = np.argsort(-uses / (sizes + 20), axis=0, kind="stable")[:_TYPICAL].T.tolist()
    doc_ids = evidence.corpus.doc_ids
    details = evidence.subset.details(sorted({doc_ids[doc] for docs in typical for doc in docs}))
    described = []
    for topic, weight in enumerate(lda.normalized(uses.sum(axis=0), 0).tolist()):
        terms = [term for term in listed[topic].tolist() if words[term, topic] >= 0.5]
        terms = terms or listed[topic, :1].tolist()
        weighted = [
            TopicWord(spellings[t].ngram, spellings[t].display, round(float(chances[t, topic]), 6))
            for t in terms
        ]
        documents = [
            TypicalDocument(
                doc_ids[d], round(float(shares[d, topic]), 4), details.get(doc_ids[d], {})
            )
            for d in typical[topic]
            if shares[d, topic] >= 0.01
        ]
        label = _label(weighted)
        weighted.sort(key=lambda word: (-word.weight, word.word))
        described.append(Topic(label, round(weight, 6), weighted, documents))
    return described


def _label(words: list[TopicWord]) -> str:
    """The most relevant words, but not "film" and "films" both."""
    distinct = {word.word[:4]: word.display for word in reversed(words)}
    return ", ".join([w.display for w in words if distinct[w.word[:4]] == w.display][:_LABEL_WORDS])


def _timeline(evidence: Evidence, mixtures: Floats) -> list[Period]:
    days = {
        doc: evidence.days(doc)
        for doc in range(len(evidence.corpus.doc_ids))
        if mixtures[doc].any()
    }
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


def tables(result: Topics) -> list[Table]:
    rows = [
        (place, topic.label, topic.weight, ", ".join(word.display for word in topic.words))
        for place, topic in enumerate(result.topics)
    ]
    applied = [(each.id, each.topic, str(each.mixture)) for each in result.applied]
    return [
        Table("Topics", ("Topic", "Label", "Weight", "Words"), rows),
        Table("Applied", ("Id", "Topic", "Mixture"), applied),
    ]


METHOD = Method(
    TopicsOptions, Topics, topics, tables, estimates=("topics", "assignments", "timeline", "curve")
)
