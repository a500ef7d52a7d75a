"""A plain text file is one document."""

from collections.abc import Iterator
from typing import BinaryIO

import chardet

from sumlens.indexer.records import MAX_TEXT_CHARACTERS, RecordReader
from sumlens.indexer.report import Failure, Item, Skipped


def read_text(stream: BinaryIO, source: str, doc_id: str) -> Iterator[Item]:
    content = stream.read(4 * MAX_TEXT_CHARACTERS + 1)
    encoding = chardet.detect(content, prefer_superset=True, max_bytes=len(content) + 1)["encoding"]
    if encoding is None:
        yield Skipped("not text")
    elif len(content) > 4 * MAX_TEXT_CHARACTERS:
        yield Failure(source, "", f"It is over {MAX_TEXT_CHARACTERS:,} characters. Split it.")
    else:
        yield from RecordReader(source).read({"id": doc_id, "text": content.decode(encoding)}, "")
