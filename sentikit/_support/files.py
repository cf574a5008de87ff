"""Write files whole or not at all.

New files are written in a hidden staging folder beside their destination, then renamed into place.
The writer locks its staging folder. The system releases the lock however the process ends, so the
next writer can tell which staging folders are abandoned, and removes them.
"""

import errno
import os
import shutil
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from sentikit._support.protection import back_up_unknown, check_replaceable, digest, record
from sentikit.errors import InputError

_STAGING_PATTERN = f".sentikit-{'[0-9a-f]' * 12}.part"
_STAGING_MODE = 0o700 if os.name == "posix" else 0o777  # On Windows, files would inherit 0o700.
_clean_ups: list[Callable[[], None]] = []
_renaming = threading.Lock()


def is_closed_pipe(error: BaseException) -> bool:
    """Whether `error` came from writing to a pipe that its reader has closed."""
    if not isinstance(error, OSError):
        return False
    on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
    return on_windows or error.errno == errno.EPIPE


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn an OSError from writing `path` into an InputError."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(
            f"Cannot write {path}: {error.strerror or error}.",
            fix="Choose a place that you can write to, with free space, and close any program "
            "that has it open.",
        ) from error


@contextmanager
def replacing(path: Path, *, editable: bool = True) -> Iterator[Path]:
    """Yield a temporary path to write, which replaces `path` if all goes well.

    An `editable` file is one that people type into. Their changes are never lost.
    """
    with writing(path):
        if _is_stream(path):
            yield path
            return
        target = Path(os.path.realpath(path))
        with staging(target.parent) as stage:
            (temporary := stage / "file").touch()
            yield temporary
            check_replaceable(path, editable)
            if editable:
                back_up_unknown(target, written := digest(temporary))
            keep_mode(target, temporary)
            target.parent.mkdir(parents=True, exist_ok=True)
            temporary.replace(target)
            if editable:
                record(target, written)


def check_output(path: Path, *, editable: bool = True) -> None:
    """Refuse, before the work, a `path` that `replacing` would refuse. Leave nothing behind."""
    with writing(path):
        if not _is_stream(path):
            with staging(Path(os.path.realpath(path)).parent):
                check_replaceable(path, editable)


def _is_stream(path: Path) -> bool:
    """Whether `path` is a device or a pipe, which is written to and never replaced."""
    if path.is_dir():
        raise InputError(f"Cannot write {path}: it is a folder.", fix="Name a file.")
    return path.exists() and not path.is_file()


@contextmanager
def staging(folder: Path) -> Iterator[Path]:
    """Yield an empty temporary folder on the file system of `folder`, which need not exist yet."""
    from filelock import FileLock

    parent = next(place for place in (folder, *folder.absolute().parents) if place.exists())
    remove_abandoned(parent)
    root = parent / f".sentikit-{os.urandom(6).hex()}.part"
    lock = FileLock(root / "lock", thread_local=False)

    def discard() -> None:
        shutil.rmtree(root / "staged", ignore_errors=True)
        lock.release()  # Windows cannot remove an open file.
        shutil.rmtree(root, ignore_errors=True)

    with undoing(discard):
        root.mkdir(_STAGING_MODE)
        with suppress(OSError):  # Where locks do not work, `remove_abandoned` gets none either.
            lock.acquire()
        (root / "staged").mkdir()  # Only now may another writer try the lock.
        yield root / "staged"


def remove_abandoned(folder: Path) -> None:
    """Remove the staging folders that killed processes left in `folder`."""
    from filelock import FileLock

    for root in folder.glob(_STAGING_PATTERN):
        with suppress(OSError):  # This includes the Timeout of a lock that is still held.
            if (root / "staged").is_dir() and not root.is_symlink():
                with FileLock(root / "lock", timeout=0):
                    pass  # Its owner has ended. Nobody uses the same name again.
                shutil.rmtree(root, ignore_errors=True)


def keep_mode(old: Path, new: Path) -> None:
    """Give `new` the permissions of the file that it will replace, if there is one."""
    with suppress(OSError):  # Some file systems have no permissions.
        shutil.copymode(old, new)


def rename_all(moves: Sequence[tuple[Path, Path]]) -> None:
    """Rename each source to its unused destination. After an error or Ctrl-C, undo them all."""
    with _renaming, ExitStack() as undo:
        for source, destination in moves:
            undo.callback(_rename_back, source, destination)
            destination.parent.mkdir(parents=True, exist_ok=True)
            source.replace(destination)
        undo.pop_all()


def _rename_back(source: Path, destination: Path) -> None:
    if destination.exists() and not source.exists():
        destination.replace(source)


@contextmanager
def undoing(undo: Callable[[], None]) -> Iterator[None]:
    """Call `undo` on leaving the block, or in `abandon`. It may be called twice."""
    _clean_ups.append(undo)
    try:
        yield
    finally:
        undo()
        _clean_ups.remove(undo)


def abandon() -> None:
    """Wait for `rename_all` and remove unfinished files. The process must end after this."""
    _renaming.acquire()  # Never released, so that no more renames begin.
    for undo in _clean_ups[::-1]:
        undo()
