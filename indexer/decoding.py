"""Bytes to text, with the encoding that chardet names."""

import io
import re
from collections.abc import Iterator, Sequence
from functools import partial

import chardet

from sumlens.indexer.report import Failure
from sumlens.indexer.source import HEAD_BYTES, Source

UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# With the rare code pages among the candidates, short Western text is mistaken for them,
# and Russian in capitals for KOI8-R.
SAVED_AS = (
    *UNICODE,
    *"cp1252 cp1250 cp1251 cp1253 cp1254 cp1255 cp1256 cp874".split(),
    *"cp932 euc-jp iso-2022-jp gb18030 big5 cp949".split(),
)
LONGEST_LINE = 60_000_000
UNDECODED = re.compile("[\udc80-\udcff]")
NOT_DECODED = "It has bytes that do not fit the file's encoding. Save the file as UTF-8."


def decode_text(content: bytes) -> str | None:
    """None for binary data."""
    found = chardet.detect(
        content, max_bytes=len(content) + 1, include_encodings=("ascii", *SAVED_AS)
    )
    return found["encoding"] and content.decode(found["encoding"])


def open_text(source: Source, encodings: Sequence[str] = SAVED_AS) -> io.TextIOWrapper:
    """Bytes that do not fit are left as `UNDECODED`, so that they cost only their own row."""
    return io.TextIOWrapper(source.stream, _encoding(source, encodings), "surrogateescape")


def head_text(source: Source, encodings: Sequence[str] = SAVED_AS) -> str:
    """The start of what `open_text` will give."""
    head = io.BytesIO(source.head)
    return io.TextIOWrapper(head, _encoding(source, encodings), "replace").read()


def _encoding(source: Source, encodings: Sequence[str]) -> str:
    found = chardet.detect(
        source.head,
        max_bytes=HEAD_BYTES - 1,
        include_encodings=encodings,
        no_match_encoding="utf-8",
    )
    return found["encoding"] or "utf-8"


def numbered_lines(source: Source, encodings: Sequence[str]) -> Iterator[tuple[str, str] | Failure]:
    """The place and the text of each line that is not blank."""
    with open_text(source, encodings) as text:
        pieces = iter(partial(text.readline, LONGEST_LINE), "")
        for number, line in enumerate(pieces, 1):
            place = f"line {number}"
            if len(line) == LONGEST_LINE:
                while line and not line.endswith("\n"):
                    line = next(pieces, "")
                yield Failure(
                    source.name, place, f"It is over {LONGEST_LINE:,} characters. Split it."
                )
            elif not line.isascii() and UNDECODED.search(line):
                yield Failure(source.name, place, NOT_DECODED)
            elif not line.isspace():
                yield place, line
