"""Read a subset once, and write what each document shows by itself to a scratch database."""

import json
from collections.abc import Iterator
from sqlite3 import Connection
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import numpy as np

from sumlens.analysis.arrays import gaps
from sumlens.analysis.corpus import Corpus
from sumlens.limits import check_time, in_background
from sumlens.model.captures import page_key
from sumlens.model.document import site_of
from sumlens.model.subset import Subset
from sumlens.text.junk import MOST_TOKENS, Suspects, holds_pages
from sumlens.views.audit.sketches import exact_keys, sketch
from sumlens.views.audit.subject import Subject, packed_terms

_SCHEMA = """
CREATE TABLE docs (
    doc INTEGER PRIMARY KEY,
    id TEXT,
    text INTEGER,  -- exact copies share it
    tokens INTEGER,
    nearness REAL,
    junk TEXT,  -- the reason
    short_page INTEGER,
    site_like INTEGER,
    site TEXT,
    address TEXT,
    first_day TEXT,
    superseded INTEGER,
    kin INTEGER,  -- exact and near copies share it; null for a document without any
    copy INTEGER DEFAULT 0,
    off_topic INTEGER DEFAULT 0,
    drifted INTEGER DEFAULT 0
);
CREATE TABLE days (doc INTEGER, day TEXT);
CREATE TABLE sketches (doc INTEGER PRIMARY KEY, bins BLOB);
CREATE TABLE bands (key INTEGER, doc INTEGER);
CREATE TABLE versions (doc INTEGER PRIMARY KEY, page TEXT, url TEXT, captures TEXT, terms BLOB);
"""
_INSERT = f"INSERT INTO docs VALUES ({', '.join('?' * 12)}, NULL, 0, 0, 0)"

Details = dict[str, Any]


def scan(db: Connection, subset: Subset, subject: Subject) -> None:
    db.executescript(_SCHEMA)
    first = 0
    for part in subset.stream():
        check_time()
        _scan_part(db, subset, subject, part, first)
        first += len(part.doc_ids)


def _scan_part(db: Connection, subset: Subset, subject: Subject, part: Corpus, first: int) -> None:
    asked = in_background(subset.details, part.doc_ids)
    docs, lengths = np.arange(len(part.doc_ids)) + first, gaps(part.doc_starts)
    _write_sketches(db, part, first)
    vectors, suspects = subject.vectors(part), Suspects(part)
    details = [asked.result().get(doc_id, {}) for doc_id in part.doc_ids]
    of_pages = holds_pages(subset.extent)
    reasons = suspects.reasons(np.array([of_pages or "url" in own for own in details], bool))
    columns = (
        docs.tolist(),
        part.doc_ids,
        exact_keys(part),
        lengths.tolist(),
        subject.nearness(part, vectors).round(6).tolist(),
        map(reasons.get, range(len(docs))),
        (of_pages & (lengths <= MOST_TOKENS)).tolist(),
        np.isin(docs - first, suspects.site_like()).tolist(),
        map(_site, details),
        (_address(str(own["url"])) if _site(own) and "url" in own else None for own in details),
        (min(days, default=None) for days in part.days),
        ("superseded" in own for own in details),
    )
    db.executemany(_INSERT, zip(*columns, strict=True))
    db.executemany("INSERT INTO days VALUES (?, ?)", _days(subset, part, first))
    versions = (
        (first + doc, page_key(url), url, json.dumps(times), packed_terms(part, vectors, doc))
        for doc, own in enumerate(details)
        if subset.extent.captures and (times := own.get("captures")) and (url := own.get("url"))
    )
    db.executemany("INSERT INTO versions VALUES (?, ?, ?, ?, ?)", versions)


def _write_sketches(db: Connection, part: Corpus, first: int) -> None:
    bins, bands, usable = sketch(part)
    docs = np.flatnonzero(usable) + first
    sketches = zip(docs.tolist(), map(bytes, bins[usable]), strict=True)
    db.executemany("INSERT INTO sketches VALUES (?, ?)", sketches)
    keys = zip(bands[usable].ravel().tolist(), docs.repeat(bands.shape[1]).tolist(), strict=True)
    db.executemany("INSERT INTO bands VALUES (?, ?)", keys)


def _days(subset: Subset, part: Corpus, first: int) -> Iterator[tuple[int, str]]:
    earliest, latest = subset.period
    for doc, days in enumerate(part.days, first):
        yield from ((doc, day) for day in days if earliest <= day <= latest)


def _site(details: Details) -> str | None:
    site = details.get("site")
    return site if site and isinstance(site, str) else site_of(str(details.get("url", "")))


def _address(url: str) -> str:
    """What one page keeps under other sections and tracking codes: its last name, and any id."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return url
    ids = [value for _, value in parse_qsl(parts.query) if value.isdigit()]
    return " ".join([parts.path.rstrip("/").rpartition("/")[2], *ids[:1]])
