"""Write a file whole or not at all."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sentikit.errors import InputError

_scratches: set[Path] = set()
_undoings: list[Callable[[], None]] = []


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn the system's refusal to write `path` into our own error."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(
            f"Cannot write {path}: {error.strerror or error}.",
            fix="Choose a place that you can write to, and close any program that has it open.",
        ) from error


@contextmanager
def replacing(path: Path, *, rehearse: bool = False) -> Iterator[Path]:
    """Yield a scratch path to write, which takes the place of `path` if all goes well.

    To `rehearse` is to find out whether that would work, and to leave nothing behind.
    """
    with writing(path):
        if path.is_dir():
            raise InputError(f"Cannot write {path}: it is a folder.", fix="Name a file.")
        if path.exists() and not path.is_file():  # A device or a pipe must not be replaced.
            yield path
            return
        target = path.resolve()
        folder = next(parent for parent in target.parents if parent.exists())
        scratch = folder / f".sentikit-{secrets.token_hex(6)}.part"
        _scratches.add(scratch)
        try:
            scratch.touch()
            yield scratch
            if not rehearse:
                target.parent.mkdir(parents=True, exist_ok=True)
                scratch.replace(target)
        finally:
            _remove(scratch)


@contextmanager
def undoing(undo: Callable[[], None]) -> Iterator[None]:
    """Call `undo` on the way out, or in `abandon`. It may be called twice."""
    _undoings.append(undo)
    try:
        yield
    finally:
        undo()
        _undoings.remove(undo)


def abandon() -> None:
    """Remove every half-written file, just before the process is ended."""
    for undo in _undoings[::-1]:
        undo()
    for scratch in list(_scratches):
        _remove(scratch)


def _remove(scratch: Path) -> None:
    with suppress(OSError):
        scratch.unlink()
    _scratches.discard(scratch)
