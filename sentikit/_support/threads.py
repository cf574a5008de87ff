"""Spread independent work over threads. The compiled loops release the GIL."""

import ctypes
import os
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from threading import local
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

_AHEAD = 3  # Items for each thread, so that results do not pile up in memory.
_thread = local()


def cores() -> int:
    """Return the number of cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def workers_for(jobs: int | None) -> int:
    """Read `jobs` as scikit-learn reads `n_jobs`: −1 is every core, and −2 all but one."""
    return max(cores() + 1 + (jobs or -1), 1) if jobs is None or jobs <= 0 else jobs


def in_threads(work: Callable[[T], R], items: Sequence[T], jobs: int | None) -> Iterator[R]:
    """Yield `work(item)` for each item, in order. `jobs=None` uses every core.

    Work that is itself spread runs its own parts in turn, so that threads do not multiply.
    """
    workers = min(workers_for(jobs), len(items))
    if workers <= 1 or getattr(_thread, "is_worker", False):
        yield from map(work, items)
        return
    pool = ThreadPoolExecutor(workers, initializer=lambda: setattr(_thread, "is_worker", True))
    try:
        waiting = deque[Future[R]]()
        for item in items:
            waiting.append(pool.submit(work, item))
            if len(waiting) > _AHEAD * workers:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def release_freed_memory() -> None:
    """Return what has been freed. Other systems' allocators have no such call."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
