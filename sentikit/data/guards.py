"""Refuse data that will not fit in memory, cannot be opened, or is damaged."""

import io
import os
import sys
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import IO, Any

from sentikit import limits
from sentikit.errors import InputError

BYTES_PER_CELL = 8
_ZIP64_END_BYTES = 98
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


@cache
def memory_bytes() -> int:
    """Return the most memory that this process could have, as far as the system reports it."""
    sizes = [sys.maxsize]
    if sys.platform != "win32":
        import resource

        sizes.append(os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES"))
        sizes.append(resource.getrlimit(resource.RLIMIT_AS)[0])
    for path in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):
            sizes.append(int(Path(path).read_bytes()))
    return min(size for size in sizes if size > 0)


def check_memory(size: int, name: str) -> None:
    """Refuse `size` bytes of data that clearly will not fit in memory."""
    if size * limits.MEMORY_PER_BYTE > memory_bytes():
        raise InputError(
            f"{name} holds at least {size / 1e9:.1f} GB, past the limit of what can be read "
            f"into this machine's {memory_bytes() / 1e9:.1f} GB of memory.",
            fix="Use --scheduler local, which works through CSV, JSON Lines or Parquet in parts.",
        )


def check_cells(rows: int, columns: int, name: str) -> None:
    """Refuse a table that is past the limits, before its cells are made."""
    if columns > limits.TABLE_COLUMNS:
        raise InputError(
            f"{name} has {columns:,} columns, past the limit of {limits.TABLE_COLUMNS:,}.",
            fix="Check --delimiter. For so many features, use LIBSVM's sparse format.",
        )
    fix = "Keep only the rows and columns that you need, or use LIBSVM's sparse format."
    limits.check_dense(rows, columns, name, fix)
    check_memory(rows * columns * BYTES_PER_CELL, name)


def open_zip(stream: IO[bytes], name: str) -> zipfile.ZipFile:
    """Open a zip file, unless the sizes that it declares are past the limits."""
    packed = stream.seek(0, io.SEEK_END)
    # Listing millions of members is slow, so first look up their number in the ZIP64 end record.
    stream.seek(max(0, packed - _ZIP64_END_BYTES))
    if (end := stream.read()).startswith(b"PK\6\6"):
        check_members(int.from_bytes(end[32:40], "little"), name)
    archive = zipfile.ZipFile(stream)
    check_members(len(archive.infolist()), name)
    limits.check_unpacked(sum(member.file_size for member in archive.infolist()), packed, name)
    return archive


def check_members(count: int, name: str) -> None:
    """Refuse an archive or a folder with too many files."""
    if count > limits.ARCHIVE_MEMBERS:
        raise InputError(
            f"{name} is past the limit of {limits.ARCHIVE_MEMBERS:,} members.",
            fix="Put the texts in a table, such as CSV or Parquet.",
        )


def read_whole(stream: Any, name: str) -> bytes:
    """Read a stream of unknown length, unless it will not fit in memory."""
    whole = io.BytesIO()
    while chunk := stream.read(1 << 22):
        whole.write(chunk)
        check_memory(whole.tell(), name)
    return whole.getvalue()


def read_bytes(path: Path, name: str) -> bytes:
    """Read a file or a pipe."""
    with opening(name), path.open("rb") as stream:
        check_memory(path.stat().st_size, name)
        return stream.read() if path.is_file() else read_whole(stream, name)


@contextmanager
def opening(name: str) -> Iterator[None]:
    """Turn an OSError into an InputError."""
    try:
        yield
    except OSError as error:
        raise InputError(
            f"Cannot read {error.filename or name}: {error.strerror or error}.",
            fix="Check that it exists and that you may read it.",
        ) from error


@contextmanager
def parsing(name: str, kind: str) -> Iterator[None]:
    """Report any error from a library as a damaged file, since each has its own error types."""
    try:
        yield
    except (InputError, KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    except BaseException as error:  # A panic in a Rust library is not an Exception.
        raise InputError(
            f"{name} cannot be read as {kind}: {cause_of(error)}.",
            fix="It may be damaged or cut off. Fetch or save it again.",
        ) from error


def cause_of(error: BaseException) -> str:
    """Return the start of a library's error message, on one line."""
    return " ".join(str(error).split())[:300].rstrip(".") or type(error).__name__
