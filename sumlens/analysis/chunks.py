"""Number the space-separated chunks of a large text without making a string of each."""

from itertools import compress
from typing import NamedTuple

import numpy as np

from sumlens.analysis.arrays import (
    LOW_BYTES,
    Ints,
    after,
    group_hashes,
    mix,
    number,
    ranges,
    run_heads,
)

_SPACE = 32
_FEW = 1000  # chunks, for which a dictionary is the faster


class Chunks(NamedTuple):
    distinct: list[str]
    ids: Ints  # by chunk: its place in `distinct`
    starts: Ints  # by chunk: its first byte


def number_chunks(text: bytes) -> Chunks:
    """Several times faster than a dictionary over `text.split()`, and as exact."""
    padded = np.frombuffer(b" " + text + b" " * 8, np.uint8)
    solid = padded != _SPACE
    edges = np.flatnonzero(solid[1:] != solid[:-1])
    starts, lengths = edges[::2].copy(), edges[1::2] - edges[::2]
    if len(starts) < _FEW:
        return Chunks(*number(filter(None, text.decode().split(" ")), len(starts)), starts)

    # A chunk of up to 16 bytes is known by its length and its first and last eight.
    eights = np.ndarray(len(text) + 1, "<u8", padded, offset=1, strides=1)
    used = LOW_BYTES.take(lengths, mode="clip")
    head, tail = eights[starts] & used, eights[starts + np.maximum(lengths - 8, 0)] & used
    order, heads = group_hashes(mix(head, tail >> np.uint64(1)))
    sizes = lengths.take(order)
    new = run_heads(head.take(order), tail.take(order), sizes) | (sizes > 16)

    examples = order.compress(new)
    spelled = padded.take(ranges(starts[examples] + 1, lengths[examples] + 1)).tobytes().decode()
    distinct = spelled.split(" ")[:-1]

    # Where one hash has several examples, because they are long or by chance, strings decide.
    merged = np.arange(len(distinct))
    later = ~heads.compress(new)
    doubtful = np.flatnonzero(later | after(later)).tolist()
    first: dict[str, int] = {}
    merged[doubtful] = [first.setdefault(distinct[place], place) for place in doubtful]
    kept = merged == np.arange(len(distinct))
    merged = (np.cumsum(kept) - 1)[merged]
    ids = np.empty(len(starts), np.int64)
    ids[order] = np.repeat(merged, np.diff(np.flatnonzero(new), append=len(new)))
    return Chunks(list(compress(distinct, kept.tolist())), ids, starts)
