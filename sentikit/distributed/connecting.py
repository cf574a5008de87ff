"""What `--scheduler` does: start a cluster on this machine, or join one."""

import logging
import shutil
import signal
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing import resource_tracker
from typing import Any

from sentikit._support.files import undoing
from sentikit._support.threads import cores, workers_for
from sentikit._support.validation import check_settings
from sentikit.errors import InputError

_CONNECT_SECONDS = 5
_WORKER_BYTES = 1_500_000_000  # The least memory that a local worker should have.
_LOOPBACK = "127.0.0.1"
_ENVIRONMENT = "distributed.nanny.pre-spawn-environ"
# With Dask's default, glibc returns each freed array to the system, which doubles the run time.
_MALLOC = {"MALLOC_TRIM_THRESHOLD_": 64 << 20, "MALLOC_MMAP_THRESHOLD_": 32 << 20}


@contextmanager
def connect(scheduler: str, jobs: int | None = None) -> Iterator[Any]:
    """Yield a Dask client of `scheduler`: an address, or "local" to start `jobs` workers here."""
    check_settings(jobs=jobs)
    try:
        import distributed  # noqa: F401
    except ImportError:
        raise InputError(
            "--scheduler needs Dask, which is not installed.",
            fix="Install sentikit with its dask extra, or run: pip install 'dask[distributed]'",
        ) from None
    for name in ("distributed", "distributed.client"):  # We explain failures ourselves.
        logging.getLogger(name).setLevel(logging.CRITICAL)
    with _start(jobs) if scheduler == "local" else _join(scheduler, jobs) as client:
        yield client


@contextmanager
def _join(address: str, jobs: int | None) -> Iterator[Any]:
    from distributed import Client

    host, _, port = address.rpartition("://")[2].rpartition(":")
    if not (host and port.isdecimal() and int(port) < 2**16):
        raise InputError(
            f"--scheduler cannot be {address!r}.",
            fix="Give local, or the address that `dask scheduler` prints: tcp://HOST:PORT.",
        )
    if jobs is not None:
        raise InputError(
            "--jobs cannot change a cluster that is already running.",
            fix="Leave it out, and start more or fewer workers.",
        )
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise InputError(
            f"Cannot reach a Dask scheduler at {address}: {str(error).rstrip('.')}.",
            fix="Check that `dask scheduler` is running there, or use --scheduler local.",
        ) from error
    with client:
        yield client


@contextmanager
def _start(jobs: int | None) -> Iterator[Any]:
    """Start one process a core, since parsing holds the GIL. Leave memory for the client too."""
    from distributed.system import MEMORY_LIMIT

    workers = workers_for(jobs) if jobs else max(1, min(cores(), MEMORY_LIMIT // _WORKER_BYTES - 1))
    with ExitStack() as stack:
        with _deaf_to_ctrl_c():
            client = stack.enter_context(local_cluster(workers, MEMORY_LIMIT // (workers + 1)))
        yield client


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """Workers that start in this block inherit the mask, so only their caller handles Ctrl-C."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # Starting it would undo the next line.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


@contextmanager
def local_cluster(workers: int, memory: int) -> Iterator[Any]:
    """Yield a client of `workers` processes on loopback, each limited to `memory` bytes."""
    import dask
    from distributed import Client, LocalCluster

    folder = tempfile.mkdtemp(prefix="sentikit-", dir=dask.config.get("temporary-directory", None))
    environment = dask.config.get(_ENVIRONMENT) | _MALLOC
    with (
        undoing(lambda: shutil.rmtree(folder, ignore_errors=True)),
        dask.config.set({"temporary-directory": folder, _ENVIRONMENT: environment}),
    ):
        cluster = LocalCluster(
            n_workers=0,
            threads_per_worker=1,
            memory_limit=memory,
            host=_LOOPBACK,
            dashboard_address=None,
            silence_logs=logging.CRITICAL,
            scheduler_kwargs={"dashboard": False, "dashboard_address": f"{_LOOPBACK}:0"},
        )
        with undoing(lambda: _close(cluster)), Client(cluster, set_as_default=False) as client:
            cluster.scale(workers)
            client.wait_for_workers(workers)
            yield client


def _close(cluster: Any) -> None:
    with suppress(OSError, RuntimeError):  # Workers also end by themselves when this process does.
        cluster.close(timeout=_CONNECT_SECONDS)
