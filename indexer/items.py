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


class Capture(NamedTuple):
    """A web archive saw a URL."""

    url: str
    time: str  # ISO 8601 in UTC, to the second
    aliases: list[str]  # what its content is known by: digests and record ids
    content: Raw | Skipped | None  # a revisit has none; its aliases are its original's


Item = Read | Raw | Capture | Skipped | Noted | Failure
Outcome = Record | Skipped | Failure  # of extracting a `Raw`
NOT_TEXT = Skipped("not text")
