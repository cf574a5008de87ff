"""One text a file: in a folder for each class, or with no labels."""

from functools import partial

from sentikit.data.decoding import decode
from sentikit.data.formats.lines import read_lines
from sentikit.data.layouts.folder import Folder
from sentikit.data.names import COMPRESSED, UNLABELLED
from sentikit.data.options import Reading
from sentikit.data.sources.unpacking import unpack
from sentikit.data.table import Later, Parts, RawTable, text_table


def read_class_folders(folder: Folder, reading: Reading) -> Parts:
    """Label each document with the name of the subfolder that it is in."""
    files, labels, unlabelled = [], [], []
    for name, inner in folder.folders.items():
        if name.lower() in UNLABELLED:
            unlabelled.append(later(inner, reading))
        else:
            files += inner.files
            labels += [name] * len(inner.files)
    table = read_documents(folder.only(files), reading, labels)
    table.layout = "class folders"
    table.notes += folder.only(folder.loose).skipped([], "files outside the class folders")
    return Parts(table, unlabelled=unlabelled)


def later(folder: Folder, reading: Reading) -> Later:
    """Put off reading unlabelled documents. Lines cannot be counted unread."""
    read = partial(read_documents, folder, reading)
    return Later(len(read()) if reading.lines else len(folder.files), read)


def read_documents(folder: Folder, reading: Reading, labels: list[str] | None = None) -> RawTable:
    """Read every file as one text, or with --lines as one text a line."""
    tree, texts, guessed = folder.tree, [], []
    contents = tree.read(folder.files, documents=not reading.lines)
    for file, data in zip(folder.files, contents, strict=True):
        name = tree.path(file)
        if file.endswith(COMPRESSED):
            data = unpack(data, name)
        text, notes = decode(data, name, reading.encoding)
        texts.append(text)
        guessed += notes
    ids = [file.removeprefix(folder.wrapper) for file in folder.files]
    table = text_table(folder.name, "folder of texts", texts, labels)
    table.ids = ids
    if reading.lines:
        table = _split(table, reading)
    table.place = (table.ids or []).__getitem__
    table.notes += guessed[:1]
    if len(guessed) > 1:
        table.notes.append(f"In all, {len(guessed):,} files were read as Windows-1252.")
    return table


def _split(files: RawTable, reading: Reading) -> RawTable:
    texts: list[str] = []
    labels, ids, notes = [], [], []
    for file, text, label in zip(files.ids or [], *files.cells, strict=True):
        lines = read_lines(text, file, reading)
        texts += lines.cells[0]
        labels += [label] * len(lines)
        ids += [f"{file}:{number}" for number in lines.ids or []]
        notes += lines.notes
    table = text_table(files.name, "one text a line", texts, labels)
    table.ids, table.notes = ids, notes
    return table
