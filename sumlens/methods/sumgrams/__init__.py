"""Sumgrams (Nwala, Weigle and Nelson, 2018): frequent n-grams glued into whole phrases."""

from sumlens.analysis.corpus import Phrase
from sumlens.analysis.matching import all_words
from sumlens.errors import InvalidInput
from sumlens.limits import Threads
from sumlens.methods.evidence import Evidence
from sumlens.methods.method import Method
from sumlens.methods.sumgrams.contrast import Contrast
from sumlens.methods.sumgrams.describing import describe, describe_hidden
from sumlens.methods.sumgrams.gram import Gram
from sumlens.methods.sumgrams.models import RankedDocument, RankedSentence, Summary, SummaryOptions
from sumlens.methods.sumgrams.phrases import PhraseFinder
from sumlens.methods.sumgrams.sentences import rank_sentences
from sumlens.subset import MAX_SAMPLE_TOKENS, SAMPLE_TOKENS, Ranked, Subset
from sumlens.table import Table

_SENTENCE_SOURCES = 10  # the best documents of a large subset, in which sentences are sought
_SOURCE_TOKENS = 2 * SAMPLE_TOKENS  # they are held beside the sample


def summarize(subset: Subset, options: SummaryOptions) -> Summary:
    contrast = _contrast(subset, options)
    # The raw method is asked for to reproduce results, so it is given time to read more.
    budget = MAX_SAMPLE_TOKENS if options.raw else SAMPLE_TOKENS
    finder = PhraseFinder(Evidence.of(subset, options, budget), options)
    shown, hidden = finder.find(contrast.distinctive if contrast else None)
    points = {gram.words: len(shown) - place for place, gram in enumerate(shown)}
    with Threads(1) as beside:  # each half waits for the store in its turn
        sumgrams = beside.submit(describe, shown, finder, contrast)
        listed = 0 if options.no_rank_docs else options.docs_rank_count
        ranked = subset.rank(points, max(listed, _sentence_sources(finder)))
        sentences = _ranked_sentences(finder, points, ranked, hidden)
    barren = subset.extent.documents > 0 and not shown and finder.least_count > 1
    return Summary(
        subset=finder.evidence.info(),
        base_ngram=options.base_ngram,
        top_sumgram_count=options.top_sumgram_count,
        top_sumgrams=sumgrams.result(),
        ranked_sentences=sentences,
        ranked_docs=[RankedDocument(d.score, d.doc_id, d.details) for d in ranked[:listed]],
        suppressed=describe_hidden(hidden, finder),
        notes=["No phrase is common enough. Try a lower `min_df`."] * barren,
        params=options,
    )


def _contrast(subset: Subset, options: SummaryOptions) -> Contrast | None:
    if options.rank == "frequent":
        return None
    if options.raw:
        raise InvalidInput("The raw method ranks by count alone.", "Leave out raw or rank.", "rank")
    return Contrast(subset, subset.counterpart())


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


def _ranked_sentences(
    finder: PhraseFinder, points: dict[Phrase, int], ranked: list[Ranked], hidden: list[Gram]
) -> list[RankedSentence]:
    evidence, options = finder.evidence, finder.options
    if not points or options.no_rank_sentences:
        return []
    words = evidence.words
    if not evidence.complete:
        sources = _within_budget(ranked[: _sentence_sources(finder)])
        words = all_words(evidence.subset.fetch(sources))
    return rank_sentences(
        words,
        points,
        options.sentences_rank_count,
        finder.tidier.boilerplate if finder.tidier else None,
        [gram.words for gram in hidden if gram.hidden == "boilerplate"],
        evidence.subset.segmenter,
    )


def tables(summary: Summary) -> list[Table]:
    counted = summary.subset.counted.capitalize()
    first = summary.params.shift * summary.top_sumgram_count + 1
    columns = ("Rank", "Phrase", counted, "Rate", "In the rest", "Score")
    width = 6 if summary.params.rank == "distinctive" else 4
    phrases = [
        (place, gram.display, gram.term_freq, gram.term_rate, gram.rest_freq, gram.score)[:width]
        for place, gram in enumerate(summary.top_sumgrams, first)
    ]
    sentences = [(s.sentence, s.doc_id) for s in summary.ranked_sentences]
    return [
        Table(summary.params.title or "Top phrases", columns[:width], phrases),
        Table("Top sentences", ("Sentence", "Document"), sentences),
    ]


METHOD = Method(SummaryOptions, Summary, summarize, tables)
