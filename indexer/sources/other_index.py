"""Read the documents of an index that Sumlens did not build."""

from collections.abc import Iterator

from sumlens.indexer.items import Item, Noted
from sumlens.indexer.options import ReadOptions
from sumlens.indexer.tables.columns import ROLES, unused
from sumlens.indexer.tables.records import RecordReader
from sumlens.store.client.cluster import Cluster, Json
from sumlens.store.collections.attached_index import AttachedIndex, Roles, qualified_id
from sumlens.store.query.layout import Field, place_of

_PAGE = 200
_FRACTIONS = {"double", "float", "half_float", "scaled_float"}
_FACET_TYPES = _FRACTIONS | set(
    """keyword constant_keyword wildcard boolean date date_nanos ip version flat_object flattened
    long integer short byte unsigned_long""".split()
)
# An index without a mapping takes a vector for a list of floats, and an encoded file for a text
# with a keyword inside it, which holds values of up to 256 characters.
_SHORTEST_VECTOR = 8
_LONGEST_LABEL = 256
_NO_FACET = "other text, a vector or the like, or not mapped"


def read_index(cluster: Cluster, index: str, options: ReadOptions) -> Iterator[Item]:
    """A wrong index or field is an error at once. Its labels, numbers and dates are facets."""
    roles = Roles(
        index, options.text_field, options.title_field, options.url_field, options.date_field
    )
    attached = AttachedIndex.completed(cluster, roles)
    roles = attached.roles
    own = {attached.source_path(name) for name in (roles.text, roles.title, roles.url, roles.date)}
    facets: dict[str, Field] = {}
    for field in attached.fields.values():
        name = attached.source_path(field.path)
        if attached.types[field.path] in _FACET_TYPES and name not in own:
            # A field of theirs named like one of a document's own must not be lost under it.
            facets[unused(name, {*ROLES, *attached.fields}) if name in ROLES else name] = field
    reader = RecordReader(index)

    def items() -> Iterator[Item]:
        for hits in attached.pages({"size": _PAGE} | attached.dates_source()):
            shared = attached.shared_ids(hits)
            for hit in hits:
                # The first index keeps the plain id, so a copy made again after a pattern has
                # gained a later index finds its documents under the same ids.
                first = min(shared.get(hit["_id"], [place_of(hit)]))
                doc_id = hit["_id"] if place_of(hit) == first else qualified_id(hit)
                kept = {name: f for name, f in facets.items() if _is_label(attached, hit, f)}
                record = attached.record(hit, kept) | {"id": doc_id, "text": attached.text(hit)}
                yield from reader.read(record, doc_id)
                copied = own | {attached.source_path(field.path) for field in kept.values()}
                for name in sorted(set(_left_out(hit.get("_source", {}), copied))):
                    yield Noted(f"field {name[:80]} not copied, being {_NO_FACET}")

    return items()


def _is_label(attached: AttachedIndex, hit: Json, field: Field) -> bool:
    if attached.types[field.path] in _FRACTIONS:
        return len(attached.values(hit, field.path)) < _SHORTEST_VECTOR
    if attached.fields[attached.source_path(field.path)].kind == "text":
        return all(len(str(value)) <= _LONGEST_LABEL for value in attached.values(hit, field.path))
    return True


def _left_out(source: object, copied: set[str], prefix: str = "") -> Iterator[str]:
    """The outermost names under which nothing is copied."""
    if isinstance(source, list):
        for each in source:
            yield from _left_out(each, copied, prefix)
    elif isinstance(source, dict):
        for key, value in source.items():
            if (name := prefix + key) in copied:
                continue
            if any(path.startswith(f"{name}.") for path in copied):
                yield from _left_out(value, copied, f"{name}.")
            else:
                yield name
