"""Folders of texts, labelled by their subfolders, by their file names or by a label file."""

import re
from collections import defaultdict
from functools import cache
from itertools import takewhile
from pathlib import Path

from sentikit.data.dataset import Parts, Unlabelled
from sentikit.data.decoding import decode
from sentikit.data.formats import read_listing
from sentikit.data.formats.lines import read_lines
from sentikit.data.guards import read_bytes
from sentikit.data.labels import label_key
from sentikit.data.names import COMPRESSED, UNLABELLED, part_named
from sentikit.data.options import Reading
from sentikit.data.sources.archives import unpack
from sentikit.data.sources.folders import Folder, skipped
from sentikit.data.table import Format, RawTable, text_table
from sentikit.errors import InputError, some


def read_class_folders(folder: Folder, reading: Reading) -> Parts:
    """Label each document with the name of the subfolder that it is in."""
    files, labels, unlabelled = [], [], list[RawTable | Unlabelled]()
    for name, inner in folder.folders.items():
        if name.lower() in UNLABELLED:
            unlabelled.append(read_lazily(inner, reading))
        else:
            files += inner.files
            labels += [name] * len(inner.files)
    table = read_documents(folder.only(files), reading, labels)
    table.notes += skipped("files outside the class folders", folder.loose)
    return Parts(table, unlabelled=unlabelled, layout="class folders")


def read_every_document(folder: Folder, reading: Reading) -> RawTable:
    """Read the documents of all parts as one table. One in no class folder has a blank label."""

    @cache
    def class_of(path: str) -> str:
        return next((name for name in path.split("/") if not part_named(name)), "")

    paths = (file.removeprefix(folder.prefix).rpartition("/")[0] for file in folder.files)
    return read_documents(folder, reading, list(map(class_of, paths)))


def read_lazily(folder: Folder, reading: Reading) -> Unlabelled:
    """Count unlabelled documents now, and read them only when they are used."""

    @cache
    def read() -> tuple[list[str], list[str]]:
        table = read_documents(folder, reading)
        table.check_sizes()
        return list(table.cells[0]), table.ids or []

    return Unlabelled(len(read()[1]) if reading.lines else len(folder.files), read)


def read_documents(folder: Folder, reading: Reading, *columns: list[str]) -> RawTable:
    """Read each file as a text, or with --lines each line. `columns` have a cell for each file."""
    texts, guessed = [], []
    contents = folder.read(folder.files, documents=not reading.lines)
    for file, data in zip(folder.files, contents, strict=True):
        name = folder.path(file)
        if file.endswith(COMPRESSED):
            data = unpack(data, name)
        text, notes = decode(data, name, reading.encoding)
        texts.append(text)
        guessed += notes
    table = text_table(folder.name, Format.DOCUMENTS, texts)
    table.ids = [file.removeprefix(folder.wrapper) for file in folder.files]
    table.cells[1:] = columns or table.cells[1:]
    if reading.lines:
        _split_into_lines(table, table.ids, reading)
    table.notes += guessed[:1]
    if len(guessed) > 1:
        table.notes.append(f"In all, {len(guessed):,} files were read as Windows-1252.")
    return table


def _split_into_lines(table: RawTable, files: list[str], reading: Reading) -> None:
    """Replace each file's row with a row for each of its lines."""
    table.format, table.ids = Format.LINES, []
    texts, owners = list[str](), []
    for row, file in enumerate(files):
        lines = read_lines(table.cells[0][row], file, reading)
        texts += lines.cells[0]
        owners += [row] * len(lines)
        table.ids += [f"{file}:{number}" for number in lines.ids or []]
        table.notes += lines.notes
    table.cells = [texts, *([cells[row] for row in owners] for cells in table.cells[1:])]


def read_class_files(folder: Folder, reading: Reading) -> Parts:
    """Label each line with the part of its file's name that differs from the others."""
    names = {file: file.removeprefix(folder.prefix) for file in folder.files}
    unlabelled = [file for file, name in names.items() if part_named(name) == "unlabelled"]
    files = [file for file in names if file not in unlabelled]
    labels = class_names([names[file] for file in files])
    table = read_documents(folder.only(files), reading, labels)
    later = [read_lazily(folder.only(unlabelled), reading)] if unlabelled else []
    return Parts(table, unlabelled=[*later], layout="one file for each class")


def class_names(files: list[str]) -> list[str]:
    """Drop the words that all the names start or end with.

    >>> class_names(["rt-polarity.neg", "rt-polarity.pos"]), class_names(["-1.txt", "1.txt"])
    (['neg', 'pos'], ['-1', '1'])
    """
    if len(files) == 1:
        return [files[0].partition(".")[0]]
    pieces = [re.split(r"([._ ]|(?<=\w)-)", file) for file in files]
    start = _shared_start(pieces)
    end = _shared_start([each[start:][::-1] for each in pieces])
    return ["".join(each[start : len(each) - end]) or each[0] for each in pieces]


def _shared_start(lists: list[list[str]]) -> int:
    return len(list(takewhile(lambda items: len(set(items)) == 1, zip(*lists, strict=False))))


def read_with_label_file(folder: Folder, reading: Reading) -> Parts:
    """Read the documents that the label file lists. Any others are unlabelled."""
    listing, folder = _open_listing(folder, reading)
    if len(folder.folders) == 1 and len(folder.loose) < len(folder.files) / 2:
        listing.notes += skipped("files beside the folder of texts", folder.loose)
        folder = folder.only(next(iter(folder.folders.values())).files)
    key, rows = _rows_by_file(listing, folder)
    if reading.predicting:  # Every document gets an answer.
        rows = dict.fromkeys(folder.files, [""] * (len(listing.header) - 1)) | rows
    listed = [file for file in folder.files if file in rows]
    columns = [[rows[file][at] for file in listed] for at in range(len(listing.header) - 1)]
    table = read_documents(folder.only(listed), reading, *columns)
    if len(columns) > 1:  # The texts replace the file names, and the schema finds the label.
        table.cells.insert(key, table.cells.pop(0))
        table.header = [*listing.header[:key], "text", *listing.header[key + 1 :]]
        table.text, table.fixed = key, False
    table.notes += listing.notes
    parts = Parts(table, layout="folder of texts with a file of labels")
    if rest := [file for file in folder.files if file not in rows]:
        table.notes.append(f"Not in {listing.name}, and so unlabelled: {some(rest, 5)}.")
        parts.unlabelled.append(read_lazily(folder.only(rest), reading))
    return parts


def _open_listing(folder: Folder, reading: Reading) -> tuple[RawTable, Folder]:
    """Read the label file, from the disk or the archive, and take it out of the folder."""
    path = Path(reading.label_file or "").expanduser()
    inside = [file for file in folder.files if file.rpartition("/")[2] == path.name]
    if len(inside) == 1 and (reading.label_file == inside[0] or not path.exists()):
        (data,) = folder.read(inside)
    else:
        data = read_bytes(path, str(path))
    listing = read_listing(unpack(data, str(path)), str(path), reading)
    return listing, folder.only([file for file in folder.files if file not in inside])


def _rows_by_file(listing: RawTable, folder: Folder) -> tuple[int, dict[str, list[str]]]:
    """Return the position of the column of file names, and each listed file's other cells."""
    files = _index_by_name(folder.files)
    matches = [len(files.keys() & set(map(_as_path, cells))) for cells in listing.cells]
    key = matches.index(max(matches))
    if not matches[key] or len(matches) < 2 or listing.fixed:
        raise InputError(
            f"{listing.name} does not list files of {folder.name} with their labels.",
            fix="Give --label-file a table with a file's name and its label on each line.",
        )
    rows = [
        (listing.where(row), [cells[row] for cells in listing.cells]) for row in range(len(listing))
    ]
    if listing.named and listing.header[key] in files:  # The first row was not a header after all.
        rows.append((listing.name, list(listing.header)))
    found: dict[str, list[str]] = {}
    for where, cells in rows:
        name = _as_path(cells.pop(key))
        if len(named := files.get(name, [])) != 1:
            raise InputError(
                f"{where} names {name[:200]!r}, which matches {len(named)} files in {folder.name}.",
                fix="Give the file's path below that folder, or delete the line.",
            )
        if list(map(label_key, found.setdefault(named[0], cells))) != list(map(label_key, cells)):
            raise InputError(f"{where} gives {name!r} a second label.", fix="Keep one of them.")
    return key, found


def _as_path(cell: str) -> str:
    return cell.strip().replace("\\", "/").removeprefix("./")


def _index_by_name(files: list[str]) -> dict[str, list[str]]:
    """Index files by every suffix of their paths, with and without the extension."""
    index = defaultdict(list)
    for file in files:
        parts = file.split("/")
        stem = parts[-1].rpartition(".")[0]
        for last in filter(None, (parts[-1], stem)):
            for start in range(len(parts)):
                index["/".join([*parts[start:-1], last])].append(file)
    return dict(index)
