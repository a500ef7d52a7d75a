"""Read the documents of an index that Sumlens did not build."""

from collections.abc import Iterator

from sumlens.indexer.columns import ROLES, unused
from sumlens.indexer.options import ReadOptions
from sumlens.indexer.records import RecordReader
from sumlens.indexer.report import Item, Noted
from sumlens.store.cluster import Cluster
from sumlens.store.foreign import ForeignIndex, Roles
from sumlens.store.layout import Field

_PAGE = 200


def read_index(cluster: Cluster, index: str, options: ReadOptions) -> Iterator[Item]:
    """A wrong index or field is an error at once. Its other fields, but for texts, are facets."""
    roles = Roles(
        index, options.text_field, options.title_field, options.url_field, options.date_field
    )
    foreign = ForeignIndex.completed(cluster, roles)
    roles = foreign.roles
    own = {foreign.source_path(name) for name in (roles.text, roles.title, roles.url, roles.date)}
    facets: dict[str, Field] = {}
    for field in foreign.fields.values():
        name = foreign.source_path(field.path)
        if field.kind != "text" and name not in own:
            # A field of theirs named like one of a document's own must not be lost under it.
            facets[unused(name, {*ROLES, *foreign.fields}) if name in ROLES else name] = field
    copied = own | {foreign.source_path(field.path) for field in facets.values()}
    reader = RecordReader(index)

    def items() -> Iterator[Item]:
        for hits in foreign.pages({"size": _PAGE} | foreign.dates_source()):
            for hit in hits:
                record = foreign.record(hit, facets) | {"id": hit["_id"], "text": foreign.text(hit)}
                yield from reader.read(record, hit["_id"])
                for name in sorted(set(_left_out(hit.get("_source", {}), copied))):
                    yield Noted(f"field {name[:80]} not copied, being other text or not mapped")

    return items()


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
