"""Spread independent work over threads. The compiled loops release the GIL."""

import ctypes
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from threading import local
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

_thread = local()


def cores() -> int:
    """Return the number of cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def in_threads(work: Callable[[T], R], items: Sequence[T], jobs: int | None) -> Iterator[R]:
    """Yield `work(item)` for each item, in order. `jobs=None` uses every core.

    Work that is itself spread runs its own parts in turn, so that threads do not multiply.
    """
    workers = min(jobs or cores(), len(items))
    if workers <= 1 or getattr(_thread, "is_worker", False):
        yield from map(work, items)
        return
    pool = ThreadPoolExecutor(workers, initializer=lambda: setattr(_thread, "is_worker", True))
    try:
        yield from pool.map(work, items)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def release_freed_memory() -> None:
    """Return what has been freed. Other systems' allocators have no such call."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
