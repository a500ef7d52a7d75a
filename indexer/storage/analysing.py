"""Analyse documents into the records that a collection stores, and write those."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import msgspec
import numpy as np

from sumlens.analysis import stored
from sumlens.analysis.pipeline import analyze_documents
from sumlens.analysis.shingles import shingle_terms, word_terms
from sumlens.model.document import Document, fingerprint, text_key
from sumlens.model.scalars import number_of
from sumlens.model.subset import sample_key
from sumlens.store.client.cluster import Json
from sumlens.store.collections.collection import Collection, facet_key
from sumlens.store.collections.writing import stored_fingerprints, write_records

_FORMAT_1_ID = re.compile(r"[0-9a-f]{16}(-\d+)?")  # as it named a row that had no id


class Written(NamedTuple):
    outcome: Literal["indexed", "replaced", "unchanged", "failed"]
    reason: str = ""


def write_documents(collection: Collection, documents: Sequence[Document]) -> list[Written]:
    """What became of each document. Their ids must be distinct."""
    known = stored_fingerprints(collection, [document.id for document in documents])
    changed = [d for d in documents if d.id not in known or known[d.id] != fingerprint(d)]
    errors = write_records(collection, index_records(changed))
    outcomes = {d.id: Written("replaced" if d.id in known else "indexed") for d in changed}
    outcomes |= {doc_id: Written("failed", reason) for doc_id, reason in errors.items()}
    return [outcomes.get(document.id, Written("unchanged")) for document in documents]


def index_records(documents: Sequence[Document]) -> Iterator[Json]:
    corpus = analyze_documents(documents)
    is_word = corpus.is_word & ~corpus.among(["'s"])
    for document, language, length, token_count, words, shingles, tokens in zip(
        documents,
        corpus.languages,
        np.bincount(corpus.doc_of[is_word], minlength=len(documents)).tolist(),
        np.diff(corpus.doc_starts).tolist(),
        word_terms(corpus),
        shingle_terms(corpus),
        stored.encode(corpus),
        strict=True,
    ):
        facets = {facet_key(name): values for name, values in document.facets().items()}
        yield msgspec.to_builtins(document) | {
            "language": language,
            "facets": facets | {"language": [language]},
            "numbers": {key: found for key in facets if (found := _numbers(facets[key]))},
            "length": length,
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


def _numbers(values: list[str]) -> list[float]:
    return [float(number) for number in map(number_of, values) if number is not None]
