"""A folder or an archive, as a list of files that can be read on demand."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import filterfalse
from pathlib import Path

from sentikit import limits
from sentikit._support.progress import track
from sentikit.data.guards import check_members, check_memory, opening

_SYSTEM_FILES = ("/thumbs.db", "/desktop.ini", "/icon\r", "/_success", "~")
_READ_BYTES = os.O_RDONLY | getattr(os, "O_BINARY", 0)


@dataclass
class Tree:
    """Files by their paths below the top, with forward slashes, in sorted order."""

    name: str
    files: list[str]
    size: Callable[[str], int]
    fetch: Callable[[Sequence[str]], Iterator[bytes]]
    packed: bool = False
    links: list[str] = field(default_factory=list)  # In an archive, where they are not followed.
    hidden: list[str] = field(init=False)

    def __post_init__(self) -> None:
        self.hidden = sorted(filter(_is_hidden, self.files))
        self.files = sorted(filterfalse(set(self.hidden).__contains__, self.files))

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


def open_directory(path: Path, name: str) -> Tree:
    """Return the files in a folder on the disk."""
    top = f"{path.absolute()}/"  # Plain strings: a Path for each of 100,000 files is slow.
    files: list[str] = []

    def walk(folder: str, above: tuple[Path, ...]) -> None:
        with os.scandir(top + folder) as entries:
            for entry in entries:
                if entry.is_file():
                    files.append(folder + entry.name)
                elif not entry.is_dir() or _is_hidden(entry.name):
                    if entry.is_dir() or entry.is_symlink():  # A pipe is left out.
                        files.append(folder + entry.name)
                elif (real := Path(entry.path).resolve()) not in above:  # A link may lead back up.
                    walk(f"{folder}{entry.name}/", (*above, real))
        check_members(len(files), name)

    @cache
    def size(file: str) -> int:
        return os.stat(top + file).st_size  # noqa: PTH116

    def fetch(wanted: Sequence[str]) -> Iterator[bytes]:
        for file in wanted:
            descriptor = os.open(top + file, _READ_BYTES)  # Twice as fast as a file object.
            try:
                chunks = [os.read(descriptor, size(file) + 1)]
                while len(chunks[0]) != size(file) and (chunk := os.read(descriptor, 1 << 16)):
                    chunks.append(chunk)
            finally:
                os.close(descriptor)
            yield b"".join(chunks)

    with opening(name):
        walk("", (path.resolve(),))
    return Tree(name, files, size, fetch)


def _is_hidden(file: str) -> bool:
    path = f"/{file.lower()}"
    return "/." in path or "/~$" in path or "/__macosx" in path or path.endswith(_SYSTEM_FILES)
