"""Zip files, tar files and compressed files, read in memory and within the limits."""

import bz2
import gzip
import io
import lzma
import re
import tarfile
import zipfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import IO, Any

from sentikit import limits
from sentikit._support.model_signature import MANIFEST
from sentikit._support.progress import track
from sentikit.data.guards import check_members, check_memory, open_zip, opening, parsing, read_whole
from sentikit.data.names import UNLABELLED
from sentikit.data.sources.folders import Folder, skipped
from sentikit.errors import InputError

# Every Office or OpenDocument file has one of these. The workbook library judges the rest.
_OFFICE_MEMBERS = {"[Content_Types].xml", "_rels/.rels", "META-INF/manifest.xml"}


def open_archive(path: Path, name: str) -> Folder | None:
    """Return the files in an archive, or None if `path` is some other file."""
    if not path.is_file():  # A pipe can be read only once.
        return None
    with opening(name), path.open("rb") as stream, parsing(name, "a compressed file"):
        start = Unpacked(stream, path.stat().st_size, name)
        block = start.read(tarfile.BLOCKSIZE)
    if block.startswith((b"PK\3\4", b"PK\5\6")) and not start.compressed:
        return _zip(path, name)
    return _tar(path, name) if block[257:263] in (b"ustar\0", b"ustar ") else None


def _zip(path: Path, name: str) -> Folder | None:
    with parsing(name, "a zip file"), path.open("rb") as stream, open_zip(stream, name) as archive:
        members = {_tidy(m.filename): m for m in archive.infolist() if m.filename[-1] not in "/\\"}

    def fetch(wanted: Sequence[str]) -> Iterator[bytes]:
        with parsing(name, "a zip file"), zipfile.ZipFile(path) as archive:
            for file in wanted:
                with archive.open(members[file]) as stream:
                    yield stream.read(members[file].file_size + 1)

    if MANIFEST in members:
        raise InputError(
            f"{name} is a saved model, not data.",
            fix="Give the model with -m, after the data. In Python, open it with load_model.",
        )
    if _OFFICE_MEMBERS.intersection(members):
        return None
    return Folder(name, sorted(members), lambda file: members[file].file_size, fetch, packed=True)


def _tar(path: Path, name: str) -> Folder:
    """A tar file is read in order, so keep all but its unlabelled texts while listing it."""
    sizes: dict[str, int] = {}
    kept: dict[str, bytes] = {}
    links = []
    members = _scan(path, name, keep=lambda file: UNLABELLED.isdisjoint(file.lower().split("/")))
    for file, member, contents in members:
        if member.isfile():
            sizes[file] = member.size
        elif not member.isdir():
            links.append(file)
        if contents is not None:
            kept[file] = contents

    def fetch(wanted: Sequence[str]) -> Iterator[bytes]:
        if missing := set(wanted).difference(kept):
            found = _scan(path, name, keep=missing.__contains__)
            kept.update((file, contents) for file, _, contents in found if contents is not None)
        return map(kept.pop, wanted)

    notes = tuple(skipped(f"{len(links)} links in the archive", links))
    return Folder(name, sorted(sizes), sizes.__getitem__, fetch, packed=True, notes=notes)


def _scan(
    path: Path, name: str, keep: Callable[[str], bool]
) -> Iterator[tuple[str, tarfile.TarInfo, bytes | None]]:
    """Yield each member of a tar file, with its contents if it is a file to `keep`."""
    packed, total = path.stat().st_size, 0
    with parsing(name, "a tar file"), path.open("rb") as file:
        stream = Unpacked(file, packed, name)
        with tarfile.open(fileobj=stream, mode="r|") as archive:
            for count, member in enumerate(track(archive, f"Reading {name}"), 1):
                total += member.size
                check_members(count, name)
                limits.check_unpacked(total, packed, name)
                check_memory(total, name)
                tidy = _tidy(member.name)
                contents = archive.extractfile(member) if member.isfile() and keep(tidy) else None
                yield tidy, member, contents.read() if contents else None
        # tarfile ignores a broken header, and stops before the compression's checksum.
        more = any(chunk.strip(b"\0") for chunk in iter(stream.read, b""))
        if more or stream.size < archive.offset + tarfile.BLOCKSIZE:
            raise ValueError("it breaks off before its end")


def _tidy(member: str) -> str:
    return "/".join(part for part in re.split(r"[/\\]", member) if part not in ("", ".", ".."))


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
