"""A folder, a zip file and a tar file, each as a list of files that can be read on demand."""

import os
import re
import tarfile
import zipfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from sentikit import limits
from sentikit._progress import track
from sentikit.data.guards import check_memory, opening, parsing
from sentikit.data.names import part_named
from sentikit.data.unpacking import Unpacked, check_members, check_zip

_SYSTEM_FILES = ("/thumbs.db", "/desktop.ini", "/icon\r", "/_success", "~")
_READ_BYTES = os.O_RDONLY | getattr(os, "O_BINARY", 0)
_WORKBOOK_MEMBERS = {"xl/workbook.xml", "xl/workbook.bin", "META-INF/manifest.xml"}


@dataclass
class Tree:
    """Files by their paths below the top, with forward slashes, in sorted order."""

    name: str
    files: list[str]
    size: Callable[[str], int]
    fetch: Callable[[Sequence[str]], Iterator[bytes]]
    packed: bool = False
    hidden: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        hidden = {file for file in self.files if _is_hidden(file)}
        self.hidden = sorted(hidden)
        self.files = sorted(file for file in self.files if file not in hidden)

    def read(self, files: Sequence[str], documents: bool = False) -> Iterator[bytes]:
        """Yield the contents of `files`, once their sizes are known to be within the limits."""
        with opening(self.name):
            sizes = list(map(self.size, files))
            if documents and sizes:
                largest = files[sizes.index(max(sizes))]
                limits.check_document(max(sizes), self.path(largest))
            check_memory(sum(sizes), self.name)
            yield from track(self.fetch(files), f"Reading {self.name}", len(files))

    def path(self, file: str) -> str:
        """Name a file for a message."""
        return f"{self.name.rstrip('/')}/{file}"


def open_tree(path: Path, name: str) -> Tree | None:
    """Return the files in a folder or an archive, or None if `path` is neither."""
    with opening(name):
        if path.is_dir():
            return _folder(path, name)
        if not path.is_file():  # A pipe can be read only once.
            return None
        with path.open("rb") as stream, parsing(name, "an archive"):
            start = Unpacked(stream, path.stat().st_size, name)
            block = start.read(tarfile.BLOCKSIZE)
    if block.startswith((b"PK\3\4", b"PK\5\6")) and not start.compressed:
        return _zip(path, name)
    return _tar(path, name) if block[257:263] in (b"ustar\0", b"ustar ") else None


def _folder(path: Path, name: str) -> Tree:
    top = f"{path.absolute()}/"  # Plain strings: a Path for each of 100,000 files is slow.
    files: list[str] = []

    def walk(folder: str, above: tuple[Path, ...]) -> None:
        with os.scandir(top + folder) as entries:
            for entry in entries:
                if not entry.is_dir() or _is_hidden(entry.name):
                    if entry.is_file() or entry.is_dir() or entry.is_symlink():  # Not a pipe.
                        files.append(folder + entry.name)
                elif (real := Path(entry.path).resolve()) not in above:  # A link may lead back up.
                    walk(f"{folder}{entry.name}/", (*above, real))
        check_members(len(files), name)

    def fetch(wanted: Sequence[str]) -> Iterator[bytes]:
        for file in wanted:
            descriptor = os.open(top + file, _READ_BYTES)  # Twice as fast as a file object.
            try:
                chunks = []
                while chunk := os.read(descriptor, 1 << 16):
                    chunks.append(chunk)
            finally:
                os.close(descriptor)
            yield b"".join(chunks)

    walk("", (path.resolve(),))
    return Tree(name, files, lambda file: os.stat(top + file).st_size, fetch)  # noqa: PTH116


def _zip(path: Path, name: str) -> Tree | None:
    with parsing(name, "a zip file"), zipfile.ZipFile(path) as archive:
        check_zip(archive, path.stat().st_size, name)
        members = {_tidy(m.filename): m for m in archive.infolist() if m.filename[-1] not in "/\\"}

    def fetch(wanted: Sequence[str]) -> Iterator[bytes]:
        with parsing(name, "a zip file"), zipfile.ZipFile(path) as archive:
            for file in wanted:
                with archive.open(members[file]) as stream:
                    yield stream.read(members[file].file_size + 1)

    if _WORKBOOK_MEMBERS.intersection(members):
        return None
    return Tree(name, list(members), lambda file: members[file].file_size, fetch, packed=True)


def _tar(path: Path, name: str) -> Tree:
    """A tar file can only be read in order, so keep all but the unlabelled parts on the way."""
    sizes: dict[str, int] = {}
    kept: dict[str, bytes] = {}

    def scan(keep: Callable[[str], bool]) -> None:
        packed, total = path.stat().st_size, 0
        with (
            parsing(name, "a tar file"),
            path.open("rb") as stream,
            tarfile.open(fileobj=Unpacked(stream, packed, name), mode="r|") as archive,
        ):
            for count, member in enumerate(track(archive, f"Reading {name}"), 1):
                total += member.size
                check_members(count, name)
                limits.check_unpacked(total, packed, name)
                check_memory(total, name)
                if member.isfile():
                    sizes[file := _tidy(member.name)] = member.size
                    if keep(file) and (contents := archive.extractfile(member)):
                        kept[file] = contents.read()

    def fetch(wanted: Sequence[str]) -> Iterator[bytes]:
        if missing := set(wanted).difference(kept):
            scan(missing.__contains__)
        return map(kept.pop, wanted)

    scan(lambda file: part_named(file.rpartition("/")[0].rpartition("/")[2]) != "unlabelled")
    return Tree(name, list(sizes), sizes.__getitem__, fetch, packed=True)


def _is_hidden(file: str) -> bool:
    path = f"/{file.lower()}"
    return "/." in path or "/~$" in path or "/__macosx" in path or path.endswith(_SYSTEM_FILES)


def _tidy(member: str) -> str:
    return "/".join(part for part in re.split(r"[/\\]", member) if part not in ("", ".", ".."))
