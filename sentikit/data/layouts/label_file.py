"""A folder of texts, and a table that gives the label of each by its file's name."""

from collections import defaultdict
from pathlib import Path

from sentikit.data.formats import read_listing
from sentikit.data.guards import read_bytes
from sentikit.data.labels import label_key
from sentikit.data.layouts.documents import read_documents, read_later
from sentikit.data.layouts.folder import Folder
from sentikit.data.options import Reading
from sentikit.data.parts import Parts
from sentikit.data.sources.unpacking import unpack
from sentikit.data.table import RawTable
from sentikit.errors import InputError, some


def read_with_label_file(folder: Folder, reading: Reading) -> Parts:
    """Read the documents that the label file lists. Any others are unlabelled."""
    listing, folder = _open_listing(folder, reading)
    if len(folder.folders) == 1 and len(folder.loose) < len(folder.files) / 2:
        listing.notes += folder.only(folder.loose).skipped([], "files beside the folder of texts")
        folder = folder.only(next(iter(folder.folders.values())).files)
    key, rows = _rows_by_file(listing, folder)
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
        parts.unlabelled.append(read_later(folder.only(rest), reading))
    return parts


def _open_listing(folder: Folder, reading: Reading) -> tuple[RawTable, Folder]:
    """Read the label file, from the disk or the archive, and take it out of the folder."""
    path = Path(reading.label_file or "").expanduser()
    inside = [file for file in folder.files if file.rpartition("/")[2] == path.name]
    if len(inside) == 1 and (reading.label_file == inside[0] or not path.exists()):
        (data,) = folder.tree.read(inside)
    else:
        data = read_bytes(path, str(path))
    listing = read_listing(unpack(data, str(path)), str(path), reading)
    return listing, folder.only([file for file in folder.files if file not in inside])


def _rows_by_file(listing: RawTable, folder: Folder) -> tuple[int, dict[str, list[str]]]:
    """Return the position of the column of file names, and each listed file's other cells."""
    files = _by_every_name(folder.files)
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
    if listing.named and listing.header[key] in files:  # What looked like a header names a file.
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
