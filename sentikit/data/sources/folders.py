"""A folder or an archive as a tree of files, and the part of that tree that holds data."""

import os
import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import filterfalse
from pathlib import Path

from sentikit import limits
from sentikit._support.progress import track
from sentikit.data.guards import check_members, check_memory, opening
from sentikit.data.names import is_table_file
from sentikit.errors import some

_SYSTEM_FILES = ("/thumbs.db", "/desktop.ini", "/icon\r", "/_success", "~")
_READ_BYTES = os.O_RDONLY | getattr(os, "O_BINARY", 0)
_DOCUMENTATION = re.compile(
    r"(?:.*[._-])?(read_?me|licen[cs]e|copying|citation|changelog|dataset_infos?)([._-].*)?"
    r"|.*\.names",
    re.IGNORECASE,
)
_METADATA = re.compile(r"(state|dataset_info|dataset_dict)\.json|cache-\w+\.arrow")
_NOT_DATA = (
    ".png", ".jpg", ".jpeg", ".gif", ".pdf", ".doc", ".docx", ".py", ".ipynb", ".npy", ".pkl",
    ".db", ".zip",
)  # fmt: skip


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


@dataclass(frozen=True)
class Folder:
    """Some files of a tree, all below `prefix`. `wrapper` is an archive's top folder, if any."""

    tree: Tree
    files: list[str]
    prefix: str = ""
    wrapper: str = ""

    @property
    def name(self) -> str:
        return self.tree.path(self.prefix).rstrip("/")

    @property
    def loose(self) -> list[str]:
        """The files that are in no subfolder."""
        return self._split[0]

    @property
    def folders(self) -> dict[str, "Folder"]:
        """The subfolders, by name."""
        return self._split[1]

    @cached_property
    def _split(self) -> tuple[list[str], dict[str, "Folder"]]:
        loose, folders, start = [], {}, 0
        while start < len(self.files):
            name, slash, _ = self.files[start].removeprefix(self.prefix).partition("/")
            if slash:  # The files are sorted, and "0" is the character after "/".
                inner = self.files[start : bisect_left(self.files, f"{self.prefix}{name}0")]
                folders[name] = Folder(self.tree, inner, f"{self.prefix}{name}/", self.wrapper)
                start += len(inner)
            else:
                loose.append(self.files[start])
                start += 1
        return loose, folders

    @cached_property
    def tables(self) -> list[str]:
        """The files named like tables, unless they are a few among many documents."""
        found = [file for file in self.files if is_table_file(file)]
        return found if len(self.files) < len(found) * (2 if self.folders else 5) else []

    def only(self, files: list[str]) -> "Folder":
        """Return this folder with just `files` in it."""
        return Folder(self.tree, files, self.prefix, self.wrapper)

    def skipped(self, used: list[str], why: str) -> list[str]:
        """Return a note on the files that are not among `used`, if there are any."""
        left = sorted(set(self.files).difference(used))
        return [f"Skipped {why}: {some(left, 5)}."] if left else []


def open_folder(tree: Tree) -> tuple[Folder, list[str]]:
    """Return the data in a tree, inside any wrapping folders, and notes on what is not data."""
    notes = []
    if tree.hidden:
        notes.append(f"Skipped {len(tree.hidden)} hidden or system files: {some(tree.hidden, 5)}.")
    if tree.links:
        notes.append(f"Skipped {len(tree.links)} links in the archive: {some(tree.links, 5)}.")
    folder = Folder(tree, _without_metadata(tree.files))
    other = {
        file
        for file in tree.files
        if not file.endswith(".txt") and file.lower().endswith(_NOT_DATA)
    }
    while True:
        other.update(f for f in folder.loose if _DOCUMENTATION.fullmatch(f[len(folder.prefix) :]))
        if other:
            folder = folder.only([file for file in folder.files if file not in other])
        if folder.loose or len(folder.folders) != 1:
            break
        (inner,) = folder.folders.values()
        if not (tree.packed or inner.folders or inner.tables):  # A class, not a wrapper.
            break
        folder = Folder(tree, inner.files, inner.prefix, inner.prefix if tree.packed else "")
    if other:
        notes.append(f"Skipped files that are not data: {some(sorted(other), 5)}.")
    return folder, notes


def _without_metadata(files: list[str]) -> list[str]:
    """Leave out what Hugging Face's `save_to_disk` writes beside its Arrow shards."""
    if not any(file.endswith("state.json") for file in files):
        return files
    return [file for file in files if not _METADATA.fullmatch(file.rpartition("/")[2])]
