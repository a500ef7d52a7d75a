"""Read a document, its details or its tokens from a search hit."""

from typing import Any

import msgspec
import pybase64

from sumlens.analysis import stored
from sumlens.analysis.corpus import Corpus
from sumlens.model.captures import replay_url
from sumlens.model.document import Document, fingerprint
from sumlens.store.client.cluster import Json

DETAILS = [name for name in Document.__struct_fields__ if name != "text"]


def document_of(hit: Json) -> Document:
    return msgspec.convert({"text": ""} | hit["_source"], Document)


def document_as_given(hit: Json) -> Document:
    """A language that was detected is detected again, and the fingerprint stays the same."""
    document = document_of(hit)
    undetected = msgspec.structs.replace(document, language=None)
    return undetected if [fingerprint(undetected)] == hit["fields"]["fingerprint"] else document


def details_of(hit: Json, replay: str | None) -> dict[str, Any]:
    document = document_of(hit)
    if replay and document.url and document.captures:
        return document.details() | {
            "replay_url": replay_url(replay, document.url, document.captures[-1])
        }
    return document.details()


def corpus_of(hits: list[Json]) -> Corpus:
    # OpenSearch leaves the padding off.
    encoded = (hit["fields"]["tokens"][0] for hit in hits)
    return stored.decode(pybase64.b64decode(text + "=" * (-len(text) % 4)) for text in encoded)
