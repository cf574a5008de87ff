"""How a command starts and ends: our bugs, a closed pipe, a full disk and Ctrl-C."""

import errno
import gc
import io
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress

from sentikit._support import files

_BUG, _REFUSED, _INTERRUPTED = 1, 2, 130
_DISK_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_OBJECTS_BETWEEN_COLLECTIONS = 2_000_000  # Python's default of 700 slows start-up by a fifth.
_GIL_WAIT_SECONDS = 0.0002  # By default, a thread waits up to 5 ms after each compiled loop.


def supervise(app: Callable[[], object]) -> None:
    """Run `app` in a thread. A compiled loop cannot be interrupted, but waiting for one can."""
    if sys.getfilesystemencoding() == "ascii":  # Arguments and file names would be garbled.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", "-m", "sentikit", *sys.argv[1:]])
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(
                encoding=None if stream.isatty() else "utf-8", errors="backslashreplace"
            )
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    sys.setswitchinterval(_GIL_WAIT_SECONDS)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # --jobs runs our own threads.
    status: list[int] = []
    worker = threading.Thread(target=lambda: status.append(_run(app)), daemon=True)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Treat `kill` like Ctrl-C.
    try:
        worker.start()
        while worker.is_alive():
            worker.join(0.2)  # On Windows, only a wait with a time-out lets Ctrl-C through.
    except KeyboardInterrupt:
        for each in (signal.SIGINT, signal.SIGTERM):  # A second one must not stop the clean-up.
            signal.signal(each, signal.SIG_IGN)
        with suppress(OSError):
            os.write(2, b"\nInterrupted.\n")
        _discard_output(2)  # The command may print errors as its files and workers disappear.
        files.abandon()
        os._exit(_INTERRUPTED)
    if status[0] or "distributed" in sys.modules:
        _discard_output(1)  # Python would retry, and report, a write that has failed.
        sys.exit(status[0])
    os._exit(0)  # All is written; freeing millions of objects one by one would only take time.


def _run(app: Callable[[], object]) -> int:
    """Run `app` and flush its output. Return the exit status."""
    status = 0
    try:
        try:
            app()
        except SystemExit as stop:
            status = int(stop.code or 0)
        print(end="", flush=True)
    except BaseException as error:
        if files.is_closed_pipe(error):
            return status
        if isinstance(error, OSError) and error.errno in _DISK_FULL:
            status = _REFUSED
            message = (
                f"Error: Cannot write {error.filename or 'the output'}: {error.strerror}.\n"
                "Free some space, or write to another disk."
            )
        else:
            status = _BUG
            message = traceback.format_exc()
            message += "This is a bug in sentikit. Please report it, with the lines above."
        with suppress(OSError):  # Standard error may be on the full disk too.
            print(message, file=sys.stderr, flush=True)
    return status


def _discard_output(descriptor: int) -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
