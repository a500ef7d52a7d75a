"""Have OpenSearch mark a query's matches, and read its marks as offsets into plain text."""

import re
from collections.abc import Iterator
from typing import Any

import msgspec

from sumlens.store.client.cluster import Json
from sumlens.store.query.layout import Layout

Span = tuple[int, int]  # start and end, in Unicode code points

# Noncharacters, so that no markup is ever put into a user's text.
_OPEN, _CLOSE = "\ufdd0\ufdef", "\ufdd1\ufdef"
_MARKED = re.compile(f"{_OPEN}(.*?){_CLOSE}", re.DOTALL)


class Highlight(msgspec.Struct, omit_defaults=True):
    text: str
    matches: list[Span]
    cut_start: bool = False  # the document has more before it
    cut_end: bool = False


def marking(layout: Layout, marked: list[Json], settings: Json) -> Json:
    """The part of a search that marks these queries in the text."""
    text = layout.searched[0]
    query = {"bool": {"should": marked}} if marked else {"match_none": {}}
    # A highlighter sees nested text only without the query's wrapper.
    field = settings | {"highlight_query": _unnested(query) if text.nested else query}
    return {"highlight": {"pre_tags": [_OPEN], "post_tags": [_CLOSE], "fields": {text.path: field}}}


def highlights_of(hit: Json) -> list[Highlight]:
    return [_read(" ".join(fragment.split())) for fragment in _fragments(hit)]


def with_cuts(passage: Highlight, text: str) -> Highlight:
    """Only the ends of the text are looked at, however long it is."""
    words = passage.text.count(" ") + 1
    start = " ".join(text.split(maxsplit=words)[:words])
    end = " ".join(text.rsplit(maxsplit=words)[-words:])
    cuts = not start.startswith(passage.text), not end.endswith(passage.text)
    return Highlight(passage.text, passage.matches, *cuts)


def marked_in(text: str, hit: Json) -> Iterator[Span]:
    """Fragments are in order. They are trimmed, and a text of several values has one for each."""
    done = 0
    for fragment in map(_read, _fragments(hit)):
        if (at := text.find(fragment.text, done)) >= 0:
            yield from ((at + start, at + end) for start, end in fragment.matches)
            done = at + len(fragment.text)


def _fragments(hit: Json) -> list[str]:
    return [fragment for field in hit.get("highlight", {}).values() for fragment in field]


def _read(fragment: str) -> Highlight:
    pieces, matches, done = _MARKED.split(fragment), [], 0
    for place, piece in enumerate(pieces):
        if place % 2:
            matches.append((done, done + len(piece)))
        done += len(piece)
    return Highlight("".join(pieces), matches)


def _unnested(query: Any) -> Any:
    if isinstance(query, list):
        return list(map(_unnested, query))
    if not isinstance(query, dict):
        return query
    if query.keys() == {"nested"}:
        return _unnested(query["nested"]["query"])
    return {key: _unnested(value) for key, value in query.items()}
