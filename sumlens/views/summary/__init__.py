"""Sumgrams (Nwala, Weigle and Nelson, 2018): frequent n-grams glued into whole phrases."""

from sumlens.errors import InvalidInput
from sumlens.model.subset import MAX_SAMPLE_TOKENS, SAMPLE_TOKENS, Subset
from sumlens.model.table import Table
from sumlens.model.view import View
from sumlens.text.evidence import Evidence
from sumlens.views.summary.contrast import Contrast
from sumlens.views.summary.describing import describe, describe_hidden
from sumlens.views.summary.finder import PhraseFinder, by_count
from sumlens.views.summary.models import RankedDocument, Summary, SummaryOptions
from sumlens.views.summary.steps import published_steps, sumgram_steps


def summarize(subset: Subset, options: SummaryOptions) -> Summary:
    contrast = _contrast(subset, options)
    # The raw method is asked for to reproduce results, so it is given time to read more.
    budget = MAX_SAMPLE_TOKENS if options.raw else SAMPLE_TOKENS
    finder = PhraseFinder(Evidence.of(subset, options, budget), options)
    ranking = contrast.distinctive if contrast else by_count
    found = published_steps(finder) if options.raw else sumgram_steps(finder, ranking)
    listed = found.documents[: 0 if options.no_rank_docs else options.docs_rank_count]
    barren = subset.extent.documents > 0 and not found.phrases and finder.counter.least > 1
    return Summary(
        subset=finder.evidence.info(),
        base_ngram=options.base_ngram,
        top_sumgram_count=options.top_sumgram_count,
        top_sumgrams=describe(found.phrases, finder, contrast),
        ranked_sentences=found.sentences,
        ranked_docs=[RankedDocument(d.score, d.doc_id, d.details) for d in listed],
        suppressed=describe_hidden(found.hidden, finder),
        notes=["No phrase is common enough. Try a lower `min_df`."] * barren,
        params=options,
    )


def _contrast(subset: Subset, options: SummaryOptions) -> Contrast | None:
    if options.rank == "frequent":
        return None
    if options.raw:
        raise InvalidInput("The raw method ranks by count alone.", "Leave out raw or rank.", "rank")
    return Contrast(subset, subset.counterpart())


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


VIEW = View(SummaryOptions, Summary, summarize, tables)
