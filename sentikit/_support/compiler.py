"""Compile loops with numba: cached on disk, and free of the GIL."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import Lock
from typing import Any

import numba
from numba.core import event
from numba.core.caching import FunctionCache
from numba.extending import register_jitable

from sentikit._support.compiled import HELPERS
from sentikit._support.progress import note

_COMPILING = "Compiling the inner loops for this machine."
_SET_CACHE = "To do it only once, set NUMBA_CACHE_DIR to a writable folder with free space."

_dispatchers: dict[Callable[..., Any], Callable[..., Any]] = {}
_lock = Lock()


def dispatcher(loop: Callable[..., Any]) -> Callable[..., Any]:
    """Return the compiled form of `loop`."""
    with _lock:
        while HELPERS:
            register_jitable(_nrt=False)(HELPERS.pop())
        if loop not in _dispatchers:
            # Without numba's memory management and C entry points, it compiles in half the time.
            made = numba.njit(nogil=True, _nrt=False, no_cfunc_wrapper=True)(loop)
            try:
                made._cache = _TolerantCache(loop)  # What cache=True does, with our class.
            except RuntimeError:  # No folder is writable, so each run compiles afresh.
                _notice.can_cache = False
            _dispatchers[loop] = made
        return _dispatchers[loop]


class _TolerantCache(FunctionCache):
    """A damaged cache or a full disk costs a compilation, but does not stop the program."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            # The public method first imports the rest of the compiler, which our loops do not call.
            return self._load_overload(sig, target_context)
        except Exception:  # Unpickling damaged bytes can raise nearly anything.
            self._remove_index()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        try:
            super().save_overload(sig, data)
        except Exception:  # Saving reads the index too.
            self._remove_index()  # It may now point to code from an older version.
            note(f"The compiled loops could not be saved. {_SET_CACHE}")

    def _remove_index(self) -> None:
        with suppress(OSError):
            Path(self._cache_file._index_path).unlink()


class _CompileNotice(event.Listener):
    """Explains the long pause of the first run. Later runs compile a few loops at most."""

    can_cache = True

    def on_start(self, _: object) -> None:
        if not self.can_cache:
            note(f"{_COMPILING} {_SET_CACHE}")
        elif _is_first_compilation():
            note(f"{_COMPILING} Each is compiled once, when it is first needed.")

    def on_end(self, _: object) -> None:
        """Do nothing."""


def _is_first_compilation() -> bool:
    """Whether nothing was compiled since installing. A marker in the cache remembers the answer."""
    installed = int(Path(__file__).stat().st_mtime)
    try:
        cache = Path(FunctionCache(dispatcher).cache_path)
        (cache / f"compiled-{installed}-{numba.__version__}").touch(exist_ok=False)
    except (OSError, RuntimeError) as error:
        return not isinstance(error, FileExistsError)
    return True


event.register("numba:compile", _notice := _CompileNotice())
