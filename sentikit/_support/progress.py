"""Notes and progress on standard error. The library is silent until the CLI calls `switch_on`."""

import os
import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

from sentikit._support.display import visible
from sentikit.errors import abridged

T = TypeVar("T")

_QUIET_SECONDS = 1.0  # Work that ends sooner shows no progress.
_REDRAW_SECONDS = 0.1
_LOG_SECONDS = 5.0  # The gap between lines when standard error is not a terminal.
_on = False
_line_is_drawn = False
_notes_shown: set[str] = set()


def switch_on() -> None:
    """Show notes and progress from here on. Each command calls this as it starts."""
    global _on
    _on = True
    _notes_shown.clear()


def note(message: str) -> None:
    """Tell the user something that is not a result, unless this command already has."""
    if _on and message not in _notes_shown:
        _notes_shown.add(message)
        _erase_line()
        print(visible(message), file=sys.stderr, flush=True)


def tell(notes: Iterable[str]) -> None:
    """Show what was assumed or left out."""
    for message in notes:
        note(f"Note: {abridged(message)}")


def track(items: Iterable[T], doing: str, total: int | None = None) -> Iterator[T]:
    """Yield `items`, showing how many are done."""
    terminal = _on and sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
    due, shown = time.monotonic() + (_QUIET_SECONDS if terminal else _LOG_SECONDS), False
    try:
        for done, item in enumerate(items, 1):
            yield item
            if _on and time.monotonic() >= due and (shown or done != total):
                line = visible(f"{doing}: {done:,}" + (f" of {total:,}" if total else ""))
                if terminal:
                    _draw_line(line)
                else:
                    print(line, file=sys.stderr, flush=True)
                due = time.monotonic() + (_REDRAW_SECONDS if terminal else _LOG_SECONDS)
                shown = True
    finally:
        if shown:
            _erase_line()


def _draw_line(line: str) -> None:
    """Replace the terminal's last line. Rich does so without escape codes on old Windows."""
    from rich.console import Console  # Imported here, so that quick commands never load Rich.
    from rich.control import Control
    from rich.segment import ControlType

    global _line_is_drawn
    console = Console(stderr=True, force_terminal=True)
    console.control(Control(ControlType.CARRIAGE_RETURN, (ControlType.ERASE_IN_LINE, 2)))
    console.out(abridged(line, max(console.width - 1, 20)), end="", highlight=False)
    _line_is_drawn = bool(line)


def _erase_line() -> None:
    if _line_is_drawn:
        _draw_line("")
