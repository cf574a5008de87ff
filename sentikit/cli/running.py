"""How a command starts and ends: our errors, a closed pipe, and Ctrl-C."""

import gc
import io
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress

from sentikit._io import files

_BUG, _INTERRUPTED = 1, 130
_OBJECTS_BETWEEN_COLLECTIONS = 500_000  # At Python's 700, a fifth of start-up is collecting.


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
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # --jobs runs our own threads.
    status: list[int] = []
    worker = threading.Thread(target=lambda: status.append(_run(app)), daemon=True)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Tidy up then, too.
    try:
        worker.start()
        while worker.is_alive():
            worker.join(0.2)  # On Windows, only a wait with a time-out lets Ctrl-C through.
    except KeyboardInterrupt:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # A second Ctrl-C must not stop the tidying.
        os.write(2, b"\nInterrupted.\n")
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # The command may fail as its workers go.
        files.abandon()
        os._exit(_INTERRUPTED)
    if status[0] or "distributed" in sys.modules:
        sys.exit(status[0])
    os._exit(0)  # All is written; freeing millions of objects one by one would only take time.


def _run(app: Callable[[], object]) -> int:
    status = 0
    try:
        app()
    except SystemExit as stop:
        status = int(stop.code or 0)
    except BaseException:
        traceback.print_exc()
        print("This is a bug in sentikit. Please report it, with the lines above.", file=sys.stderr)
        status = _BUG
    for stream in (sys.stdout, sys.stderr):
        with suppress(BrokenPipeError):
            stream.flush()
    return status
