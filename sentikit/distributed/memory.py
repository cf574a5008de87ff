"""Keep what a worker has freed from counting against its memory limit.

glibc holds on to freed arrays, which makes the next ones quick to get. But Dask judges a worker by
all that its process holds. It would spill everything, gain nothing, and do so again for each task.
"""

from distributed import get_worker

from sentikit._support.threads import release_freed_memory

_CROWDED = 0.6  # Of the limit. By default Dask spills from 0.7, until it is back at this.


def return_freed_memory() -> None:
    """On a worker that is short of memory, hand what is free back to the system."""
    worker = get_worker()
    limit = worker.memory_manager.memory_limit
    if limit and worker.monitor.get_process_memory() > _CROWDED * limit:
        release_freed_memory()
