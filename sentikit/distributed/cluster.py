"""The few things that we ask of Dask, which does all the scheduling, spilling and retrying."""

import time
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeAlias
from uuid import uuid4
from weakref import WeakSet

from sentikit._support.progress import track
from sentikit._support.threads import release_freed_memory
from sentikit._version import __version__
from sentikit.errors import InputError

if TYPE_CHECKING:  # Dask is an extra, so each function imports what it needs.
    from distributed import Client

Future: TypeAlias = Any  # A result that stays on the workers until it is asked for.

WAIT_SECONDS = 10  # For a first worker to join.
_FAN_IN = 8  # How many results one task combines.
_CROWDED = 0.6  # Of a worker's memory limit. By default Dask spills from 0.7, down to this.


class Workers:
    """Runs tasks that Dask can always repeat, so that a worker that dies costs only time."""

    def __init__(self, client: "Client") -> None:
        self.client = client
        self.started: WeakSet[Future] = WeakSet()

    def submit(self, work: Callable[..., Any], *given: Any, urgency: int = 0) -> Future:
        """Start `work(*given)`. Urgent tasks go first: they free what earlier ones made."""
        key = f"{work.__name__.strip('_')}-{uuid4().hex}"
        future = self.client.submit(_run, __version__, work, *given, key=key, priority=urgency)
        self.started.add(future)
        return future

    def share(self, value: Any) -> Future:
        """Send `value` once, for many tasks. What `scatter` sends is lost with its worker."""
        return self.submit(_shared, value)

    def wait(self, futures: Sequence[Future], doing: str) -> None:
        """Show progress until all are done, or raise the first failure."""
        from distributed import as_completed

        for future in track(as_completed(futures, loop=self.client.loop), doing, len(futures)):
            if future.status != "finished":
                future.result()

    def gather(self, futures: Sequence[Future], doing: str) -> list[Any]:
        """Return the results, in order."""
        self.wait(futures, doing)
        return list(self.client.gather(futures))

    def each(
        self, doing: str, work: Callable[..., Any], tasks: Iterable[tuple[Any, ...]], *shared: Any
    ) -> list[Any]:
        """Return `work(*task, *shared)` for each of `tasks`. What they share is sent once."""
        sent = list(map(self.share, shared))
        return self.gather([self.submit(work, *task, *sent, urgency=1) for task in tasks], doing)

    def neighbours(self, futures: Sequence[Future]) -> list[list[list[int]]]:
        """For each worker, group the places of the results it holds, so that none need move."""
        holders, threads = self.client.who_has(futures), self.client.nthreads()
        held: dict[str, list[int]] = defaultdict(list)
        for place, future in enumerate(futures):
            choices = holders.get(future.key) or [""]
            held[min(choices, key=lambda worker: len(held.get(worker, ())))].append(place)
        return [
            _runs(own, min(_FAN_IN, -(-len(own) // threads.get(worker, len(own)))))
            for worker, own in held.items()
        ]

    def reduce(self, combine: Callable[[list[Any]], Any], futures: list[Future]) -> Future:
        """Combine results in a tree, on the workers."""
        while len(futures) > 1:
            futures = [self.submit(combine, run, urgency=2) for run in _runs(futures, _FAN_IN)]
        return futures[0]


@contextmanager
def working(client: "Client") -> Iterator[Workers]:
    """Check that `client` can do our work; explain its failures; and leave no task running."""
    from distributed import Client, KilledWorker
    from distributed.comm.core import CommClosedError

    if not isinstance(client, Client) or client.asynchronous or client.status != "running":
        raise InputError(
            f"client cannot be {client!r:.80}.",
            fix="Give an open distributed.Client, such as Client('tcp://HOST:8786').",
        )
    cluster = Workers(client)
    try:
        _check_versions(client)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            yield cluster
    except KilledWorker as error:
        raise InputError(
            "Several workers died on the same task, most likely for want of memory.",
            fix="Give each worker more memory, or raise --min-df, or lower --ngrams or --keep.",
        ) from error
    except (CancelledError, CommClosedError, RuntimeError, OSError) as error:
        if client.status == "running" and not isinstance(error, CancelledError | CommClosedError):
            raise
        raise InputError(
            "The Dask scheduler went away, or cancelled the work.",
            fix="See its log, then run the command again.",
        ) from error
    finally:
        for future in list(cluster.started):  # A traceback would keep them alive.
            future.release()


def _check_versions(client: "Client") -> None:
    def installed() -> str | None:  # Nested, so that it travels whole to where we are missing.
        try:
            return str(__import__("sentikit").__version__)
        except (ImportError, AttributeError):
            return None

    due = time.monotonic() + WAIT_SECONDS
    while not client.nthreads():
        if time.monotonic() > due:
            raise InputError(
                f"The Dask scheduler has no workers, after {WAIT_SECONDS} seconds.",
                fix="Start one with `dask worker ADDRESS`, then run the command again.",
            )
        time.sleep(0.1)
    # The scheduler unpickles tasks, so it needs the package too.
    _require_version("The Dask scheduler", client.run_on_scheduler(installed), __version__)
    for address, version in client.run(installed, on_error="ignore").items():
        _require_version(f"The worker at {address}", version, __version__)


def _require_version(who: str, theirs: str | None, ours: str) -> None:
    if theirs != ours:
        has = "no sentikit" if theirs is None else f"sentikit {theirs}"
        raise InputError(
            f"{who} has {has}, but the client has sentikit {ours}.",
            fix="Install the same version on the scheduler and every worker, and restart them.",
        )


def _run(version: str, work: Callable[..., Any], *given: Any) -> Any:
    from distributed import get_worker

    _require_version("A worker that joined late", __version__, version)
    # glibc keeps freed arrays for reuse, but Dask counts them, and would spill for nothing.
    worker = get_worker()
    limit = worker.memory_manager.memory_limit
    if limit and worker.monitor.get_process_memory() > _CROWDED * limit:
        release_freed_memory()
    return work(*given)


def _shared(value: Any) -> Any:
    return value


def _runs(items: list[Any], size: int) -> list[list[Any]]:
    return [items[start : start + size] for start in range(0, len(items), size)]
