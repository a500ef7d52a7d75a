"""JSON Lines: one record a line."""

import json
from collections.abc import Iterator

from sumlens.indexer.report import Failure, Item, Noted
from sumlens.indexer.sources.decoding import numbered_lines
from sumlens.indexer.sources.streams import Source
from sumlens.indexer.tables.rows import read_rows, rows_of_records


def read_json_lines(source: Source) -> Iterator[Item]:
    return read_rows(source, rows_of_records(source, _records(source)))


def _records(source: Source) -> Iterator[tuple[str, object] | Failure | Noted]:
    for line in numbered_lines(source):
        if isinstance(line, Failure | Noted):
            yield line
            continue
        place, text = f"line {line[0]}", line[1]
        try:
            record = json.loads(text.removeprefix("\ufeff"))  # joined files keep their marks
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", None) or error
            yield Failure(source.name, place, f"It is not JSON ({cause}). Mend the line.")
        else:
            yield place, record
