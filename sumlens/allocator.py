"""Keep freed memory for the next array, where the C library allows it.

By default glibc returns each large block to the system, and faulting it back in takes a sixth of
a summary's time. Only Sumlens's own processes ask for this; a program that imports it is left be.
"""

import ctypes
import platform

_TRIM_THRESHOLD, _MMAP_THRESHOLD, _ARENA_MAX = -1, -3, -8  # from malloc.h


def keep_freed_memory() -> None:
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_MMAP_THRESHOLD, 4 << 20)  # above a summary's arrays, below a topic model's
        mallopt(_TRIM_THRESHOLD, 32 << 20)
        mallopt(_ARENA_MAX, 1)  # or each thread would keep, and fault in, memory of its own
