"""Hand freed memory back to the system.

glibc keeps freed arrays for reuse, but cannot reuse many small ones for one large one. Between the
stages of a large job, that would hold a gigabyte for nothing.
"""

import ctypes
import sys


def release_freed_memory() -> None:
    """Return what has been freed. Other systems' allocators have no such call."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
