"""Loops that numba compiles when they are first called, and caches on disk.

numba renews a loop's cached code only when the loop's own file changes. So a loop may use no
constant or helper from another file: pass it as an argument. A test checks this.

Loading numba takes half a second. So for a few short texts the same functions run as plain Python,
and give the same numbers.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import wraps
from pickle import UnpicklingError
from threading import Lock
from typing import Any, TypeVar, cast

from sentikit._support.progress import note

F = TypeVar("F", bound=Callable[..., Any])

_helpers: list[Callable[..., Any]] = []  # Those that numba has not been told of yet.
_dispatchers: dict[Callable[..., Any], Any] = {}  # The compiled form of each loop.
_lock = Lock()
_interpreting = ContextVar("interpreting", default=False)
_characters_left = 5_000  # For the process. Past this, loading numba is quicker than Python.


def compiled(loop: F) -> F:
    """Compile `loop`, free of the GIL. It checks no bounds, so its caller must."""

    @wraps(loop)
    def run(*arguments: Any) -> Any:
        if _interpreting.get():
            return loop(*arguments)
        try:
            return _dispatcher(loop)(*arguments)
        except (OSError, EOFError, UnpicklingError):  # From the cache, before the loop began.
            return _without_cache(loop)(*arguments)

    return cast(F, run)


def helper(function: F) -> F:
    """Let the compiled loops of the same file call `function`."""
    _helpers.append(function)
    return function


def interpreting() -> bool:
    """Whether loops are running as plain Python."""
    return _interpreting.get()


@contextmanager
def interpreted_if_quicker(characters: int) -> Iterator[None]:
    """Run the loops as plain Python, if a job on this many `characters` then ends sooner."""
    global _characters_left
    _characters_left -= characters
    token = _interpreting.set(_characters_left >= 0 and not _dispatchers)
    try:
        yield
    finally:
        _interpreting.reset(token)


def _dispatcher(loop: Callable[..., Any]) -> Any:
    from numba import njit
    from numba.extending import register_jitable

    with _lock:
        while _helpers:
            register_jitable(_helpers.pop())
        if loop not in _dispatchers:
            if not _dispatchers:
                _announce_compiling()
            try:
                _dispatchers[loop] = njit(nogil=True, cache=True)(loop)
            except RuntimeError:  # No folder is writable.
                _without_cache(loop)
        return _dispatchers[loop]


def _without_cache(loop: Callable[..., Any]) -> Any:
    from numba import njit

    note(
        "The cache of compiled loops could not be used. If this happens again, set "
        "NUMBA_CACHE_DIR to a writable folder with free space."
    )
    with suppress(OSError, RuntimeError):
        njit(cache=True)(loop).recompile()  # This empties the loop's cache, for the next run.
    _dispatchers[loop] = njit(nogil=True)(loop)
    return _dispatchers[loop]


def _announce_compiling() -> None:
    """Explain the pause of a first run, in which even the first loop is not in the cache."""
    from numba.core import event

    class Notice(event.Listener):
        def on_start(self, _: object) -> None:
            if len(_dispatchers) == 1:
                note("Compiling the inner loops for this machine. Each is compiled only once.")

        def on_end(self, _: object) -> None:
            """Do nothing."""

    event.register("numba:compile", Notice())
