"""Array types and the few index tricks that the analysis and the views share.

They call methods and ufuncs directly: on a short text, NumPy's wrappers cost more than the work.
On a long one, `a.compress(mask)` and `a.take(places)` are up to eight times as fast as indexing.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache
from itertools import count
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]
Bytes = NDArray[np.uint8]
Hashes = NDArray[np.uint64]

_FEW = 5000  # items, for which the way with fewer calls is the faster
_LOW_BITS = np.array([(1 << count) - 1 for count in range(65)], np.uint64)  # masks, by count
LOW_BYTES = _LOW_BITS[::8]

T = TypeVar("T", bound=Hashable)


def number(items: Iterable[T], total: int) -> tuple[list[T], Ints]:
    """The distinct items in order of appearance, and each item's place among them."""
    places: dict[T, int] = defaultdict(count().__next__)
    ids = np.fromiter(map(places.__getitem__, items), np.int64, total)
    return list(places), ids


def each(test: Callable[[T], object], items: Sequence[T]) -> Mask:
    return np.fromiter(map(test, items), bool, len(items))


def offsets(lengths: Ints | Mask | Bytes | Sequence[int]) -> Ints:
    """Where each of consecutive runs starts, and where the last one ends."""
    starts = np.zeros(len(lengths) + 1, np.int64)
    np.add.accumulate(np.asarray(lengths), dtype=np.int64, out=starts[1:])
    return starts


def owners(lengths: Ints) -> Ints:
    """For each item, which of consecutive runs of these lengths holds it."""
    return np.arange(len(lengths)).repeat(lengths)


def gaps(starts: Ints) -> Ints:
    """The lengths of the runs given by `offsets`."""
    return starts[1:] - starts[:-1]


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """The concatenation of `range(start, start + length)`."""
    bounds = offsets(lengths)
    shifts: Ints = starts - bounds[:-1]
    return shifts.repeat(lengths) + np.arange(bounds[-1])


def run_sums(values: Mask, starts: Ints) -> Ints:
    """How many are true in each run given by `offsets`. Runs may be empty."""
    if len(values) < _FEW:
        return gaps(offsets(values).take(starts))
    # As bits, 64 are counted at once, which is four times as fast as `np.add.reduceat`.
    bits = np.packbits(values, bitorder="little").tobytes()
    blocks = np.frombuffer(bits + bytes(8), "<u8", len(bits) // 8 + 1)
    block = starts >> 6
    within = np.bitwise_count(blocks.take(block) & _LOW_BITS.take(starts & 63))
    return gaps(offsets(np.bitwise_count(blocks)).take(block) + within)


def run_heads(*keys: NDArray[Any]) -> Mask:
    """True where any key differs from the item before."""
    first, *others = keys
    heads = np.empty(len(first), bool)
    heads[:1] = True
    heads[1:] = first[1:] != first[:-1]
    for key in others:
        heads[1:] |= key[1:] != key[:-1]
    return heads


def distinct(values: NDArray[Any]) -> NDArray[Any]:
    """`np.unique` by sorting, several times faster than its hash table."""
    ordered = np.sort(values)
    return ordered.compress(run_heads(ordered))


def one_of(values: Bytes, wanted: bytes) -> Mask:
    """`np.isin` for a few wanted bytes."""
    if len(values) < _FEW:
        return np.frombuffer(bytearray(values.tobytes().translate(_byte_table(wanted))), bool)
    found = np.zeros(len(values), bool)
    for byte in wanted:  # comparing is twenty times as fast as a look-up
        found |= values == byte
    return found


@cache
def _byte_table(wanted: bytes) -> bytes:
    return bytes(byte in wanted for byte in range(256))


def before(mask: Mask) -> Mask:
    """Whether the previous item is true."""
    shifted = np.zeros(mask.shape, bool)
    shifted[1:] = mask[:-1]
    return shifted


def after(mask: Mask) -> Mask:
    """Whether the next item is true."""
    shifted = np.zeros(mask.shape, bool)
    shifted[:-1] = mask[1:]
    return shifted


def mix(first: Hashes, second: Hashes) -> Hashes:
    """A hash of each pair that depends on its order."""
    mixed = first * np.uint64(0x9E3779B97F4A7C15)
    mixed ^= second
    mixed ^= mixed >> np.uint64(29)
    mixed *= np.uint64(0xBF58476D1CE4E5B9)
    return mixed


def group_hashes(hashes: Hashes) -> tuple[Ints, Mask]:
    """A stable order that brings equal hashes together, and where each group starts in it."""
    # Sorting with each place in the low bits is several times faster than an argsort.
    bits = len(hashes).bit_length()
    packed = hashes >> bits << bits | np.arange(len(hashes), dtype=np.uint64)
    packed.sort()
    order = (packed & (1 << bits) - 1).view(np.int64)
    return order, run_heads(packed >> bits)


def groups_of(order: Ints, heads: Mask) -> Ints:
    """Each item's group, given an order of the items and where each group starts in it."""
    groups = np.empty(len(order), np.int64)
    groups[order] = heads.cumsum() - 1
    return groups


def kinds_of(hashes: Hashes) -> Ints:
    """Consecutive numbers from 0, which equal hashes share."""
    return groups_of(*group_hashes(hashes))


def sums_by(groups: Ints, values: Floats | Mask, count: int = 0) -> Floats:
    return np.bincount(groups, values, count).astype(np.float64, copy=False)
