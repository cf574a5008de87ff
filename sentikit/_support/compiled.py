"""Loops that numba compiles when they are first called.

Loading numba takes half a second. So for a few short texts the same functions run as plain Python,
and give the same numbers.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])

HELPERS: list[Callable[..., Any]] = []  # Those that numba has not been told of yet.
_interpreting = ContextVar("interpreting", default=False)
_characters_left = 5_000  # For the process. Past this, loading numba is quicker than Python.


def compiled(loop: F) -> F:
    """Compile `loop`. It may not allocate arrays, and checks no bounds: its caller does both."""

    @wraps(loop)
    def run(*arguments: Any) -> Any:
        if _interpreting.get():
            return loop(*arguments)
        from sentikit._support.compiler import dispatcher

        return dispatcher(loop)(*arguments)

    return cast(F, run)


def helper(function: F) -> F:
    """Let compiled loops call `function`."""
    HELPERS.append(function)
    return function


def interpreting() -> bool:
    """Whether loops are running as plain Python."""
    return _interpreting.get()


@contextmanager
def interpreted_if_quicker(characters: int) -> Iterator[None]:
    """Run the loops as plain Python, if a job on this many `characters` then ends sooner."""
    global _characters_left
    _characters_left -= characters
    token = _interpreting.set(
        _characters_left >= 0 and "sentikit._support.compiler" not in sys.modules
    )
    try:
        yield
    finally:
        _interpreting.reset(token)
