"""JSON as a stream: an array of records, an object around one, or records one after another."""

import json
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from itertools import count
from typing import IO, Any

import ijson

from sumlens.indexer.cells import tidy_row
from sumlens.indexer.columns import roles_named
from sumlens.indexer.decoding import LONGEST_LINE, UNICODE, head_text, open_text
from sumlens.indexer.options import ReadOptions
from sumlens.indexer.readers.json_lines import read_json_lines
from sumlens.indexer.records import Row
from sumlens.indexer.report import Item
from sumlens.indexer.rows import read_rows, rows_of_records
from sumlens.indexer.source import Source, Unreadable

Events = Iterator[tuple[str, Any]]

_DEEPEST = 100
_DEPTH = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}
_WRAPPERS = "data items records results rows documents docs articles posts tweets reviews".split()


def read_json(source: Source) -> Iterator[Item]:
    head = head_text(source, UNICODE).lstrip()
    wrapper = _wrapper(head, source.options)
    if not head or (not wrapper and _is_lines(head, source.suffix)):
        return read_json_lines(source)
    entries = rows_of_records(source, _records(source, wrapper))
    return read_rows(source, (tidy_row(*row) if isinstance(row, Row) else row for row in entries))


def _is_lines(head: str, suffix: str) -> bool:
    first = head.partition("\n")[0].strip()
    if first == "{":
        return False
    if first.startswith("["):
        with suppress(ValueError, RecursionError):  # a stray list above the records
            return bool(json.loads(first)) and head[len(first) :].lstrip().startswith("{")
        return False
    return suffix != ".json" or first.endswith("}")


def _wrapper(head: str, options: ReadOptions) -> str | None:
    """The key of the records in a file such as {"count": 2, "items": [{...}, {...}]}."""
    keys: list[str] = []
    lists: list[str] = []
    depth, previous = 0, ""
    with suppress(ijson.JSONError, ValueError):  # the head may end anywhere
        for event, value in ijson.basic_parse(head.encode() if head[:1] == "{" else b""):
            if depth == 1 and event == "map_key":
                keys.append(value)
            elif depth == 2 and (previous, event) == ("start_array", "start_map"):
                lists.append(keys[-1])
            depth, previous = depth + _DEPTH.get(event, 0), event
            if not depth:
                break
    others = [key for key in keys if key not in lists]
    usual = [key for key in lists if key.lower() in _WRAPPERS]
    if len(usual) == 1 and "text" not in others and options.text_field not in others:
        return usual[0]
    return lists[0] if len(lists) == 1 and "text" not in roles_named(others, options) else None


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
        return piece.encode(errors="surrogateescape")


def _records(source: Source, wrapper: str | None) -> Iterator[tuple[str, object]]:
    with open_text(source, UNICODE) as text:
        feed = _Feed(text)
        values = _values(ijson.basic_parse(feed, multiple_values=True), wrapper)
        for number in count(1):
            try:
                value = next(values)
            except StopIteration:
                return
            except (ijson.JSONError, ValueError) as error:
                cause = error.args[0] if isinstance(error, ijson.JSONError) else error
                cause = cause.decode(errors="replace") if isinstance(cause, bytes) else str(cause)
                cause = cause.partition("\n")[0].rstrip(".")
                raise Unreadable(
                    f"Its JSON cannot be read from record {number} on ({cause}). Mend it there."
                ) from None
            feed.characters = 0
            yield f"record {number}", {"text": value} if isinstance(value, str) else value


def _values(events: Events, wrapper: str | None) -> Iterator[object]:
    for event, value in events:
        if event == "start_array":
            yield from _elements(events)
        elif event == "start_map" and wrapper:
            while (key := next(events))[0] == "map_key":
                start = next(events)
                if key[1] == wrapper and start[0] == "start_array":
                    yield from _elements(events)
                else:
                    _build(*start, events)
        else:
            yield _build(event, value, events)


def _elements(events: Events) -> Iterator[object]:
    while (start := next(events))[0] != "end_array":
        yield _build(*start, events)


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
