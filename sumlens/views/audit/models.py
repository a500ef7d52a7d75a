"""The options and the result of an audit."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from sumlens.model.view import Options, Result
from sumlens.text.junk import Reason

Mark = Literal["junk", "copy", "off_topic", "drifted"]


class AuditOptions(Options, kw_only=True):
    top: Annotated[int, Meta(ge=1, le=1000, description="Entries in each list.")] = 20


class Totals(Struct, kw_only=True):
    documents: int
    flagged: int  # those with any of the findings below
    junk: int
    copies: int  # all but the first of each group
    off_topic: int
    drifted: int


class SiteTotals(Totals, kw_only=True):
    site: str


class PeriodTotals(Totals, kw_only=True):
    period: str


class Duplicates(Struct):
    size: int
    doc_ids: list[str]  # the one to keep comes first
    exact: bool


class Junk(Struct):
    doc_id: str
    reason: Reason


class OffTopic(Struct):
    doc_id: str
    score: float  # 1 if it has nothing of the subject, 0.5 for the median document
    flagged: bool


class Drift(Struct):
    url: str
    date: str  # of the first capture that had left the subject
    doc_id: str  # that version
    first_doc_id: str
    returned: str | None  # the next capture that was on the subject again


class Preview(Struct):
    opening: str
    doc_details: dict[str, Any]
    first_words: str = ""
    cut_end: bool = False  # the document goes on after its opening


class Audit(Result, kw_only=True):
    totals: Totals
    junk_reasons: dict[Reason, int]
    duplicate_groups: int
    subject: list[str]  # the words that weigh most in `off_topic`
    duplicates: list[Duplicates]
    junk: list[Junk]
    off_topic: list[OffTopic]
    drifted: list[Drift]
    sites: list[SiteTotals]
    periods: list[PeriodTotals]
    previews: dict[str, Preview]  # by id; of a group, only its first documents
    params: AuditOptions
