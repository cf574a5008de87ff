"""A folder of texts, and a table that gives the label of each by its file's name."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from sentikit.data.formats import read_file
from sentikit.data.guards import read_bytes
from sentikit.data.labels import label_key
from sentikit.data.layouts.documents import later, read_documents
from sentikit.data.layouts.folder import Folder
from sentikit.data.options import Reading
from sentikit.data.schema.guessing import guess_label
from sentikit.data.schema.profiles import profile
from sentikit.data.schema.roles import find_column
from sentikit.data.table import Parts, RawTable
from sentikit.errors import InputError, some


def read_with_label_file(folder: Folder, reading: Reading) -> Parts:
    """Read the documents that the label file lists. Any others are unlabelled."""
    listing, folder = _open_listing(folder, reading)
    if len(folder.folders) == 1 and len(folder.loose) < len(folder.files) / 2:
        listing.notes += folder.only(folder.loose).skipped([], "files beside the folder of texts")
        folder = folder.only(next(iter(folder.folders.values())).files)
    labels = _labels_by_file(listing, folder, reading)
    listed = [file for file in folder.files if file in labels]
    table = read_documents(folder.only(listed), reading, [labels[file] for file in listed])
    table.layout = "folder of texts with a file of labels"
    table.notes += listing.notes
    rest = [file for file in folder.files if file not in labels]
    if rest:
        table.notes.append(f"Not in {listing.name}, and so unlabelled: {some(rest, 5)}.")
    return Parts(table, unlabelled=[later(folder.only(rest), reading)] if rest else [])


def _open_listing(folder: Folder, reading: Reading) -> tuple[RawTable, Folder]:
    """Read the label file, from the disk or the archive, and take it out of the folder."""
    path = Path(reading.label_file or "").expanduser()
    inside = [file for file in folder.files if file.rpartition("/")[2] == path.name]
    if len(inside) == 1 and (reading.label_file == inside[0] or not path.exists()):
        (data,) = folder.tree.read(inside)
    else:
        data = read_bytes(path, str(path))
    listing = read_file(data, str(path), replace(reading, lines=False, like=None))
    if (listing.fixed or len(listing.header) == 1) and reading.delimiter is None:
        listing = read_file(data, str(path), Reading(encoding=reading.encoding, delimiter=" "))
    return listing, folder.only([file for file in folder.files if file not in inside])


def _labels_by_file(listing: RawTable, folder: Folder, reading: Reading) -> dict[str, str]:
    files = _by_every_name(folder.files)
    columns = [[cell.strip().replace("\\", "/").removeprefix("./") for cell in cells]
               for cells in listing.cells]  # fmt: skip
    matches = [len(files.keys() & set(names)) for names in columns]
    key = matches.index(max(matches))
    if reading.label_column is not None:
        label: int | None = find_column(reading.label_column, listing)
    else:
        rest = [profile(at, listing.header[at], c) for at, c in enumerate(columns) if at != key]
        label = rest[0].position if len(rest) == 1 else guess_label(listing, rest, True)
    if label is None or not matches[key] or listing.fixed:
        raise InputError(
            f"{listing.name} does not list files of {folder.name} with their labels.",
            fix="Give --label-file a table with a file's name and its label on each line.",
        )
    rows = [(listing.where(row), name, listing.cells[label][row])
            for row, name in enumerate(columns[key])]  # fmt: skip
    if listing.named and listing.header[key] in files:  # What looked like a header names a file.
        rows.append((listing.name, listing.header[key], listing.header[label]))
    labels: dict[str, str] = {}
    for where, name, cell in rows:
        if len(found := files.get(name, [])) != 1:
            raise InputError(
                f"{where} names {name!r}, which matches {len(found)} files in {folder.name}.",
                fix="Give the file's path below that folder, or delete the line.",
            )
        if label_key(labels.setdefault(found[0], cell)) != label_key(cell):
            raise InputError(f"{where} gives {name!r} a second label.", fix="Keep one of them.")
    return labels


def _by_every_name(files: list[str]) -> dict[str, list[str]]:
    """Index files by each tail of their paths, with and without the extension."""
    index = defaultdict(list)
    for file in files:
        parts = file.split("/")
        stem = parts[-1].rpartition(".")[0]
        for last in filter(None, (parts[-1], stem)):
            for start in range(len(parts)):
                index["/".join([*parts[start:-1], last])].append(file)
    return dict(index)
