"""Read a file that may be compressed, in memory and within the limits."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
from collections.abc import Callable
from typing import IO, Any

from sentikit import limits
from sentikit.data.guards import parsing, read_whole
from sentikit.errors import InputError

_ZIP64_END_BYTES = 98


def _open_zstd(stream: IO[bytes]) -> Any:
    import pyarrow

    return pyarrow.CompressedInputStream(stream, "zstd")


_COMPRESSIONS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9](1AY&SY|\x17rE8P)": bz2.open,
    rb"\xfd7zXZ": lzma.open,
    rb"\x28\xb5\x2f\xfd": _open_zstd,
}


class Unpacked(io.RawIOBase):
    """The contents of a file of `packed` bytes, which may be compressed."""

    def __init__(self, stream: IO[bytes], packed: int, name: str) -> None:
        start = stream.read(10)
        stream.seek(0)
        opener = next((f for mark, f in _COMPRESSIONS.items() if re.match(mark, start)), None)
        self.compressed = opener is not None
        self._stream = opener(stream) if opener else stream
        self._packed, self._name, self.size = packed, name, 0

    def read(self, size: int = 1 << 20, /) -> bytes:
        chunk: bytes = self._stream.read(size)
        self.size += len(chunk)
        limits.check_unpacked(self.size, self._packed, self._name)
        return chunk


def unpack(data: bytes, name: str) -> bytes:
    """Return `data`, decompressed if it is compressed."""
    with parsing(name, "a compressed file"):
        stream = Unpacked(io.BytesIO(data), len(data), name)
        return read_whole(stream, name) if stream.compressed else data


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
