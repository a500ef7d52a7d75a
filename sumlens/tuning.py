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
    # glibc returns each large block to the system; faulting it back in is a tenth of a summary.
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_MMAP_THRESHOLD, 4 << 20)  # above a summary's arrays, below a topic model's
        mallopt(_TRIM_THRESHOLD, 32 << 20)
        mallopt(_ARENA_MAX, 1)  # or each thread would keep, and fault in, memory of its own
