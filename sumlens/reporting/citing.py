"""The numbered list of the documents that a report quotes."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from sumlens.model.document import site_of
from sumlens.reporting.origin import without_secrets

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
