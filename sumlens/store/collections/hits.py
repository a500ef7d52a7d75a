"""A document's record in the index, and the way back."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
import numpy as np
import pybase64

from sumlens.analysis import stored
from sumlens.analysis.corpus import Corpus
from sumlens.analysis.pipeline import analyze_documents
from sumlens.analysis.shingles import shingle_terms, word_terms
from sumlens.model.captures import replay_url
from sumlens.model.document import Document, fingerprint, text_key
from sumlens.model.subset import sample_key
from sumlens.store.client.cluster import Json
from sumlens.store.collections.collection import facet_key

DETAILS = [name for name in Document.__struct_fields__ if name != "text"]
_FORMAT_1_ID = re.compile(r"[0-9a-f]{16}(-\d+)?")  # as it named a row that had no id


def index_records(documents: Sequence[Document]) -> Iterator[Json]:
    corpus = analyze_documents(documents)
    for document, language, token_count, words, shingles, tokens in zip(
        documents,
        corpus.languages,
        np.diff(corpus.doc_starts).tolist(),
        word_terms(corpus),
        shingle_terms(corpus),
        stored.encode(corpus),
        strict=True,
    ):
        yield msgspec.structs.asdict(document) | {
            "language": language,
            "facets": {facet_key(name): values for name, values in document.facets().items()}
            | {"language": [language]},
            "days": document.days,
            "page": document.page,
            "text_key": text_key(document.text) if _FORMAT_1_ID.fullmatch(document.id) else None,
            "words": words,
            "shingles": shingles,
            "tokens": tokens,
            "token_count": token_count,
            "sample_key": sample_key(document.id),
            "fingerprint": fingerprint(document),
        }


def document_of(hit: Json) -> Document:
    return msgspec.convert({"text": ""} | hit["_source"], Document)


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
