"""One level of a tree of files."""

import re
from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property

from sentikit.data.names import is_table_file
from sentikit.data.sources.trees import Tree
from sentikit.errors import some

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
    """Some of the files of a tree, all below `prefix`. Ids leave out `wrapper`."""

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
