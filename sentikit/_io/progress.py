"""Notes and progress on standard error. The library is silent until the CLI calls `switch_on`."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

from sentikit._io.escape import visible

T = TypeVar("T")

_QUIET_SECONDS = 1.0  # Work that ends sooner shows nothing.
_LOG_SECONDS = 5.0  # The gap between lines when standard error is not a terminal.
_CLEAR_LINE = "\r\x1b[K"
_on = False


def switch_on() -> None:
    """Show notes and progress from here on."""
    global _on
    _on = True


def note(message: str) -> None:
    """Tell the user something that is not a result."""
    if _on:
        start = _CLEAR_LINE if sys.stderr.isatty() else ""
        print(start + visible(message), file=sys.stderr, flush=True)


def tell(notes: Iterable[str]) -> None:
    """Show what was assumed or left out."""
    for message in notes:
        note(f"Note: {message}")


def track(items: Iterable[T], doing: str, total: int | None = None) -> Iterator[T]:
    """Yield `items`, showing how many are done."""
    terminal = _on and sys.stderr.isatty()
    due, shown = time.monotonic() + (_QUIET_SECONDS if terminal else _LOG_SECONDS), False
    try:
        for done, item in enumerate(items, 1):
            yield item
            if _on and time.monotonic() >= due and (shown or done != total):
                line = visible(f"{doing}: {done:,}" + (f" of {total:,}" if total else ""))
                sys.stderr.write(_CLEAR_LINE + line if terminal else line + "\n")
                sys.stderr.flush()
                due, shown = time.monotonic() + (0.1 if terminal else _LOG_SECONDS), True
    finally:
        if terminal and shown:
            sys.stderr.write(_CLEAR_LINE)
