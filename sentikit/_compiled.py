"""The one way that loops are compiled: cached on disk, and free of the GIL."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from sentikit._io.progress import note

F = TypeVar("F", bound=Callable[..., Any])


class _Announcer(event.Listener):
    """Explains the pause, once, when a loop is missing from the cache."""

    said = False
    outlook = "Later runs skip this."

    def on_start(self, _: object) -> None:
        if not self.said:
            self.said = True
            note(f"Compiling the inner loops for this machine. {self.outlook}")

    def on_end(self, _: object) -> None:
        """Nothing to add."""


event.register("numba:compile", _announcer := _Announcer())


def compiled(loop: F) -> F:
    """Compile `loop` on its first call. It checks no bounds, so its caller must."""
    try:
        return cast(F, numba.njit(cache=True, nogil=True)(loop))
    except RuntimeError:  # No folder is writable, so each run compiles afresh.
        _announcer.outlook = "To do it only once, set NUMBA_CACHE_DIR to a writable folder."
        return cast(F, numba.njit(nogil=True)(loop))
