"""Quotes as a report shows them, and the numbered list of their documents."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from sumlens.model.document import site_of
from sumlens.reporting.origin import without_secrets

_LONGEST_QUOTE, _LEAD_IN = 450, 150  # characters: about five printed lines
_LONGEST_TITLE = 200


class Source(NamedTuple):
    number: int
    doc_id: str
    title: str
    site: str | None
    date: str
    url: str | None
    replay_url: str | None


class Sources:
    """Documents are numbered in the order in which the page cites them."""

    def __init__(self, details: Mapping[str, Mapping[str, Any]]) -> None:
        self._details = details
        self.cited: dict[str, Source] = {}

    def cite(self, doc_id: str) -> Source:
        if doc_id not in self.cited:
            details = self._details.get(doc_id, {})
            url, title = _link(details.get("url")), str(details.get("title") or "")
            self.cited[doc_id] = Source(
                len(self.cited) + 1,
                without_secrets(doc_id),
                title[:_LONGEST_TITLE] + "…" * (len(title) > _LONGEST_TITLE),
                url and site_of(url),
                str(details.get("date") or ""),
                url,
                _link(details.get("replay_url")),
            )
        return self.cited[doc_id]


def _link(address: object) -> str | None:
    if isinstance(address, str) and re.match(r"https?://", address, re.I | re.A):
        return without_secrets(address)
    return None


def pieces(text: str, matches: Sequence[tuple[int, int]]) -> list[tuple[str, bool]]:
    """Each piece of a quote, and whether it is a match. A long one is cut around its first."""
    start, stop = 0, len(text)
    if stop > _LONGEST_QUOTE:
        first, last = matches[0] if matches else (0, 0)
        if last > _LONGEST_QUOTE - _LEAD_IN:
            start = max(first - _LEAD_IN, 0)
            start = max(text.find(" ", start, first) + 1, start)
        if stop > (limit := max(start + _LONGEST_QUOTE, last)):
            space = text.rfind(" ", max(last, limit - _LEAD_IN), limit)
            stop = space if space > 0 else limit
    edges = [start, *(edge for match in matches if match[1] <= stop for edge in match), stop]
    inner = [(text[edges[at] : edges[at + 1]], at % 2 == 1) for at in range(len(edges) - 1)]
    return [("… " * (start > 0), False), *inner, (" …" * (stop < len(text)), False)]
