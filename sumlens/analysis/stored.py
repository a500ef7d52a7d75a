"""The stored form of a document's tokens: one MessagePack array, complete in itself.

An *entry* is a form with a tag and flags. Those that the document repeats are listed first, and
then those that it has once, in order. A token's *code* is the number of its repeated entry, or 0
for the next of the others. So an article takes about a byte a token, and needs no decompressing.
"""

from collections.abc import Iterable, Iterator

import msgspec
import numpy as np

from sumlens.analysis.arrays import Ints, gaps, group_hashes, mix, offsets, ranges, run_heads
from sumlens.analysis.chunks import number_chunks
from sumlens.analysis.corpus import Corpus


class _Stored(msgspec.Struct, array_like=True, gc=False):
    doc_id: str
    language: str
    forms: bytes  # by entry, as are tags and flags; in UTF-8, separated by spaces
    tags: bytes
    flags: bytes
    repeated: int  # how many of the entries are
    codes: bytes  # by token; little-endian, as wide as `_code_type` says
    days: list[str]


_decode = msgspec.msgpack.Decoder(_Stored).decode
_BYTE, _SHORT, _LONG = map(np.dtype, ("u1", "<u2", "<u4"))


def _code_type(repeated: int) -> np.dtype[np.unsignedinteger]:
    return _BYTE if repeated < 1 << 8 else _SHORT if repeated < 1 << 16 else _LONG


def encode(corpus: Corpus) -> Iterator[bytes]:
    """One blob for each document."""
    leaders = _leaders(corpus)
    counts = np.bincount(leaders, minlength=len(corpus))
    repeated, single = np.flatnonzero(counts > 1), np.flatnonzero(counts == 1)
    repeated_starts = np.searchsorted(repeated, corpus.doc_starts)
    numbers = np.zeros(len(corpus), np.uint32)
    numbers[repeated] = ranges(np.ones(len(corpus.doc_ids), np.int64), gaps(repeated_starts))
    codes = numbers.take(leaders)

    entries = np.concatenate([repeated, single])
    entries = entries[corpus.doc_of[entries].argsort(kind="stable")]
    forms = np.array(corpus.forms, object).take(corpus.form_ids[entries]).tolist()
    tags, flags = corpus.tags[entries].tobytes(), corpus.flags[entries].tobytes()
    entry_starts = (repeated_starts + np.searchsorted(single, corpus.doc_starts)).tolist()
    doc_starts = corpus.doc_starts.tolist()
    for doc, count in enumerate(gaps(repeated_starts).tolist()):
        own = slice(entry_starts[doc], entry_starts[doc + 1])
        stored = _Stored(
            corpus.doc_ids[doc],
            corpus.languages[doc],
            " ".join(forms[own]).encode(),
            tags[own],
            flags[own],
            count,
            codes[doc_starts[doc] : doc_starts[doc + 1]].astype(_code_type(count)).tobytes(),
            corpus.days[doc],
        )
        yield msgspec.msgpack.encode(stored)


def _leaders(corpus: Corpus) -> Ints:
    """By token: the first in its document with its form, tag and flags.

    A clash of hashes can only list an entry twice.
    """
    forms = corpus.form_ids.astype(np.int64)
    entries = (forms << 8 | corpus.tags) << 8 | corpus.flags
    order, _ = group_hashes(mix(entries.view(np.uint64), corpus.doc_of.astype(np.uint64)))
    heads = np.flatnonzero(run_heads(entries.take(order), corpus.doc_of.take(order)))
    leaders = np.empty(len(corpus), np.int64)
    leaders[order] = order[heads].repeat(np.diff(heads, append=len(order)))
    return leaders


def decode(blobs: Iterable[bytes]) -> Corpus:
    docs = list(map(_decode, blobs))
    forms, form_ids, _ = number_chunks(b" ".join([doc.forms for doc in docs]))
    tags = np.frombuffer(b"".join([doc.tags for doc in docs]), np.uint8)
    flags = np.frombuffer(b"".join([doc.flags for doc in docs]), np.uint8)
    firsts = offsets([len(doc.tags) for doc in docs])
    repeated = np.array([doc.repeated for doc in docs], np.int64)
    by_doc = [np.frombuffer(doc.codes, _code_type(doc.repeated)) for doc in docs]
    lengths = list(map(len, by_doc))
    codes = np.concatenate([tags[:0], *by_doc])
    entries = (firsts[:-1] - 1).repeat(lengths)  # by token
    entries += codes
    entries[(codes == 0).nonzero()[0]] = ranges(firsts[:-1] + repeated, gaps(firsts) - repeated)
    return Corpus(
        [doc.doc_id for doc in docs],
        [doc.language for doc in docs],
        [doc.days for doc in docs],
        offsets(lengths),
        forms,
        form_ids.take(entries),
        tags.take(entries),
        flags.take(entries),
    )
