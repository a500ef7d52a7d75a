"""Read the documents of an index that Sumlens did not build."""

from collections.abc import Iterator

from sumlens.indexer.options import ReadOptions
from sumlens.indexer.records import RecordReader
from sumlens.indexer.report import Item
from sumlens.store.cluster import Cluster
from sumlens.store.foreign import ForeignIndex, Roles

_PAGE = 200


def read_index(cluster: Cluster, index: str, options: ReadOptions) -> Iterator[Item]:
    """A wrong index or field is an error at once. Its other fields, but for texts, are facets."""
    roles = Roles(
        index, options.text_field, options.title_field, options.url_field, options.date_field
    )
    foreign = ForeignIndex.completed(cluster, roles)
    own = {
        foreign.source_path(name) for name in (roles.text, foreign.roles.title, foreign.roles.date)
    }
    others = {n: f for n, f in foreign.fields.items() if f.kind == "other" and n not in own}
    facets = others | foreign.layout(index).facets
    reader = RecordReader(index)

    def items() -> Iterator[Item]:
        for hits in foreign.pages({"size": _PAGE} | foreign.dates_source()):
            for hit in hits:
                record = foreign.record(hit, facets) | {"id": hit["_id"], "text": foreign.text(hit)}
                yield from reader.read(record, hit["_id"])

    return items()
