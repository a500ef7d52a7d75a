"""Collections on other people's indexes. They are noted in Sumlens's home, never in the cluster."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

import msgspec

from sumlens.errors import Conflict, InvalidInput
from sumlens.home import home, write_private
from sumlens.store.client.cluster import Cluster, Json
from sumlens.store.collections.attached_index import AttachedIndex, Roles
from sumlens.store.query.layout import Layout

FORMAT = 1
_MEASURED = 100
_TOKENS_PER_CHARACTER = 0.2


class Attachment(msgspec.Struct):
    format: int
    roles: Roles
    mean_tokens: int  # sizes the samples


class AttachedCollection:
    replay = None
    known_state = None

    def __init__(self, cluster: Cluster, name: str, attachment: Attachment) -> None:
        self._cluster, self.name, self.attachment = cluster, name, attachment
        self.format = attachment.format

    @cached_property
    def index(self) -> AttachedIndex:
        return AttachedIndex(self._cluster, self.attachment.roles)

    @cached_property
    def layout(self) -> Layout:
        return self.index.layout(self.name)

    def search(self, body: Json) -> Json:
        return self.index.search(body)

    def searches(self, bodies: Iterable[Json]) -> list[Json]:
        """For counts: the ids of hits are left as they are."""
        return self._cluster.searches(self.attachment.roles.index, bodies)

    def state(self) -> None:
        """Reading alone cannot tell that an index is unchanged."""

    def delete(self) -> None:
        _path(self.name).unlink(missing_ok=True)


def attached_names() -> list[str]:
    return [path.stem for path in _path("any").parent.glob("*.json")]


def open_attached(cluster: Cluster, name: str) -> AttachedCollection | None:
    """The name must be a valid one."""
    try:
        noted = _path(name).read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None
    try:
        attachment = msgspec.json.decode(noted, type=Attachment)
    except msgspec.DecodeError:
        attachment = None
    if attachment is None or attachment.format != FORMAT:
        raise Conflict(
            f"The note that attaches {name!r} is damaged, or from a newer Sumlens.",
            "Upgrade Sumlens, or attach it again.",
            "collection",
        )
    return AttachedCollection(cluster, name, attachment)


def write_attachment(cluster: Cluster, name: str, given: Roles) -> AttachedCollection:
    index = AttachedIndex.completed(cluster, given)
    text = index.fields[given.text]
    shuffled = {"function_score": {"query": text.exists(), "random_score": {}}}
    body = {"query": shuffled, "size": _MEASURED, "_source": [index.source_path(text.path)]}
    hits = index.search(body)["hits"]["hits"]
    characters = sum(len(index.text(hit)) for hit in hits)
    if hits and not characters:
        raise InvalidInput(
            f"The field {given.text!r} is not kept in _source, so its text cannot be read.",
            "Name the field that it is copied from.",
            "text_field",
        )
    index.search({"size": 0, "query": text.query("match_phrase", "needs positions")})
    mean_tokens = round(_TOKENS_PER_CHARACTER * characters / len(hits)) if hits else 1000
    attachment = Attachment(FORMAT, index.roles, max(mean_tokens, 1))
    _path(name).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    write_private(_path(name), msgspec.json.encode(attachment).decode())
    return AttachedCollection(cluster, name, attachment)


def _path(name: str) -> Path:
    return home() / "attached" / f"{name}.json"
