"""Number the space-separated chunks of a large text without making a string of each."""

from typing import NamedTuple

import numpy as np

from sumlens.analysis.arrays import LOW_BYTES, Hashes, Ints, mix, number, ranges

_SPACE = 32
_FEW = 1000  # chunks, for which a dictionary is the faster
_KEY_BYTES = 16  # a chunk up to so long is known by two numbers and its length
_KEY_MASKS = LOW_BYTES.take([(min(size, 8), max(size - 8, 0)) for size in range(_KEY_BYTES + 1)])
_TABLE_BITS = 18  # a larger table would leave the processor's cache
_ROUNDS = 3  # each leaves about a twentieth of its chunks, whose slots others took


class Chunks(NamedTuple):
    distinct: list[str]
    ids: Ints  # by chunk: its place in `distinct`
    starts: Ints  # by chunk: its first byte


def number_chunks(text: bytes) -> Chunks:
    """Several times faster than a dictionary over `text.split()`, and as exact."""
    padded = np.frombuffer(b" " + text + b" " * _KEY_BYTES, np.uint8)
    solid = padded != _SPACE
    edges = np.flatnonzero(solid[1:] != solid[:-1])
    starts, lengths = edges[::2].copy(), edges[1::2] - edges[::2]
    if len(starts) < _FEW:
        return Chunks(*number(filter(None, text.decode().split(" ")), len(starts)), starts)

    windows = np.ndarray(len(text) + 1, f"V{_KEY_BYTES}", padded, offset=1, strides=1)
    keys = windows[starts].view("<u8").reshape(-1, 2)
    keys &= _KEY_MASKS.take(lengths, axis=0, mode="clip")
    examples, left = _examples(keys, lengths)
    first: dict[bytes, int] = {}
    rows = zip(left.tolist(), starts[left].tolist(), lengths[left].tolist(), strict=True)
    examples[left] = [first.setdefault(text[at : at + size], chunk) for chunk, at, size in rows]

    ids = np.arange(len(starts))
    chosen = np.flatnonzero(examples == ids)
    ids[chosen] = np.arange(len(chosen))
    spelled = padded.take(ranges(starts[chosen] + 1, lengths[chosen] + 1)).tobytes().decode()
    return Chunks(spelled.split(" ")[:-1], ids.take(examples), starts)


def _examples(keys: Hashes, lengths: Ints, rounds: int = _ROUNDS) -> tuple[Ints, Ints]:
    """By chunk, one that stands for all its equals. Then the chunks for which none was found."""
    bits = min(len(keys).bit_length() + 1, _TABLE_BITS)
    slots = (mix(keys[:, 0], keys[:, 1] + rounds) >> 64 - bits).view(np.int64)
    table = np.empty(1 << bits, np.int64)
    table[slots] = np.arange(len(keys))
    examples = table.take(slots)
    same = (keys.take(examples, axis=0) == keys).view(np.uint16).ravel() == 0x0101  # both halves
    left = np.flatnonzero(~same | (lengths.take(examples) != lengths) | (lengths > _KEY_BYTES))
    if rounds == 1:
        return examples, left
    again, still_left = _examples(keys.take(left, axis=0), lengths.take(left), rounds - 1)
    examples[left] = left.take(again)
    return examples, left.take(still_left)
