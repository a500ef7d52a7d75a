"""Read an index that Sumlens did not build. Every request here needs only the right to read."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any

import msgspec

from sumlens.errors import InvalidInput, NotFound, Unavailable
from sumlens.store.cluster import Cluster, Json, Refused, whole
from sumlens.store.layout import Field, Layout

_INDEX_NAME = re.compile(r"[^\s\\/?\"<>|,#:%_+\-*][^\s\\/?\"<>|,#:%]{0,254}")
_KINDS = {
    **dict.fromkeys(("text", "match_only_text", "search_as_you_type"), "text"),
    **dict.fromkeys(("keyword", "constant_keyword", "boolean"), "keyword"),
    **dict.fromkeys(("date", "date_nanos"), "date"),
}
_USUAL = {
    "title": ("title", "headline"),
    "url": ("url", "link"),
    "date": ("date", "published", "published_at", "created_at", "timestamp", "@timestamp"),
}
_SCROLL = "5m"


class Roles(msgspec.Struct, omit_defaults=True):
    """An index, alias or pattern, and which of its fields are the text, title, URL and date."""

    index: str
    text: str
    title: str = ""
    url: str = ""
    date: str = ""


class ForeignIndex:
    def __init__(self, cluster: Cluster, roles: Roles) -> None:
        self.cluster, self.roles = cluster, roles
        self.fields, self._countable = _read_fields(cluster, roles.index)
        for role in ("text", "title", "url", "date"):
            self._check(role, getattr(roles, role))

    @classmethod
    def completed(cls, cluster: Cluster, given: Roles) -> "ForeignIndex":
        """With the roles that were not given filled by fields of the usual names."""
        index = cls(cluster, msgspec.structs.replace(given))
        dates = [name for name, field in index.fields.items() if field.kind == "date"]
        for role, usual in _USUAL.items():
            known = {name.lower(): name for name in (dates if role == "date" else index.fields)}
            found = [known[name] for name in usual if name in known and known[name] != given.text]
            if role == "date" and len(dates) == 1:
                found = dates
            setattr(index.roles, role, getattr(given, role) or next(iter(found), ""))
        return index

    def _check(self, role: str, name: str) -> None:
        fitting = [n for n, f in self.fields.items() if f.kind == role or role in ("title", "url")]
        if (name or role == "text") and name not in fitting:
            raise InvalidInput(
                f"The index {self.roles.index!r} has no {role} field {name[:80]!r}.",
                f"Choose from: {', '.join(fitting[:50]) or 'none'}.",
                f"{role}_field",
            )

    def layout(self, collection: str) -> Layout:
        roles, fields = self.roles, self.fields
        described = (roles.text, roles.title, roles.date)
        facets = {}
        for name in self._countable:
            parent = name.rpartition(".")[0]
            shown = parent if parent in fields and parent not in self._countable else name
            if shown not in described:  # "site.keyword" is the facet "site"
                facets["url" if shown == roles.url else shown] = fields[name]
        searched = [fields[name] for name in (roles.text, roles.title) if name]
        texts = tuple(field for field in searched if field.kind == "text")
        return Layout(collection, texts, fields.get(roles.date), facets, fields, own=False)

    def search(self, body: Json) -> Json:
        return self.cluster.search(self.roles.index, body)

    def source_path(self, name: str) -> str:
        """A multi-field such as "body.english" has its parent's value."""
        parent = name.rpartition(".")[0]
        return parent if parent in self.fields else name

    def values(self, hit: Json, name: str) -> list[Any]:
        return list(_values_at(hit.get("_source", {}), self.source_path(name))) if name else []

    def text(self, hit: Json) -> str:
        return "\n\n".join(map(str, self.values(hit, self.roles.text)))

    def dates_source(self) -> Json:
        """Doc values give a date in one form, whichever of its formats it was written in."""
        day = self.fields.get(self.roles.date)
        wanted = day and not day.nested and self.roles.date in self._countable
        return (
            {"docvalue_fields": [{"field": self.roles.date, "format": "epoch_millis"}]}
            if wanted
            else {}
        )

    def dates(self, hit: Json) -> list[str]:
        times = []
        for milliseconds in hit.get("fields", {}).get(self.roles.date, []):
            with suppress(OverflowError):
                moment = datetime(1970, 1, 1, tzinfo=UTC) + timedelta(
                    milliseconds=float(milliseconds)
                )
                times.append(moment.isoformat(timespec="seconds").replace("+00:00", "Z"))
        return [time.removesuffix("T00:00:00Z") for time in times]

    def record(self, hit: Json, facets: dict[str, Field]) -> dict[str, Any]:
        """The title, URL, date and facets of a hit."""
        lists = {name: self.values(hit, field.path) for name, field in facets.items()}
        record = {name: v[0] if len(v) == 1 else v for name, v in lists.items() if v}
        own = {role: self.values(hit, getattr(self.roles, role)) for role in ("title", "url")}
        own["date"] = self.dates(hit) or self.values(hit, self.roles.date)
        return record | {role: str(values[0]) for role, values in own.items() if values}

    def pages(self, body: Json) -> Iterator[list[Json]]:
        """Every hit, from one view of the index."""
        request = self.cluster.request
        params: Json = {"scroll": _SCROLL, "allow_partial_search_results": "false"}
        answer = request(
            "POST", f"/{self.roles.index}/_search", body | {"sort": ["_doc"]}, **params
        )
        try:
            while hits := whole(answer)["hits"]["hits"]:
                yield hits
                more = {"scroll": _SCROLL, "scroll_id": answer["_scroll_id"]}
                answer = request("POST", "/_search/scroll", more)
        finally:
            with suppress(Unavailable, KeyError):  # it expires by itself too
                request("DELETE", "/_search/scroll", {"scroll_id": answer["_scroll_id"]})


def _read_fields(cluster: Cluster, index: str) -> tuple[dict[str, Field], list[str]]:
    """All fields, and the names of those by which documents can be counted."""
    if not _INDEX_NAME.fullmatch(index) or index in (".", ".."):
        raise InvalidInput(
            f"{index[:80]!r} is not an index name.", "Name one index, alias or pattern.", "index"
        )
    try:
        answer = cluster.request("GET", f"/{index}/_field_caps", fields="*")
    except Refused as refusal:
        if refusal.kind != "index_not_found_exception":
            raise
        answer = {}
    if not answer.get("fields"):
        raise NotFound(
            f"There is no index {index!r} with fields at {cluster.address}.",
            "Check its name.",
            "index",
        )
    # A field that two indexes map differently cannot be searched as one.
    capabilities = {
        name: next(iter(types.values()))
        for name, types in sorted(answer["fields"].items())
        if len(types) == 1 and not name.startswith("_")
    }
    nests = [name for name, able in capabilities.items() if able["type"] == "nested"]
    fields, countable = {}, []
    for name, able in capabilities.items():
        if able["type"] not in ("object", "nested"):
            nested = max((nest for nest in nests if name.startswith(f"{nest}.")), default=None)
            kind = _KINDS.get(able["type"], "other")
            if kind == "text" and not able["searchable"]:  # as a title, it would fail every search
                kind = "other"
            fields[name] = Field(name, kind, nested)  # type: ignore[arg-type]
            if fields[name].kind in ("keyword", "date") and able["aggregatable"]:
                countable.append(name)
    return fields, countable


def _values_at(source: object, path: str) -> Iterator[Any]:
    """Through lists at any level, and through keys that hold dots."""
    if isinstance(source, list):
        for each in source:
            yield from _values_at(each, path)
    elif isinstance(source, dict) and path:
        for key, value in source.items():
            if path == key or path.startswith(f"{key}."):
                yield from _values_at(value, path[len(key) + 1 :])
    elif source is not None and not path:
        yield source
