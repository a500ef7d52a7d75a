"""A document, as readers make it and collections keep it."""

import re
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import urlsplit

import msgspec
from xxhash import xxh3_64_hexdigest, xxh3_128_hexdigest

from sumlens.model.captures import page_key
from sumlens.model.periods import day_of

MAX_FACET_CHARACTERS = 2000  # under Lucene's limit on a term, at four bytes a character
_CREDENTIALS = re.compile(r"(?<=://)[^/?#]*@")
_LETTERS = re.compile(rb"[A-Za-z]+")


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
    audit: list[str] = []  # the findings that `sumlens audit --mark` wrote

    @property
    def days(self) -> list[str]:
        """The days under which it is found."""
        dates = self.captures or [self.date or ""]
        return sorted({day_of(date) for date in dates if date})

    @property
    def page(self) -> str | None:
        """What the versions of a captured web page share."""
        return page_key(self.url) if self.captures and self.url else None

    def facets(self) -> dict[str, list[str]]:
        """The values of each field by which it can be filtered."""
        facets: dict[str, list[str]] = {}
        own = {"language": self.language, "url": self.url}
        marks = {"audit": self.audit} if self.audit else {}
        for name, value in leaves("", self.fields | own | marks):
            if name and value is not None and (text := facet_value(value)):
                facets.setdefault(name, []).append(text)
        return facets

    def details(self) -> dict[str, Any]:
        """Everything but the id and the text, as one record."""
        names = "title", "url", "date", "language", "captures", "superseded", "audit"
        return self.fields | {name: value for name in names if (value := getattr(self, name))}


def fingerprint(document: Document) -> str:
    """Of what was indexed: to index a document again changes nothing, and keeps its marks."""
    unmarked = msgspec.structs.replace(document, audit=[])
    return xxh3_128_hexdigest(msgspec.json.encode(unmarked, order="sorted"))


def text_key(text: str) -> str:
    """The same for a Latin text whose other letters were once read in a wrong encoding."""
    plain = text.encode("ascii", "ignore")
    latin = sum(map(len, _LETTERS.findall(plain))) > len(text) - len(plain)
    return xxh3_64_hexdigest(b"".join(plain.split()) if latin else text.encode())


def size_of(document: Document) -> int:
    """Roughly its characters. A row with a short text can still have huge fields."""
    rest = document.title, document.url, document.fields, document.captures
    return len(document.text) + len(msgspec.json.encode(rest))


def site_of(url: str) -> str | None:
    try:
        return (urlsplit(url).hostname or "").removeprefix("www.") or None
    except ValueError:
        return None


def without_credentials(url: str) -> str:
    start = url.find("://") + 3
    found = _CREDENTIALS.match(url, start)
    bare = url[:start] + url[found.end() :] if found else url
    return bare.encode(errors="backslashreplace").decode()


def facet_value(value: object) -> str:
    """One spelling for a value, whichever file format or request it came from."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value).strip()[:MAX_FACET_CHARACTERS]


def cells_of(record: Mapping[str, Any]) -> dict[str, object]:
    """By field: its value for a table. Several are joined."""
    values: dict[str, list[object]] = {}
    for name, value in leaves("", dict(record)):
        if name and value is not None:
            values.setdefault(name, []).append(value)
    return {n: "; ".join(map(facet_value, v)) if len(v) > 1 else v[0] for n, v in values.items()}


def leaves(name: str, value: object) -> Iterator[tuple[str, object]]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from leaves(f"{name}.{key}" if name else key, inner)
    elif isinstance(value, list):
        for inner in value:
            yield from leaves(name, inner)
    else:
        yield name, value
