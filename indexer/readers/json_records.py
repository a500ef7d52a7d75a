"""JSON as a stream: an array of records, an object around one, or records one after another."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from itertools import count
from typing import IO, Any

import ijson
import msgspec

from sumlens.indexer.items import Failure, Item, Noted
from sumlens.indexer.streams.decoding import LONGEST_LINE, DecodedText, head_text, numbered_lines
from sumlens.indexer.streams.source import DAMAGE, Source, Unreadable
from sumlens.indexer.tables.cells import tidy_row
from sumlens.indexer.tables.columns import NoColumns, flagged
from sumlens.indexer.tables.nesting import Path, below, records_path
from sumlens.indexer.tables.records import Row
from sumlens.indexer.tables.rows import read_rows, rows_of_records

Events = Iterator[tuple[str, Any]]

_DEEPEST = 100
_DEPTH = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}
_ASSIGNMENT = re.compile(r"window\.YTD\.[\w.]+ = ")  # opens the files of a Twitter archive
_OUTLINE_ITEMS = 200  # of each array
_OUTLINE_CHARACTERS = 100  # of each string


def read_json(source: Source) -> Iterator[Item]:
    head = head_text(source)
    assignment = _ASSIGNMENT.match(head)
    head = head.lstrip()
    if not assignment and (not head or _is_lines(head, source.suffix)):
        yield from read_rows(source, rows_of_records(source, _lines(source)))
    elif head.startswith("{"):
        with source.seekable() as stream:  # the records may come after anything else
            source = replace(source, stream=stream)
            path = _find_records(source)
            stream.seek(0)
            yield from _read(source, path, 0)
    else:
        yield from _read(source, (), assignment.end() if assignment else 0)


def _read(source: Source, path: Path, start: int) -> Iterator[Item]:
    flags = {f"{role}_field": below(path, name) for role, name in flagged(source.options).items()}
    source = replace(source, options=msgspec.structs.replace(source.options, **flags))
    entries = rows_of_records(source, _records(source, path, start))
    return read_rows(source, (tidy_row(*row) if isinstance(row, Row) else row for row in entries))


def _is_lines(head: str, suffix: str) -> bool:
    first, _, rest = (part.strip() for part in head.partition("\n"))
    if first.startswith("["):
        with suppress(ValueError, RecursionError):  # a stray list above the records
            return bool(json.loads(first)) and rest.startswith("{")
        return False
    if first.endswith(("{", "[")):
        return False
    if suffix in (".jsonl", ".ndjson"):
        return True
    if first.endswith("}"):
        return rest[:1] not in ("", ",", "]", "}")
    return suffix != ".json" and rest.startswith("{") and not first.endswith(",")  # a broken line


def _lines(source: Source) -> Iterator[tuple[str, object] | Failure | Noted]:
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


def _find_records(source: Source) -> Path:
    """Empty if the file's objects are themselves the records."""
    with DecodedText(source) as text:
        whole = _outline(_Feed(text))
    try:
        return records_path(whole, source.options.text_field) or ()
    except NoColumns as error:
        raise Unreadable(error) from None


def _outline(feed: "_Feed") -> dict[str, Any]:
    """The first object with its arrays and strings cut short, as far as it can be read."""
    builder = ijson.ObjectBuilder()
    events = ijson.basic_parse(feed, multiple_values=True)
    with suppress(ijson.JSONError, ValueError, StopIteration, Unreadable, *DAMAGE):
        items: list[int | None] = []  # so far, in each array that is open; None for an object
        for event, value in events:
            if items and items[-1] is not None and event != "end_array":
                items[-1] += 1
                feed.characters = 0
                if items[-1] > _OUTLINE_ITEMS:
                    _skip(event, events)
                    continue
            builder.event(event, value[:_OUTLINE_CHARACTERS] if event == "string" else value)
            if event.startswith("start"):
                items.append(0 if event == "start_array" else None)
            elif event.startswith("end"):
                items.pop()
            if not 0 < len(items) <= _DEEPEST:
                break
    return getattr(builder, "value", {})


class _Feed:
    """Gives the parser UTF-8, and stops a record that would fill the memory."""

    def __init__(self, text: IO[str]) -> None:
        self._text = text
        self.characters = 0

    def read(self, size: int) -> bytes:
        piece = self._text.read(size)
        self.characters += len(piece)
        if self.characters > LONGEST_LINE:
            raise ValueError(f"it is over {LONGEST_LINE:,} characters")
        return piece.encode()


def _records(source: Source, path: Path, start: int) -> Iterator[tuple[str, object] | Noted]:
    with DecodedText(source) as text:
        text.read(start)
        feed = _Feed(text)
        events = ijson.basic_parse(feed, multiple_values=True)
        values = (
            each for event, value in events for each in _values(event, value, events, path, feed)
        )
        for number in count(1):
            try:
                value = next(values)
            except StopIteration:
                yield from text.notes
                return
            except (ijson.JSONError, ValueError) as error:
                cause = error.args[0] if isinstance(error, ijson.JSONError) else error
                cause = cause.decode(errors="replace") if isinstance(cause, bytes) else str(cause)
                cause = cause.partition("\n")[0].rstrip(".")
                raise Unreadable(
                    f"Its JSON cannot be read from record {number} on ({cause}). Mend it there."
                ) from None
            yield f"record {number}", {"text": value} if isinstance(value, str) else value


def _values(event: str, value: Any, events: Events, path: Path, feed: _Feed) -> Iterator[object]:
    """The records at the path, in the value that this event starts."""
    if event == "start_array":
        while (start := next(events))[0] != "end_array":
            if path and start[0] == "start_map":
                yield from _values(*start, events, path, feed)
            elif path:
                _skip(start[0], events)
            else:
                yield _build(*start, events)
            feed.characters = 0
    elif not path:
        yield _build(event, value, events)
        feed.characters = 0
    elif event == "start_map":
        while (key := next(events))[0] == "map_key":
            start = next(events)
            if key[1] == path[0] and start[0] in _DEPTH:
                yield from _values(*start, events, path[1:], feed)
            else:
                _skip(start[0], events, feed)


def _skip(event: str, events: Events, feed: _Feed | None = None) -> None:
    """With a `feed`, the value may be of any size."""
    depth = _DEPTH.get(event, 0)
    while depth:
        depth += _DEPTH.get(next(events)[0], 0)
        if depth > _DEEPEST:
            raise ValueError(f"it is nested over {_DEEPEST} deep")
        if feed:
            feed.characters = 0


def _build(event: str, value: Any, events: Events) -> Any:
    """The value that this event starts. ijson.items has no limit on depth."""
    builder, depth = ijson.ObjectBuilder(), 0
    while True:
        # ijson's own floats come with an error for integers over 64 bits.
        builder.event(event, float(value) if isinstance(value, Decimal) else value)
        depth += _DEPTH.get(event, 0)
        if depth > _DEEPEST:
            raise ValueError(f"it is nested over {_DEEPEST} deep")
        if not depth:
            return builder.value
        event, value = next(events)
