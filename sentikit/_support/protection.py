"""Never replace a command's input, a read-only file, or a file that the user has changed.

Inside `protecting_inputs`, an audit hook (PEP 578) sees each file that Python opens for reading,
so readers need no code of their own. Files are compared by device and inode, which sees through
links. Outside it, a program may load a model and save it in the same place.

The digest of each output is recorded in the user's state folder, so nothing is left beside the
output, and the record survives a program that saves by renaming, as Excel does.
"""

import hashlib
import os
import shutil
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any, TypeAlias

from sentikit._support.progress import tell
from sentikit.errors import InputError

_File: TypeAlias = str | Path | int  # A path, or the descriptor of standard input.
_Identity: TypeAlias = tuple[int, int] | str


@dataclass
class _FilesInUse:
    inputs: set[_File] = field(default_factory=set)
    outputs: dict[_Identity, Path] = field(default_factory=dict)


class _OutputIsInput(BaseException):
    """Not an Exception, which a reader would catch and report as a damaged file."""


_in_use: _FilesInUse | None = None


@contextmanager
def protecting_inputs() -> Iterator[None]:
    """Raise InputError as soon as one file is known to be both an input and an output."""
    _install_hook()
    try:
        with _recording_in(_FilesInUse()):
            with suppress(AttributeError, OSError, ValueError):  # There may be no standard input.
                mark_input(sys.stdin.fileno())
            yield
    except _OutputIsInput as clash:
        raise InputError(
            f"Writing {clash} would replace an input of this command.",
            fix="Choose another name for the output.",
        ) from None


def not_inputs() -> AbstractContextManager[None]:
    """Let a writer read the files that it is about to replace."""
    return _recording_in(None)


def mark_input(file: _File) -> None:
    """Record an input. Call this only for a file that native code or another process opens."""
    if in_use := _in_use:
        in_use.inputs.add(file)
        _check(file, in_use.outputs)


def mark_outputs(paths: Iterable[Path]) -> None:
    """Record files that will be replaced or removed. Refuse any that has been read."""
    if in_use := _in_use:
        existing = {identity: path for path in paths if (identity := _identity(path))}
        in_use.outputs |= existing
        for file in list(in_use.inputs):
            _check(file, existing)


def _check(file: _File, outputs: dict[_Identity, Path]) -> None:
    if outputs and (identity := _identity(file)) and identity in outputs:
        raise _OutputIsInput(outputs[identity])


def _identity(file: _File) -> _Identity | None:
    """Identify a regular file. Writing to a terminal or a pipe destroys nothing."""
    try:
        status = os.stat(file)  # noqa: PTH116
    except (OSError, ValueError):
        return None
    if not stat.S_ISREG(status.st_mode):
        return None
    if status.st_ino:
        return status.st_dev, status.st_ino
    # Some network drives give every file inode 0.
    return None if isinstance(file, int) else os.path.normcase(os.path.realpath(file))


@contextmanager
def _recording_in(record: _FilesInUse | None) -> Iterator[None]:
    global _in_use
    previous, _in_use = _in_use, record
    try:
        yield
    finally:
        _in_use = previous


@cache  # A hook cannot be removed, so add it only once.
def _install_hook() -> None:
    sys.addaudithook(_on_event)


def _on_event(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open":
        file, _, flags = arguments
        if not isinstance(file, int) and not flags & (os.O_WRONLY | os.O_RDWR):
            mark_input(os.fsdecode(file))


def digest(path: Path) -> str:
    """Return the SHA-256 of a file that may be about to be replaced."""
    with not_inputs(), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def refuse_read_only(path: Path) -> None:
    """Renaming would replace a read-only file, but its owner meant it to stay."""
    if path.is_file() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise InputError(
            f"Cannot write {path}: it is read-only.",
            fix="Choose another name, or make it writable.",
        )


def check_replaceable(path: Path, editable: bool) -> None:
    """Refuse an input, a read-only file, or an `editable` one that changed since we wrote it."""
    mark_outputs([path])
    refuse_read_only(path)
    if editable and _has_content(path) and _recorded(path) not in (None, digest(path)):
        raise InputError(
            f"Cannot write {path}: it has been changed since sentikit wrote it.",
            fix="Choose another name, or delete it if you no longer need those changes.",
        )


def back_up_unknown(path: Path, new_digest: str) -> None:
    """Keep a copy of a file that we have no record of: it may hold someone's work."""
    if _has_content(path) and _recorded(path) is None and digest(path) != new_digest:
        copies = (path.with_stem(f"{path.stem}.backup-{n}") for n in count(1))
        copy = next(copy for copy in copies if not os.path.lexists(copy))
        with not_inputs():
            shutil.copy2(path, copy)
        tell([f"{path.name} already existed, so the old file is kept as {copy.name}."])


def record(path: Path, new_digest: str) -> None:
    """Remember what we wrote. Without a record, the next run keeps a backup."""
    with suppress(OSError):
        _record_of(path).parent.mkdir(parents=True, exist_ok=True)
        _record_of(path).write_text(new_digest, encoding="ascii")


def _has_content(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


def _recorded(path: Path) -> str | None:
    try:
        return _record_of(path).read_text(encoding="ascii") or None
    except OSError:
        return None


def _record_of(path: Path) -> Path:
    from platformdirs import user_state_path

    place = os.fsencode(os.path.normcase(path.resolve()))
    return user_state_path("sentikit") / "written" / hashlib.sha256(place).hexdigest()
