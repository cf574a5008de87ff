"""Tell from its file names how a folder is laid out: in parts, in shards or as documents."""

from collections import defaultdict
from dataclasses import replace
from urllib.parse import unquote

from sentikit.data.dataset import Parts
from sentikit.data.formats import read_file
from sentikit.data.names import is_table_file, part_named
from sentikit.data.options import Reading
from sentikit.data.sources.archives import unpack
from sentikit.data.sources.documents import (
    read_class_files,
    read_class_folders,
    read_documents,
    read_every_document,
    read_lazily,
    read_with_label_file,
)
from sentikit.data.sources.folders import Folder, find_data, skipped
from sentikit.data.table import RawTable, stack
from sentikit.errors import InputError, some

_FEW_FILES = 10


def read_folder(whole: Folder, reading: Reading) -> Parts:
    """Read a folder or an archive."""
    folder = find_data(whole)
    if not folder.files:
        raise InputError(
            f"{folder.root} is empty, or holds no texts or tables.",
            fix="Name a folder with a subfolder of text files for each class, or a table.",
        )
    if reading.predicting and reading.label_file is None:
        tabular = folder.tables or (folder.packed and len(folder.files) == 1)
        read = read_shards if tabular and not reading.lines else read_every_document
        parts = Parts(read(folder, reading))
    elif reading.label_file is None and (groups := find_parts(folder)):
        parts = _read_parts(folder, groups, reading)
    else:
        parts = _read_part(folder, reading, tabular=len(folder.files) == len(folder.loose) == 1)
    parts.train.notes[:0] = folder.notes
    return parts


def _read_part(folder: Folder, reading: Reading, tabular: bool = False) -> Parts:
    if reading.label_file is not None:
        return read_with_label_file(folder, reading)
    if reading.lines:
        return (read_class_folders if folder.folders else read_class_files)(folder, reading)
    if tabular or folder.tables:
        return Parts(read_shards(folder, reading))
    if len(folder.folders) == len(folder.loose) == 1:
        return _read_folder_and_file(folder, reading)
    if folder.folders:
        return read_class_folders(folder, reading)
    table = read_documents(folder, reading)
    table.notes.append(
        f"{folder.name} has no class folders, so each file is one unlabelled text. "
        "For labels, use --label-file, or --lines if each file is a class."
    )
    return Parts(table)


def _read_folder_and_file(folder: Folder, reading: Reading) -> Parts:
    """Read a folder that holds one subfolder and one file, which may list the labels."""
    (file,), (inner,) = folder.loose, folder.folders.values()
    if inner.folders:
        parts = _read_part(inner, reading)
        parts.train.notes += skipped("files outside the class folders", [file])
        return parts
    parts = read_with_label_file(folder, replace(reading, label_file=file))
    parts.train.notes.append(f"Took the labels from {file!r}; --label-file names another.")
    return parts


def find_parts(folder: Folder) -> dict[str, Folder]:
    """Find the subfolders, or else the files, that are named as the training and other parts."""
    found = {part_named(name): inner for name, inner in folder.folders.items()}
    for part in filter(None, found if "train" in found else ()):
        names = [name for name in folder.folders if part_named(name) == part]
        if len(names) > 1:
            raise InputError(
                f"{folder.name} has several folders for one part: {some(names)}.",
                fix="Merge them; or name one folder as the data, and another with --test.",
            )
    held_out = "test" in found or "dev" in found
    if "train" in found and (held_out or found["train"].folders or found["train"].tables):
        return {part: inner for part, inner in found.items() if part}
    files = defaultdict(list)
    for file in folder.tables or (folder.loose if len(folder.files) <= _FEW_FILES else []):
        files[part_named(file.rpartition("/")[2])].append(file)
    if "train" not in files or not (folder.tables or "test" in files or "dev" in files):
        return {}
    return {part: folder.only(each) for part, each in files.items() if part}


def _read_parts(folder: Folder, groups: dict[str, Folder], reading: Reading) -> Parts:
    are_files = groups["train"].prefix == folder.prefix  # As in train.csv, not train/.
    parts = _read_part(groups["train"], reading, tabular=are_files)
    if "test" in groups:
        test = _read_part(groups["test"], reading, tabular=are_files)
        parts.test = test.train
        parts.unlabelled += test.unlabelled
    if "dev" in groups:
        parts.dev = _read_part(groups["dev"], reading, tabular=are_files).train
    if held_out := [part for part in ("dev", "test") if part in groups]:
        parts.layout += f", in {', '.join(['train', *held_out[:-1]])} and {held_out[-1]} parts"
    if unlabelled := groups.get("unlabelled"):
        read = read_shards if are_files or unlabelled.tables else read_lazily
        parts.unlabelled.append(read(unlabelled, reading))
    rest = set(folder.files).difference(*(group.files for group in groups.values()))
    parts.train.notes += skipped("files outside the train, dev and test parts", rest)
    return parts


def read_shards(folder: Folder, reading: Reading) -> RawTable:
    """Join the tables in a folder, in the order of their names."""
    files = folder.tables or folder.files
    tables = []
    for file, data in zip(files, folder.read(files), strict=True):
        name = folder.path(file)
        table = read_file(unpack(data, name), name, reading)
        add_columns(table, folder_columns(folder, file, reading))
        tables.append(table)
    whole = stack(tables, folder.name)
    whole.notes += skipped("files that are not tables", set(folder.files).difference(files))
    return whole


def folder_columns(folder: Folder, file: str, reading: Reading) -> dict[str, str]:
    """Return the cells that the folders above `file` give to each of its rows."""
    path = file.removeprefix(folder.prefix).split("/")[:-1]
    # Spark and pyarrow move a column into the names of folders, as in label=pos/.
    extra = dict(part.split("=", 1) for part in path if "=" in part)
    if extra or not path or reading.predicting:
        return extra
    by_class = len(folder.folders) > 1 and not any(map(is_table_file, folder.loose))
    return {"folder": path[0]} if by_class else {}  # The label, if the tables hold none.


def add_columns(table: RawTable, extra: dict[str, str]) -> None:
    """Give `table` the columns that `folder_columns` found."""
    for name, value in extra.items():
        if name not in table.header and not table.fixed:
            cell = "" if value == "__HIVE_DEFAULT_PARTITION__" else unquote(value)
            table.cells.append([cell] * len(table))
            table.header.append(name)
