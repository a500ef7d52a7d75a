"""An audit: the copies, the junk and the off-topic documents of a whole subset."""

from collections.abc import Iterator

from msgspec.structs import astuple

from sumlens.analysis.quoting import first_words_in
from sumlens.model.subset import Subset
from sumlens.model.table import Table
from sumlens.model.view import SubsetInfo, View
from sumlens.views.audit.findings import Findings, examine
from sumlens.views.audit.models import Audit, AuditOptions, Preview

_OPENING_TOKENS = 40
_OPENING_CHARACTERS = 300  # one token can be very long
_PREVIEWED_COPIES = 3
_FETCHED_TOKENS = 200_000
_SHOWN_CHARACTERS = 70
_COUNTS = ("Documents", "Flagged", "Junk", "Copies", "Off topic", "Drifted")


def audit(subset: Subset, options: AuditOptions) -> Audit:
    with examine(subset, options) as findings:
        return describe(subset, findings, options)


def describe(subset: Subset, findings: Findings, options: AuditOptions) -> Audit:
    top, extent = options.top, subset.extent
    result = Audit(
        subset=SubsetInfo.of(extent, extent.documents, "documents"),
        totals=findings.totals(),
        junk_reasons=findings.junk_reasons(),
        duplicate_groups=findings.duplicate_groups(),
        subject=findings.subject.words,
        duplicates=findings.duplicates(top),
        junk=findings.junk(top),
        off_topic=findings.off_topic(top),
        drifted=findings.drifted(top),
        sites=findings.sites(top),
        periods=findings.periods(),
        previews={},
        params=options,
    )
    result.previews = dict(sorted(_previews(subset, _to_read(result))))
    if extent.documents and not findings.subject.usual:
        result.notes.append("Too few texts share a subject for any to be ranked as off topic.")
    return result


def _to_read(result: Audit) -> list[str]:
    return sorted(
        {doc_id for group in result.duplicates for doc_id in group.doc_ids[:_PREVIEWED_COPIES]}
        | {each.doc_id for each in result.junk}
        | {each.doc_id for each in result.off_topic}
        | {doc_id for each in result.drifted for doc_id in (each.doc_id, each.first_doc_id)}
    )


def _previews(subset: Subset, doc_ids: list[str]) -> Iterator[tuple[str, Preview]]:
    size = subset.extent.page_size(budget=_FETCHED_TOKENS)
    for first in range(0, len(doc_ids), size or 1):
        corpus = subset.fetch(doc_ids[first : first + size])
        details = subset.details(corpus.doc_ids)
        for doc, doc_id in enumerate(corpus.doc_ids):
            start, end = corpus.doc_starts[doc : doc + 2]
            opening = corpus.text(start, min(end, start + _OPENING_TOKENS))
            cut = bool(end > start + _OPENING_TOKENS or len(opening) > _OPENING_CHARACTERS)
            opening, words = opening[:_OPENING_CHARACTERS], first_words_in(corpus, doc)
            yield doc_id, Preview(opening, details.get(doc_id, {}), words, cut)


def tables(result: Audit) -> list[Table]:
    rows = [(*row, *_named(result, row[2])) for row in _findings(result)]
    sites = [(each.site, *astuple(each)[:-1]) for each in result.sites]
    periods = [(each.period, *astuple(each)[:-1]) for each in result.periods]
    return [
        Table("Findings", ("Finding", "Detail", "Document", "URL", "Opening"), rows),
        Table("By site", ("Site", *_COUNTS), sites),
        Table("By period", ("Period", *_COUNTS), periods),
        Table("Totals", _COUNTS, [astuple(result.totals)]),
    ]


def _findings(result: Audit) -> Iterator[tuple[str, str, str]]:
    for junk in result.junk:
        yield "junk", junk.reason, junk.doc_id
    for group in result.duplicates:
        yield "copies", f"{group.size} {'exact' if group.exact else 'near'}", group.doc_ids[0]
    for far in result.off_topic:
        yield "off_topic" if far.flagged else "least typical", f"{far.score:.3f}", far.doc_id
    for drift in result.drifted:
        yield "drifted", drift.date[:10], drift.doc_id


def _named(result: Audit, doc_id: str) -> tuple[str, str]:
    preview = result.previews.get(doc_id, Preview("", {}))
    return preview.doc_details.get("url", ""), preview.opening[:_SHOWN_CHARACTERS]


VIEW = View(AuditOptions, Audit, audit, tables, default_captures=lambda options: "all")
