"""Files that are one document each, whose text is extracted later."""

from collections.abc import Iterator
from functools import partial

from sumlens.indexer.raw import MAX_RAW_BYTES, Kind, Raw
from sumlens.indexer.report import Item
from sumlens.indexer.source import Source, Unreadable


def read_document(source: Source) -> bytes:
    content = source.stream.read(MAX_RAW_BYTES + 1)
    if len(content) > MAX_RAW_BYTES:
        raise Unreadable(f"It is over {MAX_RAW_BYTES // 1_000_000} MB. Split it.")
    return content


def _read(kind: Kind, source: Source) -> Iterator[Item]:
    yield Raw(kind, read_document(source), None, {"id": source.doc_id}, source.name, "")


read_html = partial(_read, "html")
read_markdown = partial(_read, "markdown")
read_pdf = partial(_read, "pdf")
read_docx = partial(_read, "docx")
read_epub = partial(_read, "epub")
