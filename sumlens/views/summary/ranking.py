"""Steps 7 and 8: the documents and the sentences that carry the top phrases."""

from sumlens.analysis.corpus import Phrase
from sumlens.analysis.matching import all_words
from sumlens.model.subset import SAMPLE_TOKENS, Ranked
from sumlens.views.summary.candidate import Candidate, Hidden
from sumlens.views.summary.finder import PhraseFinder
from sumlens.views.summary.models import RankedSentence
from sumlens.views.summary.sentences import choose_sentences

_SENTENCE_SOURCES = 10  # the best documents of a large subset, in which sentences are sought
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
    return finder.evidence.subset.rank(_points(phrases), limit)


def rank_sentences(
    phrases: list[Candidate], hidden: list[Hidden], documents: list[Ranked], finder: PhraseFinder
) -> list[RankedSentence]:
    evidence, options = finder.evidence, finder.options
    if not phrases or options.no_rank_sentences:
        return []
    words = evidence.words
    if not evidence.complete:
        sources = _within_budget(documents[: _sentence_sources(finder)])
        words = all_words(evidence.subset.fetch(sources))
    return choose_sentences(
        words,
        _points(phrases),
        options.sentences_rank_count,
        None if options.raw else finder.hiding.boilerplate,
        [entry.candidate.words for entry in hidden if entry.reason == "boilerplate"],
        evidence.subset.segmenter,
    )


def _points(phrases: list[Candidate]) -> dict[Phrase, int]:
    return {phrase.words: len(phrases) - place for place, phrase in enumerate(phrases)}


def _sentence_sources(finder: PhraseFinder) -> int:
    """How many documents must be fetched to rank sentences."""
    options, extent = finder.options, finder.evidence.subset.extent
    if finder.evidence.complete or options.no_rank_sentences:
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
