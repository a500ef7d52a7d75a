"""A document, as readers make it and collections keep it."""

from typing import Any
from urllib.parse import urlsplit

import msgspec
from xxhash import xxh3_128_hexdigest


class Document(msgspec.Struct, omit_defaults=True):
    id: str
    text: str
    title: str | None = None
    url: str | None = None
    date: str | None = None  # ISO 8601, as precise as its source: a year, month, day or time
    language: str | None = None
    fields: dict[str, Any] = {}  # the user's own; each is a facet
    captures: list[str] = []  # when a web archive saw this text at this URL, in order, in UTC
    superseded: bool = False  # a later capture of the URL has another text

    @property
    def days(self) -> list[str]:
        """The days under which it is found. A year or a month counts as its first day."""
        dates = self.captures or [self.date or ""]
        return sorted({f"{date}-01-01"[:10] for date in dates if date})

    def details(self) -> dict[str, Any]:
        """Everything but the id and the text, as one record."""
        known: dict[str, Any] = {
            "title": self.title,
            "url": self.url,
            "date": self.date,
            "language": self.language,
        }
        known |= {"captures": self.captures, "superseded": self.superseded}
        return self.fields | {name: value for name, value in known.items() if value}


def fingerprint(document: Document) -> str:
    return xxh3_128_hexdigest(msgspec.json.encode(document, order="sorted"))


def site_of(url: str) -> str | None:
    try:
        return (urlsplit(url).hostname or "").removeprefix("www.") or None
    except ValueError:
        return None
