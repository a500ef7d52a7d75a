"""Steps 7 and 8: the documents and the sentences that carry the top phrases."""

from concurrent.futures import Future
from itertools import islice
from math import ceil

import numpy as np

from sumlens.analysis.corpus import Phrase
from sumlens.analysis.matching import all_words, document_scores
from sumlens.model.subset import SAMPLE_TOKENS, Ranked
from sumlens.text.evidence import bounded
from sumlens.views.summary.candidate import Candidate, Hidden
from sumlens.views.summary.finder import PhraseFinder
from sumlens.views.summary.models import RankedSentence
from sumlens.views.summary.sentences import described, ranks_of, typical_sentences
from sumlens.views.summary.telling import document_merits, telling_sentences

_SENTENCE_SOURCES = 10  # the best documents of a large subset, in which sentences are sought
_MOST_SPELLINGS = 200  # with case forms; each is a clause of the query that ranks documents
_BEST_HIT = 100  # the score of the document that is most about a search
_SOURCE_TOKENS = 2 * SAMPLE_TOKENS  # they are held beside the sample


def rank_documents(phrases: list[Candidate], finder: PhraseFinder) -> list[Ranked]:
    """As many as are to be listed or searched for sentences."""
    listed = 0 if finder.options.no_rank_docs else finder.options.docs_rank_count
    limit = max(listed, _sentence_sources(finder))
    if not limit:
        return []
    # Describing the phrases will need these, and the store can count while it ranks.
    finder.counter.count_ahead(
        (gluing.after for phrase in phrases for gluing in phrase.history),
        (phrase.base for phrase in phrases),
    )
    evidence = finder.evidence
    if not evidence.passages:
        return evidence.subset.rank(_points(phrases), limit)
    merits, doc_ids = document_merits(evidence, phrases), evidence.corpus.doc_ids
    best = np.argsort(ranks_of(evidence.corpus, merits))[:limit].tolist()
    details = evidence.subset.details([doc_ids[doc] for doc in best])
    return [
        Ranked(doc_ids[doc], ceil(_BEST_HIT * merits[doc]), details[doc_ids[doc]], 0)
        for doc in best
        if doc_ids[doc] in details
    ]


def rank_sentences(
    phrases: list[Candidate],
    hidden: list[Hidden],
    documents: Future[list[Ranked]],
    finder: PhraseFinder,
) -> list[RankedSentence]:
    evidence, options, words = finder.evidence, finder.options, finder.evidence.words
    if not (phrases or evidence.passages) or options.no_rank_sentences:
        return []
    count, points = options.sentences_rank_count, _points(phrases)
    templated = [entry.candidate.words for entry in hidden if entry.reason == "boilerplate"]
    if options.rank == "relevant":
        chosen = telling_sentences(evidence, phrases, count, finder.hiding.boilerplate, templated)
    else:
        if not evidence.complete:
            sources = _within_budget(documents.result()[: _sentence_sources(finder)])
            words = all_words(evidence.without_junk(bounded(evidence.subset.fetch(sources))))
        boilerplate = None if options.raw else finder.hiding.boilerplate
        chosen = typical_sentences(words, points, count, boilerplate, templated)
    scores = (
        document_merits(evidence, phrases) if evidence.passages else document_scores(words, points)
    )
    doc_ranks = ranks_of(words.corpus, scores)
    starts = None
    if not options.raw:
        starts = finder.hiding.boilerplate.prose_of(words.corpus).lead_ins.text_start
    return described(words, chosen, list(points), doc_ranks, evidence.subset.segmenter, starts)


def _points(phrases: list[Candidate]) -> dict[Phrase, int]:
    points = {phrase.words: len(phrases) - place for place, phrase in enumerate(phrases)}
    declined = ((form, points[phrase.words]) for phrase in phrases for form in phrase.case_forms)
    return points | dict(islice(declined, max(_MOST_SPELLINGS - len(points), 0)))


def _sentence_sources(finder: PhraseFinder) -> int:
    """How many documents must be fetched to rank sentences."""
    options, extent = finder.options, finder.evidence.subset.extent
    if finder.evidence.complete or options.no_rank_sentences or options.rank == "relevant":
        return 0
    return extent.sample_size(max(_SENTENCE_SOURCES, options.sentences_rank_count))


def _within_budget(ranked: list[Ranked]) -> list[str]:
    """The longest documents have most phrases, so the best may be far longer than the mean."""
    doc_ids, room = [], _SOURCE_TOKENS
    for document in ranked:
        if document.tokens <= room:
            doc_ids.append(document.doc_id)
            room -= document.tokens
    return doc_ids or [document.doc_id for document in ranked[:1]]
