"""Find the shards that a file, a folder or a glob stands for."""

import glob
import os
from dataclasses import dataclass
from itertools import takewhile
from os import PathLike
from pathlib import Path
from typing import Any

from sentikit._support.protection import mark_input
from sentikit.data.guards import opening
from sentikit.data.names import is_table_file
from sentikit.data.options import Reading
from sentikit.data.sources import catalogue
from sentikit.data.sources.folders import Folder, find_data, open_directory
from sentikit.data.sources.layouts import find_parts, folder_columns
from sentikit.errors import InputError, some

NAME_SHARDS = "With --scheduler, name a file, folder or quoted glob of Parquet, JSON Lines or CSV."


@dataclass(frozen=True)
class Shard:
    """One file, which every worker must find at `path`."""

    path: Path
    name: str
    columns: dict[str, str]  # Those that the names of its folders give.


@dataclass(frozen=True)
class Files:
    """The shards of one source, in the order of their names."""

    name: str
    train: list[Shard]
    test: list[Shard]  # Its own test part, if it has one.
    notes: list[str]


def find_files(source: Any, reading: Reading) -> Files:
    """List the shards of `source`, without opening them."""
    if not isinstance(source, str | PathLike):
        raise InputError(f"Workers cannot read a {type(source).__name__}.", fix=NAME_SHARDS)
    name = os.fsdecode(source)
    path = Path(os.path.expanduser(name))  # noqa: PTH111 (Path's raises for an unknown user)
    with opening(name):
        path = catalogue.fetch(name) if name == "sample" and not path.exists() else path
        if path.is_file():
            mark_input(path)
            return Files(name, [Shard(path.absolute(), name, {})], [], [])
        is_folder = name and path.is_dir()
        path, whole = (path, open_directory(path, name)) if is_folder else _matches(path, name)
    folder = find_data(whole)
    notes = list(folder.notes)
    parts = {} if reading.predicting else find_parts(folder)
    train = _shards(path, parts.get("train", folder), reading)
    test = _shards(path, parts["test"], reading) if "test" in parts else []
    if not train:
        raise InputError(f"{name} holds no files that are named like tables.", fix=NAME_SHARDS)
    used = {shard.name for shard in train + test}
    for shard in train + test:
        mark_input(shard.path)
    if unused := [file for file in folder.files if folder.path(file) not in used]:
        notes.append(f"Skipped files that are not tables to train or test on: {some(unused, 5)}.")
    return Files(name, train, test, notes)


def _matches(pattern: Path, name: str) -> tuple[Path, Folder]:
    """Return the folder in which `pattern` starts, and the files in it that match."""
    root = Path(*takewhile(lambda part: glob.escape(part) == part, pattern.parent.parts))
    inner = str(pattern.relative_to(root))
    found = glob.glob(inner, root_dir=root, recursive=True) if name else []  # noqa: PTH207
    files = sorted({Path(file).as_posix() for file in found if not (root / file).is_dir()})
    if not files:
        raise InputError(f"No file or folder matches {name[:200]!r}.", fix=NAME_SHARDS)
    return root, Folder(str(root), files, lambda _: 0, lambda _: iter(()))  # Workers read them.


def _shards(root: Path, folder: Folder, reading: Reading) -> list[Shard]:
    return [
        Shard(root.absolute() / file, folder.path(file), folder_columns(folder, file, reading))
        for file in folder.files
        if is_table_file(file)
    ]
