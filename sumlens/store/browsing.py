"""List a subset's documents and facet values."""

import re
from collections.abc import Iterator
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from sumlens.document import Document
from sumlens.errors import InvalidInput
from sumlens.store.cluster import Json
from sumlens.store.indexed import IndexedSubset
from sumlens.store.records import DETAILS, details_of, document_of
from sumlens.store.search_syntax import text_match

MAX_LISTED = 10_000  # OpenSearch's limit on from + size
_SNIPPET = 200
# Noncharacters, so that no markup is ever put into a user's text.
_OPEN, _CLOSE = "\ufdd0", "\ufdd1"
_MARKED = re.compile(f"{_OPEN}([^{_OPEN}{_CLOSE}]*){_CLOSE}")
_EXPORT_PAGE = 200
_ALL_VALUES = 1_000_000_000


class DocumentsOptions(msgspec.Struct, kw_only=True):
    size: Annotated[int, Meta(ge=0, le=1000, description="Documents on a page.")] = 10
    page: Annotated[int, Meta(ge=1, le=MAX_LISTED, description="Which page, from 1.")] = 1


class Highlight(msgspec.Struct):
    text: str
    matches: list[tuple[int, int]]  # start and end, in Unicode code points


class Listed(msgspec.Struct):
    doc_id: str
    doc_details: dict[str, Any]
    highlights: list[Highlight]


class Documents(msgspec.Struct, omit_defaults=True):
    total: int
    page: int
    size: int
    documents: list[Listed]
    undated_excluded: int | None = None
    captures: str | None = None


class FacetsOptions(msgspec.Struct, kw_only=True):
    field: Annotated[
        list[str], Meta(max_length=50, description="A field to count. Default: the first 50.")
    ] = []
    size: Annotated[int, Meta(ge=1, le=1000, description="Values for each field.")] = 10


class FacetValue(msgspec.Struct):
    value: str
    count: int


class Facets(msgspec.Struct, omit_defaults=True):
    total: int
    facets: dict[str, list[FacetValue]]
    undated_excluded: int | None = None
    captures: str | None = None


def list_documents(subset: IndexedSubset, options: DocumentsOptions) -> Documents:
    """The subset's documents with snippets: by relevance to `q`, else newest first."""
    if options.page * options.size > MAX_LISTED:
        raise InvalidInput(
            f"Only the first {MAX_LISTED:,} documents can be paged.", "Narrow the subset.", "page"
        )
    query = subset.query
    marked = [*query.search, *map(text_match, subset.selection.phrases)]
    snippets = {
        "type": "fvh",  # reads the term vectors instead of analysing the text again
        "fragment_size": _SNIPPET,
        "number_of_fragments": 3,
        "no_match_size": _SNIPPET,
        "highlight_query": {"bool": {"should": marked}} if marked else {"match_none": {}},
    }
    newest = {"days": {"order": "desc", "missing": "_last"}}
    hits = subset.collection.search(
        {
            "query": {
                "bool": {
                    "must": query.search,
                    "filter": [*query.filters, *query.dates, *query.versions],
                }
            },
            "from": (options.page - 1) * options.size,
            "size": options.size,
            "sort": ["_score" if query.search else newest, "id"],
            "_source": DETAILS,
            "highlight": {"pre_tags": [_OPEN], "post_tags": [_CLOSE], "fields": {"text": snippets}},
        }
    )["hits"]["hits"]
    listed = [
        Listed(
            hit["_id"],
            details_of(hit, subset.collection.replay),
            list(map(_highlight, hit.get("highlight", {}).get("text", []))),
        )
        for hit in hits
    ]
    extent = subset.extent
    return Documents(
        extent.documents,
        options.page,
        options.size,
        listed,
        extent.undated_excluded,
        extent.captures,
    )


def _highlight(fragment: str) -> Highlight:
    text, matches = "", []
    for place, piece in enumerate(_MARKED.split(" ".join(fragment.split()))):
        if place % 2:
            matches.append((len(text), len(text) + len(piece)))
        text += piece
    return Highlight(text, matches)


def count_facets(subset: IndexedSubset, options: FacetsOptions) -> Facets:
    """The commonest values of each field, with exact counts."""
    names = options.field or [name for name in subset.collection.fields if name != "url"][:50]
    terms: dict[str, Json] = {
        name: {
            "field": subset.collection.facet(name, "field"),
            "size": options.size,
            "shard_size": 10 * options.size + 2000,
        }
        for name in names
    }
    found = _aggregate(subset, terms)
    # Each shard reports only its own commonest values, so a value may lack a shard's part or be
    # missed. Where that can be, the shards report them all; the answer stays as small.
    unsure = {
        name: terms[name] | {"shard_size": _ALL_VALUES}
        for name, counted in found.items()
        if counted["doc_count_error_upper_bound"]
    }
    found |= _aggregate(subset, unsure)
    facets = {
        name: [FacetValue(bucket["key"], bucket["doc_count"]) for bucket in counted["buckets"]]
        for name, counted in found.items()
    }
    extent = subset.extent
    return Facets(extent.documents, facets, extent.undated_excluded, extent.captures)


def _aggregate(subset: IndexedSubset, terms: dict[str, Json]) -> dict[str, Json]:
    if not terms:
        return {}
    aggs = {str(place): {"terms": body} for place, body in enumerate(terms.values())}
    found = subset.search({"size": 0, "aggs": aggs})["aggregations"]
    return {name: found[str(place)] for place, name in enumerate(terms)}


def all_documents(subset: IndexedSubset) -> Iterator[Document]:
    size = min(_EXPORT_PAGE, subset.extent.sample_size())
    for hits in subset.pages({"size": size}):
        yield from map(document_of, hits)
