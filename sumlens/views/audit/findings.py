"""What an audit found, kept in a temporary file so that memory does not grow with the subset."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import get_args

from sumlens.limits import MAX_ENTRIES
from sumlens.model.periods import interval_for, period_of
from sumlens.model.subset import Subset
from sumlens.text.evidence import Evidence
from sumlens.text.junk import Reason, holds_pages
from sumlens.views.audit.judging import KEEP_FIRST, judge
from sumlens.views.audit.models import (
    AuditOptions,
    Drift,
    Duplicates,
    Junk,
    Mark,
    OffTopic,
    PeriodTotals,
    SiteTotals,
    Totals,
)
from sumlens.views.audit.scanning import scan
from sumlens.views.audit.subject import Subject

_SUBJECT_TOKENS = 600_000
_TOTALS = """
count(*) AS documents,
count(*) FILTER (WHERE junk IS NOT NULL OR copy OR off_topic OR drifted) AS flagged,
count(junk) AS junk,
count(*) FILTER (WHERE copy) AS copies,
count(*) FILTER (WHERE off_topic) AS off_topic,
count(*) FILTER (WHERE drifted) AS drifted
"""


@contextmanager
def examine(subset: Subset, options: AuditOptions) -> Iterator["Findings"]:
    subject = Subject(Evidence.sampled(subset, options, _SUBJECT_TOKENS))
    # With no name, SQLite uses a temporary file that it removes itself.
    with closing(sqlite3.connect("")) as db:
        scan(db, subset, subject)
        judge(db, holds_pages(subset.extent))
        db.row_factory = sqlite3.Row
        yield Findings(db, subject)


class Findings:
    def __init__(self, db: sqlite3.Connection, subject: Subject) -> None:
        self._select, self.subject = db.execute, subject

    def totals(self) -> Totals:
        return Totals(**self._select(f"SELECT {_TOTALS} FROM docs").fetchone())

    def sites(self, top: int) -> list[SiteTotals]:
        """By flagged documents times their share: a bad seed comes before a large good one."""
        query = f"""SELECT site, {_TOTALS} FROM docs WHERE site IS NOT NULL GROUP BY site
            ORDER BY 1.0 * flagged * flagged / documents DESC, documents DESC, site LIMIT ?"""
        return [SiteTotals(**row) for row in self._select(query, [top])]

    def periods(self) -> list[PeriodTotals]:
        first, last = self._select("SELECT min(day), max(day) FROM days").fetchone()
        if first is None:
            return []
        query = f"""SELECT period, {_TOTALS}
            FROM (SELECT DISTINCT doc, substr(day, 1, ?) AS period FROM days) JOIN docs USING (doc)
            GROUP BY period ORDER BY period"""
        length = len(period_of(first, interval_for(first, last)))
        return [PeriodTotals(**row) for row in self._select(query, [length])]

    def junk_reasons(self) -> dict[Reason, int]:
        query = "SELECT junk, count(*) FROM docs WHERE junk NOT NULL GROUP BY 1 ORDER BY 2 DESC, 1"
        return dict(self._select(query))

    def junk(self, top: int) -> list[Junk]:
        """One of each text comes first, the most repeated before the others."""
        query = """SELECT id, junk FROM docs WHERE junk IS NOT NULL
            ORDER BY copy, count(*) OVER (PARTITION BY coalesce(kin, doc)) DESC, id LIMIT ?"""
        return [Junk(*row) for row in self._select(query, [top])]

    def duplicate_groups(self) -> int:
        return int(self._select("SELECT count(DISTINCT kin) FROM docs").fetchone()[0])

    def duplicates(self, top: int) -> list[Duplicates]:
        query = """SELECT kin, count(*), min(text) = max(text) FROM docs WHERE kin IS NOT NULL
            GROUP BY kin ORDER BY count(*) DESC, min(id) LIMIT ?"""
        groups = self._select(query, [top]).fetchall()
        members = f"SELECT id FROM docs WHERE kin = ? ORDER BY {KEEP_FIRST} LIMIT ?"
        fit = sum(size for _, size, _ in groups) <= MAX_ENTRIES
        most = MAX_ENTRIES if fit else MAX_ENTRIES // len(groups)
        return [
            Duplicates(size, [row[0] for row in self._select(members, [kin, most])], bool(exact))
            for kin, size, exact in groups
        ]

    def off_topic(self, top: int) -> list[OffTopic]:
        query = """SELECT id, nearness, off_topic FROM docs WHERE junk IS NULL
            ORDER BY nearness, id LIMIT ?"""
        rows = self._select(query, [top if self.subject.usual else 0])
        return [OffTopic(i, round(1 / (1 + near), 4), bool(far)) for i, near, far in rows]

    def drifted(self, top: int) -> list[Drift]:
        query = "SELECT * FROM drifts ORDER BY date, url LIMIT ?"
        return [Drift(*row) for row in self._select(query, [top])]

    def marks(self) -> Iterator[tuple[str, Sequence[str]]]:
        """Each document's id, and its values of the facet `audit`."""
        query = "SELECT id, junk IS NOT NULL, copy, off_topic, drifted FROM docs"
        for doc_id, *found in self._select(query):
            yield doc_id, [mark for mark, has in zip(get_args(Mark), found, strict=True) if has]
