"""The facet `audit` of a collection's documents.

A partial update would lose the fields that `_source` leaves out, so a document is written whole.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from sumlens.errors import Conflict
from sumlens.mappings import collection_index
from sumlens.model.document import Document
from sumlens.store.client.cluster import Json, total
from sumlens.store.collections.collection import Collection
from sumlens.store.collections.hits import document_as_given
from sumlens.store.collections.writing import get_many, write_records
from sumlens.store.query.clauses import Searchable, counting, none_of

MARKED: Json = {"exists": {"field": "audit"}}


class Stored(NamedTuple):
    document: Document
    condition: Json  # a write with it fails if the document has since been changed or deleted


def has_own_audit(collection: Searchable) -> bool:
    """Whether its documents came with a field of that name."""
    own = counting([{"exists": {"field": "facets.audit"}}, none_of(MARKED)])
    return total(collection.search(own)) > 0


def add_facet(collection: Collection) -> None:
    """A filter on it is then valid even if no document gets a mark."""
    if has_own_audit(collection):
        raise Conflict(
            f"The documents of {collection.name!r} have a field of their own named audit.",
            "Nothing was marked. Rename that field and index them again.",
        )
    field = {"audit": collection_index()["mappings"]["properties"]["audit"]}
    mapping = {"properties": field | {"facets": {"properties": field}}}
    with collection.cluster.noticing_deletion(collection.alias):
        collection.cluster.request("PUT", f"/{collection.alias}/_mapping", mapping)


def stored_marks(collection: Collection, doc_ids: Sequence[str]) -> dict[str, list[str]]:
    found = get_many(collection.cluster, collection.alias, doc_ids, _source_includes="audit")
    return {doc_id: doc["_source"].get("audit", []) for doc_id, doc in found.items()}


def read_stored(collection: Collection, doc_ids: Sequence[str]) -> Iterator[Stored]:
    found = get_many(
        collection.cluster, collection.alias, doc_ids, _source="true", stored_fields="fingerprint"
    )
    for doc in found.values():
        condition = {"if_seq_no": doc["_seq_no"], "if_primary_term": doc["_primary_term"]}
        yield Stored(document_as_given(doc), condition)


def write_back(
    collection: Collection, read: Sequence[Stored], records: Iterable[Json]
) -> dict[str, str]:
    """Returns the reasons for rejections, by id."""
    return write_records(collection, records, {each.document.id: each.condition for each in read})
