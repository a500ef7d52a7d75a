"""Sumgrams (Nwala, Weigle and Nelson, 2018): frequent n-grams glued into whole phrases."""

from msgspec.structs import replace

from sumlens.errors import InvalidInput
from sumlens.model.subset import MAX_SAMPLE_TOKENS, SAMPLE_TOKENS, Subset
from sumlens.model.table import Table
from sumlens.model.view import View
from sumlens.text.evidence import Evidence
from sumlens.views.summary.contrast import Contrast
from sumlens.views.summary.describing import describe, describe_hidden, unasked
from sumlens.views.summary.finder import PhraseFinder
from sumlens.views.summary.models import RankedDocument, Summary, SummaryOptions
from sumlens.views.summary.rankings import ByContrast, ByCount
from sumlens.views.summary.relevance import ByRelevance
from sumlens.views.summary.steps import published_steps, sumgram_steps


def summarize(subset: Subset, options: SummaryOptions) -> Summary:
    options = _with_rank(subset, options)
    # The raw method is asked for to reproduce results, so it is given time to read more.
    finder, ranking = prepare(subset, options, MAX_SAMPLE_TOKENS if options.raw else SAMPLE_TOKENS)
    found = published_steps(finder) if options.raw else sumgram_steps(finder, ranking)
    listed = found.documents[: 0 if options.no_rank_docs else options.docs_rank_count]
    barren = subset.extent.documents > 0 and not found.phrases and finder.counter.least > 1
    return Summary(
        subset=finder.evidence.info(),
        base_ngram=options.base_ngram,
        top_sumgram_count=options.top_sumgram_count,
        top_sumgrams=describe(found.phrases, finder, ranking),
        ranked_sentences=found.sentences,
        ranked_docs=[RankedDocument(d.score, d.doc_id, d.details) for d in listed],
        suppressed=describe_hidden(found.hidden, finder),
        notes=["No phrase is common enough. Try a lower `min_df`."] * barren
        + ([] if options.raw else finder.evidence.notes()),
        params=options,
    )


def _with_rank(subset: Subset, options: SummaryOptions) -> SummaryOptions:
    if options.rank is None:
        by_count = (
            options.raw or options.exhaustive or (subset.is_whole and not subset.search_terms)
        )
        return replace(options, rank="frequent" if by_count else "relevant")
    if options.raw and options.rank != "frequent":
        raise InvalidInput("The raw method ranks by count alone.", "Leave out raw or rank.", "rank")
    if options.exhaustive and options.rank == "relevant":
        raise InvalidInput(
            "Relevant phrases come from the best hits or a sample, not from every document.",
            "Leave out exhaustive or rank.",
            "rank",
        )
    return options


def prepare(
    subset: Subset, options: SummaryOptions, budget: int, rows: int | None = None
) -> tuple[PhraseFinder, ByCount]:
    """The evidence and the ranking for `options.rank`. A first round of fewer `rows` is quicker."""
    contrast = Contrast(subset, subset.counterpart()) if options.rank == "distinctive" else None
    read = Evidence.of if options.rank == "relevant" else Evidence.sampled
    reading = replace(options, keep_junk=True) if options.raw else options
    finder = PhraseFinder(read(subset, reading, budget), options)
    if contrast:
        return finder, ByContrast(finder.ngrams, contrast, rows=rows)
    if options.rank == "relevant":
        return finder, ByRelevance(finder.ngrams, finder.hiding, rows)
    return finder, ByCount(finder.ngrams, rows)


def tables(summary: Summary) -> list[Table]:
    counted = summary.subset.counted.capitalize()
    first = summary.params.shift * summary.top_sumgram_count + 1
    distinctive = summary.params.rank == "distinctive"
    columns = ("Rank", "Phrase", counted, "Rate", "In the rest", "Rate in the rest", "Score")
    width = len(columns) if distinctive else 4
    phrases = [
        (place, g.display, g.term_freq, g.term_rate, g.rest_freq, g.rest_rate, g.score)[:width]
        for place, g in enumerate(summary.top_sumgrams, first)
    ]
    title = summary.params.title or ("Distinctive phrases" if distinctive else "Top phrases")
    sentences = [(s.sentence, s.doc_id) for s in summary.ranked_sentences]
    return [
        Table(title, columns[:width], phrases),
        Table("Top sentences", ("Sentence", "Document"), sentences),
    ]


VIEW = View(SummaryOptions, Summary, summarize, tables, hidden=lambda r: unasked(r.suppressed))
