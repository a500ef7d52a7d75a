"""Read an index that Sumlens did not build. Every request here needs only the right to read."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any

import msgspec

from sumlens.errors import InvalidInput, NotFound
from sumlens.store.client.cluster import Cluster, Json, Refused, total
from sumlens.store.client.scrolling import scroll, search_past_window
from sumlens.store.query.layout import Field, Layout, place_of

_INDEX_NAME = re.compile(r"[^\s\\/?\"<>|,#:%_+\-*][^\s\\/?\"<>|,#:%]{0,254}")
_KINDS = {
    **dict.fromkeys(("text", "match_only_text", "search_as_you_type"), "text"),
    **dict.fromkeys(("keyword", "constant_keyword"), "keyword"),
    **dict.fromkeys(("byte", "short", "integer", "long", "unsigned_long"), "number"),
    **dict.fromkeys(("half_float", "float", "scaled_float", "double"), "number"),
    "boolean": "boolean",
    **dict.fromkeys(("date", "date_nanos"), "date"),
}
_USUAL = {
    "title": ("title", "headline"),
    "url": ("url", "link"),
    "date": ("date", "published", "published_at", "created_at", "timestamp", "@timestamp"),
}
_IDS_PAGE = 5000


class Roles(msgspec.Struct, omit_defaults=True):
    """An index, alias or pattern, and which of its fields are the text, title, URL and date."""

    index: str
    text: str
    title: str = ""
    url: str = ""
    date: str = ""


class AttachedIndex:
    def __init__(self, cluster: Cluster, roles: Roles) -> None:
        self.cluster, self.roles = cluster, roles
        self._indexes, capabilities = _capabilities(cluster, roles.index)
        self.types: dict[str, str] = {name: able["type"] for name, able in capabilities.items()}
        self.fields, self._countable = _read_fields(capabilities)
        for role in ("text", "title", "url", "date"):
            self._check(role, getattr(roles, role))

    @classmethod
    def completed(cls, cluster: Cluster, given: Roles) -> "AttachedIndex":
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
        facets: dict[str, Field] = {}
        numbers: dict[str, Field] = {}
        for name in self._countable:
            parent = name.rpartition(".")[0]
            alike = numbers if _is_number(fields[name]) else facets
            taken = parent in self._countable and _is_number(fields[parent]) == (alike is numbers)
            shown = parent if parent in fields and not taken else name
            if shown not in described:  # "site.keyword" is the facet "site"
                alike["url" if shown == roles.url else shown] = fields[name]
        searched = [fields[name] for name in (roles.text, roles.title) if name]
        texts = tuple(field for field in searched if field.kind == "text")
        return Layout(
            collection,
            texts,
            fields.get(roles.date),
            facets,
            numbers,
            fields,
            own=False,
            indexes=self._indexes,
        )

    def search(self, body: Json) -> Json:
        answer = search_past_window(self.cluster, self.roles.index, body)
        self.named(answer["hits"]["hits"])
        return answer

    def named(self, hits: list[Json]) -> list[Json]:
        """Changes each `_id` that several documents have to PLACE/ID."""
        shared = self.shared_ids(hits)
        for hit in hits:
            if hit["_id"] in shared:
                hit["_id"] = qualified_id(hit)
        return hits

    def shared_ids(self, hits: list[Json]) -> dict[str, list[str]]:
        """Those of their `_id`s that several documents have, each with the places of these."""
        if not any(len(self._indexes) > 1 or "_routing" in hit for hit in hits):
            return {}
        ids = sorted({hit["_id"] for hit in hits})
        body = {"query": {"ids": {"values": ids}}, "_source": False, "track_total_hits": True}
        if total(self.cluster.search(self.roles.index, body | {"size": 0})) <= len(ids):
            return {}
        holders = defaultdict(list)
        for page in self.pages(body | {"size": _IDS_PAGE}):
            for hit in page:
                holders[hit["_id"]].append(place_of(hit))
        return {key: places for key, places in holders.items() if len(places) > 1}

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
        return scroll(self.cluster, self.roles.index, body)


def _is_number(field: Field) -> bool:
    return field.kind == "number"


def qualified_id(hit: Json) -> str:
    return f"{place_of(hit)}/{hit['_id']}"


def _capabilities(cluster: Cluster, index: str) -> tuple[frozenset[str], dict[str, Json]]:
    """The indexes that a name stands for, and what each of their fields can do."""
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
    return frozenset(answer["indices"]), {
        name: next(iter(types.values()))
        for name, types in sorted(answer["fields"].items())
        if len(types) == 1 and not name.startswith("_")
    }


def _read_fields(capabilities: dict[str, Json]) -> tuple[dict[str, Field], list[str]]:
    """All fields, and the names of those by which documents can be counted."""
    nests = [name for name, able in capabilities.items() if able["type"] == "nested"]
    fields, countable = {}, []
    for name, able in capabilities.items():
        if able["type"] not in ("object", "nested"):
            nested = max((nest for nest in nests if name.startswith(f"{nest}.")), default=None)
            kind = _KINDS.get(able["type"], "other")
            if kind == "text" and not able["searchable"]:  # as a title, it would fail every search
                kind = "other"
            fields[name] = Field(name, kind, nested)  # type: ignore[arg-type]
            if fields[name].kind not in ("text", "other") and able["aggregatable"]:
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
