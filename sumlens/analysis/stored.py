"""The stored form of a document's tokens: one MessagePack array, complete in itself."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import msgspec
import numpy as np

from sumlens.analysis.arrays import distinct, gaps, offsets
from sumlens.analysis.chunks import number_chunks
from sumlens.analysis.corpus import Corpus


class _Stored(msgspec.Struct, array_like=True, gc=False):
    doc_id: str
    language: str
    forms: bytes  # distinct, in UTF-8, separated by spaces
    form_ids: bytes  # little-endian, as wide as `_id_type` says
    tags: bytes
    flags: bytes
    days: list[str]


_decode = msgspec.msgpack.Decoder(_Stored).decode


def _id_type(form_count: int) -> str:
    return "<u2" if form_count <= 1 << 16 else "<u4"


def encode(corpus: Corpus) -> Iterator[bytes]:
    """One blob for each document."""
    forms = np.array(corpus.forms, object)
    local_ids = np.zeros(len(forms), np.uint32)
    for doc, (start, end) in enumerate(pairwise(corpus.doc_starts.tolist())):
        form_ids = corpus.form_ids[start:end]
        used = distinct(form_ids)
        local_ids[used] = np.arange(len(used))
        stored = _Stored(
            corpus.doc_ids[doc],
            corpus.languages[doc],
            " ".join(forms[used].tolist()).encode(),
            local_ids[form_ids].astype(_id_type(len(used))).tobytes(),
            corpus.tags[start:end].tobytes(),
            corpus.flags[start:end].tobytes(),
            corpus.days[doc],
        )
        yield msgspec.msgpack.encode(stored)


def decode(blobs: Iterable[bytes]) -> Corpus:
    docs = list(map(_decode, blobs))
    forms, merged, starts = number_chunks(b" ".join(doc.forms for doc in docs))
    firsts = starts.searchsorted(offsets([len(doc.forms) + 1 for doc in docs]))
    lengths = [len(doc.tags) for doc in docs]
    local_ids = [
        np.frombuffer(doc.form_ids, _id_type(count))
        for doc, count in zip(docs, gaps(firsts).tolist(), strict=True)
    ]
    return Corpus(
        [doc.doc_id for doc in docs],
        [doc.language for doc in docs],
        [doc.days for doc in docs],
        offsets(lengths),
        forms,
        merged.take(np.concatenate([firsts[:0], *local_ids]) + np.repeat(firsts[:-1], lengths)),
        np.frombuffer(b"".join(doc.tags for doc in docs), np.uint8),
        np.frombuffer(b"".join(doc.flags for doc in docs), np.uint8),
    )
