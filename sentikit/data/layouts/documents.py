"""One text a file: in a folder for each class, or with no labels."""

from dataclasses import replace
from functools import cache

from sentikit.data.dataset import Unlabelled
from sentikit.data.decoding import decode
from sentikit.data.formats.lines import read_lines
from sentikit.data.layouts.folder import Folder
from sentikit.data.names import COMPRESSED, UNLABELLED
from sentikit.data.options import Reading
from sentikit.data.parts import Parts
from sentikit.data.sources.unpacking import unpack
from sentikit.data.table import Format, RawTable, text_table


def read_class_folders(folder: Folder, reading: Reading) -> Parts:
    """Label each document with the name of the subfolder that it is in."""
    files, labels, unlabelled = [], [], list[RawTable | Unlabelled]()
    for name, inner in folder.folders.items():
        if name.lower() in UNLABELLED:
            unlabelled.append(read_later(inner, reading))
        else:
            files += inner.files
            labels += [name] * len(inner.files)
    table = read_documents(folder.only(files), reading, labels)
    table.notes += folder.only(folder.loose).skipped([], "files outside the class folders")
    return Parts(table, None, unlabelled, "class folders")


def read_later(folder: Folder, reading: Reading) -> Unlabelled:
    """Count unlabelled documents now, and read them only when they are used."""

    @cache
    def read() -> tuple[list[str], list[str]]:
        table = read_documents(folder, reading)
        table.check_sizes()
        return list(table.cells[0]), table.ids or []

    return Unlabelled(len(read()[1]) if reading.lines else len(folder.files), read)


def read_documents(folder: Folder, reading: Reading, *columns: list[str]) -> RawTable:
    """Read each file as a text, or with --lines each line. `columns` have a cell for each file."""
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
    table = text_table(folder.name, Format.DOCUMENTS, texts)
    table.ids, table.cells[1:] = ids, columns or table.cells[1:]
    if reading.lines:
        table = _split_into_lines(table, reading)
    table.notes += guessed[:1]
    if len(guessed) > 1:
        table.notes.append(f"In all, {len(guessed):,} files were read as Windows-1252.")
    return table


def _split_into_lines(files: RawTable, reading: Reading) -> RawTable:
    texts: list[str] = []
    owners, ids, notes = [], [], []
    for position, (file, text) in enumerate(zip(files.ids or [], files.cells[0], strict=True)):
        lines = read_lines(text, file, reading)
        texts += lines.cells[0]
        owners += [position] * len(lines)
        ids += [f"{file}:{number}" for number in lines.ids or []]
        notes += lines.notes
    cells = [texts, *([column[position] for position in owners] for column in files.cells[1:])]
    return replace(files, format=Format.LINES, cells=[*cells], ids=ids, notes=notes)
