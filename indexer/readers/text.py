"""A plain text file is one document."""

from collections.abc import Iterator
from contextlib import suppress
from typing import BinaryIO

import chardet

from sumlens.indexer.records import MAX_TEXT_CHARACTERS, RecordReader
from sumlens.indexer.report import Failure, Item, Skipped


def read_text(stream: BinaryIO, source: str, doc_id: str) -> Iterator[Item]:
    content = stream.read(4 * MAX_TEXT_CHARACTERS + 1)
    encoding = _encoding(content)
    if encoding is None:
        yield Skipped("not text")
    elif len(content) > 4 * MAX_TEXT_CHARACTERS:
        yield Failure(source, "", f"It is over {MAX_TEXT_CHARACTERS:,} characters. Split it.")
    else:
        yield from RecordReader(source).read({"id": doc_id, "text": content.decode(encoding)}, "")


def _encoding(content: bytes) -> str | None:
    """None for binary data."""
    # chardet takes a short text with one control character for binary. It is still asked about
    # what only happens to be valid UTF-8: PDF, UTF-16 without a mark, and ISO 2022.
    if not (content.startswith(b"%PDF-") or b"\0" in content or b"\x1b$" in content):
        with suppress(UnicodeDecodeError):
            content.decode()
            return "utf-8-sig"
    return chardet.detect(content, prefer_superset=True, max_bytes=len(content) + 1)["encoding"]
