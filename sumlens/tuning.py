"""Settings for Sumlens's own processes. A program that imports it is left be."""

import atexit
import ctypes
import gc
import platform

_TRIM_THRESHOLD, _MMAP_THRESHOLD, _ARENA_MAX = -1, -3, -8  # from malloc.h


def tune_process() -> None:
    # Looking for cycles among the libraries' objects takes a sixth of a short command's time.
    gc.set_threshold(10_000)
    atexit.register(gc.freeze)
    # glibc returns each large block to the system; faulting it back in is up to a fifth of a view.
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_MMAP_THRESHOLD, 10 << 20)  # above an array of the largest sample
        mallopt(_TRIM_THRESHOLD, 96 << 20)  # what a view of that sample frees
        mallopt(_ARENA_MAX, 1)  # or each thread would keep, and fault in, memory of its own
