"""One level of a tree of files."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from sentikit.data.trees import Tree
from sentikit.errors import some

_TABLE = re.compile(
    r"\.(csv|tsv|tab|psv|data|json|jsonl|ndjson|parquet|pq|arrow|feather|xls[xmb]?|ods|arff"
    r"|libsvm|svm|tra|tes)(\.(gz|bz2|xz|zst))?$",
    re.IGNORECASE,
)
_PAPERWORK = re.compile(
    r"(?:.*[._-])?(read_?me|licen[cs]e|copying|citation|changelog|dataset_infos?)([._-].*)?"
    r"|.*\.names",
    re.IGNORECASE,
)
_NOT_TEXT = re.compile(r"\.(png|jpe?g|gif|pdf|docx?|zip|py|pyc|ipynb|npy|pkl|db)$", re.IGNORECASE)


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

    @cached_property
    def loose(self) -> list[str]:
        """The files that are in no subfolder."""
        return [file for file in self.files if file.find("/", len(self.prefix)) < 0]

    @cached_property
    def folders(self) -> dict[str, "Folder"]:
        """The subfolders, by name."""
        groups = defaultdict(list)
        for file in self.files:
            if (end := file.find("/", len(self.prefix))) >= 0:
                groups[file[len(self.prefix) : end]].append(file)
        return {
            name: Folder(self.tree, files, f"{self.prefix}{name}/", self.wrapper)
            for name, files in groups.items()
        }

    @cached_property
    def tables(self) -> list[str]:
        """The files named like tables, unless they are a few among many documents."""
        found = [file for file in self.files if is_table(file)]
        return found if 4 * len(found) >= len(self.files) else []

    def only(self, files: list[str]) -> "Folder":
        """Return this folder with just `files` in it."""
        return Folder(self.tree, files, self.prefix, self.wrapper)

    def skipped(self, used: list[str], why: str) -> list[str]:
        """Return a note on the files that are not among `used`, if there are any."""
        left = sorted(set(self.files).difference(used)) if len(used) < len(self.files) else []
        return [f"Skipped {why}: {some(left, 5)}."] if left else []


def is_table(file: str) -> bool:
    """Whether a file is named like a table."""
    return _TABLE.search(file[-20:]) is not None


def open_folder(tree: Tree) -> tuple[Folder, list[str]]:
    """Return the data in a tree, inside any wrapping folders, and notes on what is not data."""
    notes = []
    if tree.hidden:
        notes.append(f"Skipped {len(tree.hidden)} hidden or system files: {some(tree.hidden, 5)}.")
    folder = Folder(tree, tree.files)
    other = {file for file in tree.files if _NOT_TEXT.search(file[-6:])}
    while True:
        other.update(f for f in folder.loose if _PAPERWORK.fullmatch(f[len(folder.prefix) :]))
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
