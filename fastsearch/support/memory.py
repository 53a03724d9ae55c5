"""How the C library treats memory that is freed."""

import ctypes
import sys
from contextlib import suppress

_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3
_LARGEST_FROM_THE_HEAP = 32 << 20


def keep_freed_memory(most: int = 96 << 20) -> None:
    """Every batch makes the same arrays again. glibc would hand them back each time, and fault their pages in anew."""
    if sys.platform == "linux":
        with suppress(OSError, AttributeError):
            set_option = ctypes.CDLL(None).mallopt
            set_option(_TRIM_THRESHOLD, most)
            set_option(_MMAP_THRESHOLD, _LARGEST_FROM_THE_HEAP)
