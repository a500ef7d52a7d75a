"""What a report tells. It is asked for as one view, so all its parts see the same documents."""

from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import asdict

from sumlens.model.parameters import parameters_of
from sumlens.model.subset import Subset
from sumlens.model.view import Options, Result, View
from sumlens.reporting.chart import Volume, volume_of
from sumlens.reporting.quotes import choose_quotes
from sumlens.views.clusters import clusters
from sumlens.views.clusters.models import Clusters, ClustersOptions
from sumlens.views.events import events
from sumlens.views.events.models import Events, EventsOptions
from sumlens.views.summary import summarize
from sumlens.views.summary.models import ParentSentence, Rank, Summary, SummaryOptions

_CANDIDATE_QUOTES = 100  # for each phrase; one gallery of captions may give dozens
_EVENTS = 12  # about a printed page


class ReportOptions(Options, kw_only=True):
    title: Annotated[str, Meta(max_length=500, description="The report's heading.")] = ""
    top: Annotated[int, Meta(ge=1, le=100, description="Phrases to list.")] = 10
    rank: Rank = None


class Findings(Result, kw_only=True):
    collection_size: int
    volume: Volume
    summary: Summary
    quotes: list[list[ParentSentence]]  # by phrase
    clusters: Clusters
    events: Events
    details: dict[str, dict[str, Any]]  # of each document that is quoted
    params: ReportOptions


def find(subset: Subset, options: ReportOptions) -> Findings:
    shared = {name: asdict(options)[name] for name in parameters_of(Options)}
    summary = summarize(
        subset,
        SummaryOptions(
            **shared,
            top_sumgram_count=options.top,
            rank=options.rank,
            parent_sentences_count=_CANDIDATE_QUOTES,
            no_rank_docs=True,
            no_rank_sentences=True,
        ),
    )
    quotes = choose_quotes(summary.top_sumgrams)
    groups = clusters(subset, ClustersOptions(**shared))
    story = events(subset, EventsOptions(**shared, top=_EVENTS))
    quoted = {quote.doc_id for own in quotes for quote in own}
    quoted |= {cluster.sentence_doc_id for cluster in groups.clusters}
    quoted |= {event.sentence.doc_id for event in story.events}
    return Findings(
        subset=summary.subset,
        collection_size=subset.background().extent.documents,
        volume=volume_of(subset),
        summary=summary,
        quotes=quotes,
        clusters=groups,
        events=story,
        details=subset.details(sorted(quoted)) if quoted else {},
        params=options,
    )


REPORT = View(ReportOptions, Findings, find, tables=lambda findings: [])
