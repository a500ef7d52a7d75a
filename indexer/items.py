"""What readers yield."""

from typing import Any, Literal, NamedTuple

import msgspec

from sumlens.model.document import Document

Record = dict[str, Any]
Kind = Literal["html", "text", "markdown", "pdf", "docx", "epub"]
MAX_RAW_BYTES = 50_000_000
NOTE = "note"  # in an extracted record, a remark for the report

KINDS_BY_MEDIA_TYPE: dict[str, Kind] = {
    "text/html": "html",
    "application/xhtml+xml": "html",
    "text/plain": "text",
    "text/markdown": "markdown",
    "application/pdf": "pdf",
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": "docx",
    "application/epub+zip": "epub",
}


class Raw(NamedTuple):
    """Bytes whose text must be extracted, which is slow and is done in workers."""

    kind: Kind
    content: bytes
    charset: str | None  # as an HTTP header declared it
    known: Record  # fields of the record that override extracted ones: id, url
    source: str
    place: str


class Read(NamedTuple):
    document: Document
    source: str
    place: str


class Skipped(NamedTuple):
    reason: str
    doc_id: str = ""
    source: str = ""


class Noted(NamedTuple):
    """Something worth telling about a document that is indexed all the same."""

    remark: str


class Failure(msgspec.Struct):
    source: str
    place: str
    reason: str

    def __str__(self) -> str:
        where = ", ".join(filter(None, (self.source, self.place)))
        return f"{where}: {self.reason}" if where else self.reason


class Segment(NamedTuple):
    """One part of a WARC record that was split."""

    record_id: str
    number: int  # from 1
    is_last: bool
    headers: Any
    block: bytes
    source: str
    place: str


class Capture(NamedTuple):
    """A web archive saw a URL."""

    url: str
    time: str  # ISO 8601 in UTC, to the second
    aliases: list[str]  # what its content is known by: digests and record ids
    content: Raw | Skipped | None  # a revisit has none; its aliases are its original's
    rendered: bool = False  # the content is the text that a browser showed
    segment: Segment | None = None  # the content is known only once the segments are joined


Item = Read | Raw | Capture | Skipped | Noted | Failure
Outcome = Record | Skipped | Failure  # of extracting a `Raw`
ERROR_PAGE = Skipped("error page")
NOT_TEXT = Skipped("not text")
