"""Number the space-separated chunks of a large text without making a string of each."""

from typing import NamedTuple

import numpy as np

from sumlens.analysis.arrays import Ints, group_hashes, mix, number, ranges, run_heads

_SPACE = 32
_LOW_BYTES = np.array([(1 << 8 * size) - 1 for size in range(9)], np.uint64)


class Chunks(NamedTuple):
    distinct: list[str]
    ids: Ints  # by chunk: its place in `distinct`
    starts: Ints  # by chunk: its first byte


def number_chunks(text: bytes) -> Chunks:
    """Equal to `number(text.split(b" "))` without the empty ones, and several times faster."""
    padded = np.frombuffer(b" " + text + b" " * 8, np.uint8)
    solid = padded != _SPACE
    edges = np.flatnonzero(solid[1:] != solid[:-1])
    starts, lengths = edges[::2].copy(), edges[1::2] - edges[::2]

    # A chunk of up to 16 bytes is known by its length and its first and last eight.
    eights = np.ndarray(len(text) + 1, "<u8", padded, offset=1, strides=1)
    used = _LOW_BYTES.take(lengths, mode="clip")
    head, tail = eights[starts] & used, eights[starts + np.maximum(lengths - 8, 0)] & used
    order, _ = group_hashes(mix(head, tail >> np.uint64(1)))
    sizes = lengths.take(order)
    new = run_heads(head.take(order), tail.take(order), sizes) | (sizes > 16)

    # The sort only brings equal chunks together; the strings settle what is left.
    examples = order[new]
    spelled = padded.take(ranges(starts[examples] + 1, lengths[examples] + 1)).tobytes().decode()
    distinct, merged = number(spelled.split(" ")[:-1], len(examples))
    ids = np.empty(len(starts), np.int64)
    ids[order] = np.repeat(merged, np.diff(np.flatnonzero(new), append=len(new)))
    return Chunks(distinct, ids, starts)
