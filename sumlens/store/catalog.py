"""All collections by name: those that Sumlens built, and those attached."""

from contextlib import suppress

import msgspec

from sumlens.errors import Conflict, InvalidInput, NotFound
from sumlens.mappings import FORMAT
from sumlens.model.selection import Selection
from sumlens.store.client.cluster import Cluster, Refused
from sumlens.store.collections.attached_index import Roles
from sumlens.store.collections.attachment import (
    AttachedCollection,
    attached_names,
    open_attached,
    write_attachment,
)
from sumlens.store.collections.collection import (
    Collection,
    alias_of,
    collection_names,
    open_collection,
)
from sumlens.store.subsets.aggregations import day_span
from sumlens.store.subsets.attached import AttachedSubset
from sumlens.store.subsets.indexed import IndexedSubset

AnyCollection = Collection | AttachedCollection


class CollectionInfo(msgspec.Struct, omit_defaults=True):
    name: str
    documents: int
    fields: list[str]
    first_date: str | None
    last_date: str | None
    format: int
    replay: str | None = None
    attached: str | None = None  # the index that it reads
    note: str | None = None  # what must be done before it can be searched


def open_any(cluster: Cluster, name: str, to_rebuild: bool = False) -> AnyCollection:
    alias_of(name)
    return open_attached(cluster, name) or open_collection(cluster, name, to_rebuild)


def with_known_state(collection: AnyCollection) -> AnyCollection:
    """Take its state, once for a request: caches are keyed by it, and answers checked by it."""
    if isinstance(collection, Collection):
        collection.known_state = collection.state()
    return collection


def subset_of(
    collection: AnyCollection, selection: Selection, versus: Selection | None = None
) -> IndexedSubset | AttachedSubset:
    if isinstance(collection, Collection):
        return IndexedSubset(collection, selection, versus)
    return AttachedSubset(collection, selection, versus)


def describe(collection: AnyCollection) -> CollectionInfo:
    everything = subset_of(collection, Selection(captures="all"))
    first, last = day_span(everything) or (None, None)
    name, older = collection.name, isinstance(collection, Collection) and collection.format < FORMAT
    return CollectionInfo(
        name,
        everything.size(),
        sorted(collection.layout.facets),
        first,
        last,
        collection.format,
        collection.replay,
        None if isinstance(collection, Collection) else collection.attachment.roles.index,
        f"{name} has an older format. Run `sumlens reindex {name}`." if older else None,
    )


def all_collections(cluster: Cluster) -> list[CollectionInfo]:
    """Those that this release can read, or can rebuild from an older format."""
    names = set(attached_names())
    try:
        names.update(collection_names(cluster))
    except Refused as refusal:
        if refusal.http_status != 403 or not names:  # a reader of one index may list no others
            raise
    infos = []
    for name in sorted(names):
        with suppress(NotFound, Conflict, InvalidInput):
            infos.append(describe(open_any(cluster, name, to_rebuild=True)))
    return infos


def attach(cluster: Cluster, name: str, roles: Roles) -> AttachedCollection:
    alias_of(name)
    with suppress(Refused):
        if name in collection_names(cluster):
            raise Conflict(f"The collection {name!r} exists.", "Choose another name.", "collection")
    return write_attachment(cluster, name, roles)
