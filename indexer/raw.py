"""Bytes whose text must be extracted, which is slow and is done in workers."""

from typing import Any, Literal, NamedTuple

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
    kind: Kind
    content: bytes
    charset: str | None  # as an HTTP header declared it
    known: dict[str, Any]  # fields of the record that override extracted ones: id, url
    source: str
    place: str
