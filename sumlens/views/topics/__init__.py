"""Topics: themes as weighted words, and each document as a mixture of them."""

import msgspec
import numpy as np

from sumlens.analysis.arrays import Floats
from sumlens.model.subset import Subset
from sumlens.model.table import Table
from sumlens.model.view import View
from sumlens.text.boilerplate import Boilerplate
from sumlens.text.evidence import Evidence
from sumlens.text.new_texts import with_new_texts
from sumlens.views.topics import lda
from sumlens.views.topics.describing import describe, leading, listed_words, timeline
from sumlens.views.topics.models import (
    AppliedTopics,
    Assignment,
    CurvePoint,
    Topics,
    TopicsOptions,
)
from sumlens.views.topics.terms import Bags, bags_of

_TRIED_COUNTS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20)


def topics(subset: Subset, options: TopicsOptions) -> Topics:
    evidence = Evidence.for_statistics(subset, options)
    corpus, doc_count = with_new_texts(evidence.corpus, options.apply), len(evidence.corpus.doc_ids)
    boilerplate = Boilerplate(evidence.corpus, evidence.passages)
    asked = _TRIED_COUNTS if options.count == "auto" else (options.count,)
    ignored = evidence.stopwords.tokens(corpus)
    searched = np.zeros(len(corpus), bool)
    if evidence.passages:
        searched[: len(evidence.corpus)] = evidence.passages.searched
    bags = bags_of(corpus, boilerplate, ignored, searched, asked[len(asked) // 2])
    result = Topics(subset=evidence.info(), params=msgspec.structs.replace(options, apply=[]))
    if not bags.counts.nnz:
        result.notes = ["The documents have no words to make topics of."] * bool(doc_count)
        result.applied = [AppliedTopics(doc_id, None, []) for doc_id in corpus.doc_ids[doc_count:]]
        return result

    fits = _fits(bags, doc_count, asked, options.seed)
    if options.count == "auto":
        result.curve = [CurvePoint(n, round(fit.log_likelihood, 5)) for n, fit in fits.items()]
    fit = fits[_elbow(result.curve) if result.curve else min(fits)]
    words, uses = _largest_first(bags, fit.words, doc_count)
    if options.count != "auto" and words.shape[1] < options.count:
        result.notes.append(f"The text supports only {words.shape[1]} of {options.count} topics.")

    mixtures = lda.normalized(uses, 1)
    rows = list(zip(corpus.doc_ids, leading(uses), mixtures.round(4).tolist(), strict=True))
    listed = listed_words(boilerplate, bags.spans, words, options.top)
    result.topics = describe(evidence, listed, uses[:doc_count])
    result.assignments = [Assignment(*row) for row in rows[:doc_count][: options.assignments_count]]
    result.applied = [AppliedTopics(*row) for row in rows[doc_count:]]
    result.timeline = timeline(evidence, mixtures[:doc_count])
    return result


def _fits(bags: Bags, doc_count: int, asked: tuple[int, ...], seed: int) -> dict[int, lda.Fit]:
    """By topic count, which cannot exceed the number of passages or of terms."""
    counts = bags.counts[(bags.docs < doc_count) & (bags.counts.getnnz(axis=1) > 0)]
    coordinates = lda.embed(counts, asked[-1], seed)
    possible = sorted({min(count, *counts.shape) for count in asked})
    return {count: lda.fit(counts, coordinates, count, seed) for count in possible}


def _largest_first(bags: Bags, words: Floats, doc_count: int) -> tuple[Floats, Floats]:
    """Terms by topics and documents by topics, without the topics that no document uses."""
    uses = np.zeros((bags.docs[-1] + 1, words.shape[1]))
    np.add.at(uses, bags.docs, lda.infer(bags.counts, words))
    totals = uses[:doc_count].sum(axis=0)
    order = np.argsort(-totals, kind="stable")[: np.count_nonzero(totals >= 0.5) or 1]
    return words[:, order], uses[:, order]


def _elbow(curve: list[CurvePoint]) -> int:
    """The count at which the curve is farthest above the line between its ends."""
    counts, fits = np.array([msgspec.structs.astuple(point) for point in curve]).T
    chord = np.interp(counts, counts[[0, -1]], fits[[0, -1]])
    return curve[int(np.argmax(fits - chord))].count


def tables(result: Topics) -> list[Table]:
    rows = [
        (place, topic.label, topic.weight, ", ".join(word.display for word in topic.words))
        for place, topic in enumerate(result.topics)
    ]
    applied = [(each.id, each.topic, str(each.mixture)) for each in result.applied]
    shares = [f"Topic {place}" for place in range(len(result.topics))]
    mixtures = [(each.doc_id, each.topic, *each.mixture) for each in result.assignments]
    periods = [(each.period, each.documents, *each.shares) for each in result.timeline]
    return [
        Table("Topics", ("Topic", "Label", "Weight", "Words"), rows),
        Table("Applied", ("Id", "Topic", "Mixture"), applied),
        Table("Documents", ("Document", "Topic", *shares), mixtures, shown=0),
        Table("Timeline", ("Period", "Documents", *shares), periods, shown=0),
    ]


VIEW = View(
    TopicsOptions,
    Topics,
    topics,
    tables,
    estimates=("topics", "assignments", "timeline", "curve", "applied"),
)
