"""Stop a command from overwriting a file that it reads.

Inside `protecting_inputs`, an audit hook (PEP 578) sees each file that Python opens for reading,
so readers need no code of their own. Files are compared by device and inode, which sees through
links. Outside it nothing is checked: a program may load a model and save it in the same place.
"""

import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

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


@contextmanager
def not_inputs() -> Iterator[None]:
    """Let a writer read the files that it is about to replace."""
    with _recording_in(None):
        yield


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
