"""Files that are one document each, whose text is extracted later."""

from collections.abc import Iterator
from functools import partial

from sumlens.indexer.items import MAX_RAW_BYTES, Item, Kind, Raw
from sumlens.indexer.streams.decoding import decode_noting
from sumlens.indexer.streams.source import Source, Unreadable


def read_document(source: Source) -> bytes:
    content = source.stream.read(MAX_RAW_BYTES + 1)
    if len(content) > MAX_RAW_BYTES:
        raise Unreadable(f"It is over {MAX_RAW_BYTES // 1_000_000} MB. Split it.")
    return content


def _read(kind: Kind, source: Source) -> Iterator[Item]:
    yield Raw(kind, read_document(source), None, {"id": source.doc_id}, source.name, "")


def _read_decoded(kind: Kind, source: Source) -> Iterator[Item]:
    """Decoded here, where `--encoding` and the report are at hand."""
    content, charset = read_document(source), None
    try:
        content.decode()
    except UnicodeDecodeError:
        encoding = source.options.encoding or (_declared(content) if kind == "html" else "")
        text, notes = decode_noting(content, encoding)
        if text is not None:
            content, charset = text.encode(errors="replace"), "utf-8"
            yield from notes
    yield Raw(kind, content, charset, {"id": source.doc_id}, source.name, "")


def _declared(page: bytes) -> str:
    """A page that claims to be Unicode is judged by its bytes."""
    from w3lib.encoding import html_body_declared_encoding

    encoding = html_body_declared_encoding(page) or ""
    return "" if encoding.startswith("utf") else encoding


read_html = partial(_read_decoded, "html")
read_markdown = partial(_read_decoded, "markdown")
read_pdf = partial(_read, "pdf")
read_docx = partial(_read, "docx")
read_epub = partial(_read, "epub")
