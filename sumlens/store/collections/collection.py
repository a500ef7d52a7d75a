"""A collection is an alias over a versioned index, both under the product's prefix."""

import re
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cached_property
from typing import Any
from urllib.parse import unquote
from uuid import uuid4

from filelock import FileLock
from xxhash import xxh3_64_hexdigest

from sumlens.errors import Conflict, InvalidInput, NotFound
from sumlens.home import cache
from sumlens.mappings import FORMAT, collection_index
from sumlens.store.client.cluster import Cluster, Json, PointInTime, Refused, total
from sumlens.store.collections.attachment import attached_names
from sumlens.store.query.layout import Field, Layout

PREFIX = "sumlens-"
NAME_PATTERN = "[a-z0-9][a-z0-9_-]{0,63}"
MAX_HITS = 10_000  # OpenSearch's usual limit on from + size
_COPIES_IN_EACH_ZONE = re.compile(r"multiple of total awareness attributes \[(\d+)\]")
_NAME = re.compile(NAME_PATTERN)
# A dot in a field's name would make an object of it.
_ESCAPED = re.compile(r"[%.*\s\x00-\x1f]")


def facet_key(name: str) -> str:
    """The name under which a field is mapped inside `facets`."""
    return _ESCAPED.sub(lambda found: "".join(f"%{b:02X}" for b in found[0].encode()), name)


def alias_of(name: str) -> str:
    # The client would pass `*`, `a,b` and `_all` through as index names.
    if not _NAME.fullmatch(name):
        raise InvalidInput(
            f"{name[:80]!r} is not a valid collection name.",
            "Use up to 64 lower-case letters, digits, - and _, starting with a letter or digit.",
            "collection",
        )
    return PREFIX + name


@dataclass
class Collection:
    cluster: Cluster
    name: str
    index: str
    format: int
    fields: list[str]
    birth: str  # tells it from an earlier collection of its name
    replay: str | None = None
    numbers: tuple[tuple[str, str], ...] = ()  # the name and path of each field that has any
    point: PointInTime | None = None  # what its searches see
    primaries: bool = False
    known_state: str | None = None  # its `state()` when the request began; None if not taken
    # What has been read of the whole of it in that state, such as its first and last day.
    facts: dict[Hashable, Any] = field(default_factory=dict, compare=False)

    @property
    def ledger(self) -> str:
        return f"{self.alias}.ledger"

    @property
    def alias(self) -> str:
        return PREFIX + self.name

    def search(self, body: Json) -> Json:
        return self.cluster.search(self.alias, body, self.point, primaries=self.primaries)

    def searches(self, bodies: Iterable[Json]) -> list[Json]:
        return self.cluster.searches(self.alias, bodies, self.point, self.primaries)

    def on_primaries(self) -> "Collection":
        """For searches that decide what is written: after a refresh, they miss no write."""
        return replace(self, primaries=True)

    @contextmanager
    def frozen(self) -> Iterator["Collection"]:
        with self.cluster.point_in_time(self.alias, self.primaries) as point:
            yield replace(self, point=point, known_state=None, facts={})

    @cached_property
    def layout(self) -> Layout:
        text, title, day = Field("text", "text"), Field("title", "text"), Field("days", "date")
        facets = {name: Field(f"facets.{facet_key(name)}", "keyword") for name in self.fields}
        others = {"text": text, "title": title, "date": day, "id": Field("id", "keyword")}
        numbers = {name: Field(path, "number") for name, path in self.numbers}
        return Layout(self.name, (text, title), day, facets, numbers, others, own=True)

    def state(self) -> str:
        """It changes with whatever a search can see: each write raises a sequence number."""
        sums = {name: {"sum": {"field": name}} for name in ("_seq_no", "sample_key")}
        body = {"size": 0, "track_total_hits": True, "aggs": sums}
        answer = self.cluster.search(self.alias, body, cached=True)  # until the next refresh
        writes, ids = (answer["aggregations"][name]["value"] for name in sums)
        # The sum over ids tells a deletion in one shard from an addition in another.
        return f"{self.birth} {self.replay} {total(answer)} {writes} {ids:.13e}"

    def refresh(self) -> None:
        self.cluster.refresh(self.alias)

    def flush(self) -> None:
        """Commit the segments, which frees the translog: it holds every request since, whole."""
        with self.cluster.noticing_deletion(self.alias):
            self.cluster.request("POST", f"/{self.alias}/_flush", seconds=3600)

    def merge(self) -> None:
        """Rewrite each shard as one segment, which is smaller and faster to search."""
        self.flush()
        with self.cluster.noticing_deletion(self.alias):
            self.cluster.request(
                "POST", f"/{self.alias}/_forcemerge", seconds=86_400, max_num_segments=1
            )
        self.refresh()

    def generations(self) -> dict[str, list[str]]:
        """The aliases of its index, and of any that a rebuild is filling or has left."""
        indexes = self.cluster.request("GET", f"/{self.alias}.*/_alias")
        return {
            name: list(index["aliases"])
            for name, index in indexes.items()
            if re.fullmatch(r"\.\d+\.\d+", name[len(self.alias) :])
        }

    def settings(self) -> Json:
        with self.cluster.noticing_deletion(self.alias):
            answer = self.cluster.request("GET", f"/{self.index}/_settings", flat_settings="true")
        return dict(answer[self.index]["settings"])

    def holds_writes(self) -> bool:
        return self.settings().get("index.blocks.write") == "true"

    def lock(self, purpose: str) -> FileLock:
        """It binds the processes of one user on one machine."""
        name = xxh3_64_hexdigest(f"{self.cluster.address}/{self.name}".encode())
        return FileLock(cache() / "locks" / f"{name}.{purpose}")

    def delete(self) -> None:
        indexes = ",".join([self.ledger, *self.generations()])
        self.cluster.request("DELETE", f"/{indexes}", ignore_unavailable="true")

    def set_replay(self, prefix: str) -> None:
        """Link captures to this pywb or Wayback address, or with "" to none."""
        check_replay(prefix)
        meta = collection_index()["mappings"]["_meta"] | {"replay": prefix, "birth": self.birth}
        with self.cluster.noticing_deletion(self.alias):
            self.cluster.request("PUT", f"/{self.index}/_mapping", {"_meta": meta})
        self.replay = prefix or None


def collection_names(cluster: Cluster) -> list[str]:
    indexes = cluster.request("GET", f"/{PREFIX}*/_alias")
    aliases = {alias for each in _by_index(cluster, indexes, "aliases").values() for alias in each}
    names = (alias.removeprefix(PREFIX) for alias in aliases if alias.startswith(PREFIX))
    return sorted(filter(_NAME.fullmatch, names))


def _by_index(cluster: Cluster, answer: Json, part: str) -> dict[str, Json]:
    """Every command starts with such an answer, so this is where a wrong address shows."""
    try:
        return {index: body[part] for index, body in answer.items()}
    except (AttributeError, KeyError, TypeError):
        raise cluster.unexpected_answer() from None


def open_collection(cluster: Cluster, name: str, to_rebuild: bool = False) -> Collection:
    """An older format opens only `to_rebuild` it."""
    if name in attached_names():
        raise Conflict(
            f"The collection {name!r} is attached to an index that Sumlens only reads.",
            "Use another name; `sumlens index NAME --from-index INDEX` copies that index.",
            "collection",
        )
    try:
        indexes = cluster.request("GET", f"/{alias_of(name)}/_mapping")
    except Refused as refusal:
        if refusal.kind != "index_not_found_exception":
            raise
        names = sorted({*collection_names(cluster), *attached_names()})
        known = get_close_matches(name, names, 5, 0.4) or names[:10]
        raise NotFound(
            f"There is no collection named {name!r}.",
            (f"Choose one of: {', '.join(known)}; or create" if known else "Create")
            + f" it with `sumlens index {name} SOURCE`.",
            "collection",
        ) from None
    if not indexes:
        raise cluster.unexpected_answer()
    index, mapping = _by_index(cluster, indexes, "mappings").popitem()
    meta = mapping.get("_meta", {})
    if len(indexes) > 1 or meta.get("product") != "sumlens":
        raise Conflict(
            f"{PREFIX}{name} exists in OpenSearch, but Sumlens did not make it.",
            "Choose another collection name.",
            "collection",
        )
    older = meta["format"] < FORMAT
    if meta["format"] != FORMAT and not (older and to_rebuild):
        rebuild = f"Run `sumlens reindex {name}`. To rebuild all, run `sumlens reindex --all`."
        fix = rebuild if older else "Upgrade Sumlens."
        raise Conflict(
            f"The collection {name!r} has format {meta['format']}; this Sumlens reads {FORMAT}.",
            f"{fix} The collection was left untouched.",
            "collection",
        )
    mapped = mapping["properties"]
    fields = sorted(map(unquote, mapped["facets"].get("properties", {})))
    keys = mapped.get("numbers", {}).get("properties", {})
    numbers = [(unquote(key), f"numbers.{key}") for key in keys]
    if "length" in mapped and "length" not in fields:  # the user's own field comes first
        numbers.append(("length", "length"))
    return Collection(
        cluster,
        name,
        index,
        meta["format"],
        fields,
        meta.get("birth", ""),
        meta.get("replay") or None,
        tuple(numbers),
    )


def ensure_collection(
    cluster: Cluster, name: str, shards: int = 1, replicas: int | None = None
) -> Collection:
    """Open the collection, creating it if need be. By default it has a replica where one fits."""
    try:
        return open_collection(cluster, name)
    except NotFound:
        alias = alias_of(name)
    create_index(cluster, f"{alias}.{FORMAT}.1", index_body(alias, shards, replicas))
    return open_collection(cluster, name)


def index_body(alias: str, shards: int, replicas: int | None) -> Json:
    body: Json = collection_index() | {"aliases": {alias: {}}}
    body["mappings"]["_meta"]["birth"] = uuid4().hex
    body["settings"]["number_of_shards"] = shards
    if replicas is not None:
        body["settings"]["number_of_replicas"] = replicas
    return body


def create_index(cluster: Cluster, index: str, body: Json, copies: int = 2) -> None:
    """Unless the body fixes its replicas, each shard gets up to so many copies, as nodes allow."""
    # An index template of the cluster could lower the window.
    settings = body["settings"] | {"max_result_window": MAX_HITS}
    if "number_of_replicas" not in settings:
        settings["auto_expand_replicas"] = f"0-{copies - 1}"
    try:
        cluster.request("PUT", f"/{index}", body | {"settings": settings})
    except Refused as refusal:
        if refusal.kind == "resource_already_exists_exception":
            return
        demand = _COPIES_IN_EACH_ZONE.search(refusal.reason)
        if not demand:
            raise
        zones = int(demand[1])
        if "number_of_replicas" in settings:
            raise InvalidInput(
                f"This cluster keeps as many copies of a shard in each of its {zones} zones.",
                f"Ask for {zones - 1} replicas, or leave the number out.",
                "replicas",
            ) from None
        if zones == copies:
            raise
        create_index(cluster, index, body, zones)


def check_replay(prefix: str) -> None:
    if prefix and not re.fullmatch(r"https?://[^\s?#@]+", prefix):
        raise InvalidInput(
            f"{prefix[:200]!r} is not a replay address.",
            "Give what comes before the timestamp, such as https://web.archive.org/web.",
            "replay",
        )
