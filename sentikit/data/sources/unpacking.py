"""Read a file that may be compressed, in memory and within the limits."""

import bz2
import gzip
import io
import lzma
import re
from collections.abc import Callable
from typing import IO, Any

from sentikit import limits
from sentikit.data.guards import parsing, read_whole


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
