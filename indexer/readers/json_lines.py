"""JSON Lines: one record a line."""

import json
from collections.abc import Iterator
from functools import partial
from typing import BinaryIO

from sumlens.indexer.records import MAX_TEXT_CHARACTERS, RecordReader
from sumlens.indexer.report import Failure, Item

_LONGEST_LINE = 6 * MAX_TEXT_CHARACTERS


def read_json_lines(stream: BinaryIO, source: str, doc_id: str) -> Iterator[Item]:
    reader = RecordReader(source)
    pieces = iter(partial(stream.readline, _LONGEST_LINE), b"")
    for number, line in enumerate(pieces, 1):
        if len(line) == _LONGEST_LINE:
            while line and not line.endswith(b"\n"):
                line = next(pieces, b"")
            yield Failure(
                source, f"line {number}", f"It is over {_LONGEST_LINE:,} bytes. Split it."
            )
        elif line.strip():
            try:
                record = json.loads(line)
            except (ValueError, RecursionError) as error:
                cause = getattr(error, "msg", None) or error
                yield Failure(source, f"line {number}", f"It is not JSON ({cause}). Mend the line.")
            else:
                yield from reader.read(record, f"line {number}")
