"""A document, as readers make it and collections keep it."""

from typing import Any

import msgspec


class Document(msgspec.Struct, omit_defaults=True):
    id: str
    text: str
    title: str | None = None
    url: str | None = None
    date: str | None = None  # ISO 8601, as precise as its source: a year, month, day or time
    language: str | None = None
    fields: dict[str, Any] = {}  # the user's own; each is a facet

    def details(self) -> dict[str, Any]:
        """Everything but the id and the text, as one record."""
        known = {"title": self.title, "url": self.url, "date": self.date, "language": self.language}
        return {name: value for name, value in known.items() if value is not None} | self.fields
