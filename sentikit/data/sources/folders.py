"""List the files of a folder, and find those that hold data. An archive is a folder too."""

import os
import re
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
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


@dataclass(frozen=True)
class Folder:
    """Some of the files in `root`, by their paths with forward slashes, in sorted order."""

    root: str  # The name of the whole folder or archive.
    files: list[str]
    size: Callable[[str], int]
    fetch: Callable[[Sequence[str]], Iterator[bytes]]
    packed: bool = False
    prefix: str = ""  # The subfolder that all of `files` are in.
    wrapper: str = ""  # An archive's top folder, which is no part of a document's id.
    notes: tuple[str, ...] = ()  # On the files of `root` that were left out.

    @property
    def name(self) -> str:
        return self.path(self.prefix).rstrip("/")

    def path(self, file: str) -> str:
        """Name a file for a message."""
        return f"{self.root.rstrip('/')}/{file}"

    def only(self, files: list[str]) -> "Folder":
        """Return this folder with just `files` in it."""
        return replace(self, files=files)

    @cached_property
    def folders(self) -> dict[str, "Folder"]:
        """The subfolders, by name."""
        folders, start = {}, 0
        while start < len(self.files):
            name, slash, _ = self.files[start].removeprefix(self.prefix).partition("/")
            if slash:  # The files are sorted, and "0" is the character after "/".
                inner = self.files[start : bisect_left(self.files, f"{self.prefix}{name}0")]
                folders[name] = replace(self, files=inner, prefix=f"{self.prefix}{name}/")
            start += len(inner) if slash else 1
        return folders

    @cached_property
    def loose(self) -> list[str]:
        """The files that are in no subfolder."""
        start = len(self.prefix)
        return [file for file in self.files if "/" not in file[start:]]

    @cached_property
    def tables(self) -> list[str]:
        """The files named like tables, unless they are a few among many documents."""
        found = [file for file in self.files if is_table_file(file)]
        return found if len(self.files) < len(found) * (2 if self.folders else 5) else []

    def read(self, files: Sequence[str], documents: bool = False) -> Iterator[bytes]:
        """Yield the contents of `files`, once their sizes are known to be within the limits."""
        with opening(self.root):
            sizes = list(map(self.size, files))
            if documents and sizes:
                largest = files[sizes.index(max(sizes))]
                limits.check_document(max(sizes), self.path(largest))
            check_memory(sum(sizes), self.root)
            yield from track(self.fetch(files), f"Reading {self.root}", len(files))


def skipped(what: str, files: Collection[str]) -> list[str]:
    """Return a note on `files`, if there are any."""
    return [f"Skipped {what}: {some(sorted(files), 5)}."] if files else []


def open_directory(path: Path, name: str) -> Folder:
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
    return Folder(name, sorted(files), size, fetch)


def find_data(folder: Folder) -> Folder:
    """Step inside any wrapping folders, and leave out the files that are not data."""
    hidden = set(filter(_is_hidden, folder.files))
    other = {f for f in folder.files if not f.endswith(".txt") and f.lower().endswith(_NOT_DATA)}
    other -= hidden
    left_out = hidden | other | _metadata(folder.files)
    if "report.html" in folder.files:
        from sentikit._support.report_folder import report_files

        left_out |= report_files(folder.files)
    folder = folder.only([file for file in folder.files if file not in left_out])
    while True:
        if about := {f for f in folder.loose if _DOCUMENTATION.fullmatch(f[len(folder.prefix) :])}:
            folder = folder.only([file for file in folder.files if file not in about])
            other |= about
        if folder.loose or len(folder.folders) != 1:
            break
        (inner,) = folder.folders.values()
        if not (folder.packed or inner.folders or inner.tables):  # A class, not a wrapper.
            break
        folder = replace(inner, wrapper=inner.prefix) if folder.packed else inner
    notes = skipped(f"{len(hidden)} hidden or system files", hidden)
    notes += [*folder.notes, *skipped("files that are not data", other)]
    return replace(folder, notes=tuple(notes))


def _is_hidden(file: str) -> bool:
    path = f"/{file.lower()}"
    return "/." in path or "/~$" in path or "/__macosx" in path or path.endswith(_SYSTEM_FILES)


def _metadata(files: list[str]) -> set[str]:
    """Return what Hugging Face's `save_to_disk` writes beside its Arrow shards."""
    if not any(file.endswith("state.json") for file in files):
        return set()
    return {file for file in files if _METADATA.fullmatch(file.rpartition("/")[2])}
