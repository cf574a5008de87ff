"""One file to a RawTable. Its contents say what format it is in, whatever its extension."""

import re
from dataclasses import replace

from sentikit.data.cells import unguard_cell
from sentikit.data.decoding import decode, encoding_of
from sentikit.data.formats import arff, arrow, json_records, lines, workbook
from sentikit.data.formats.bulk import read_in_bulk
from sentikit.data.formats.delimited import read_delimited
from sentikit.data.formats.labelling_tools import mark_annotations
from sentikit.data.options import Reading
from sentikit.data.table import Format, RawTable
from sentikit.errors import InputError

# A sign that some cell was guarded against running as a formula. Wide encodings add NULs.
_GUARDED = re.compile(rb"'\0*[-=+@\t\r\n]")
# The first bytes of a file choose the reader.
_BINARY = {
    b"PAR1\x15": arrow.read_parquet,
    b"ARROW1\0\0": arrow.read_arrow,
    b"\xff\xff\xff\xff": arrow.read_arrow,
    b"PK\3\4": workbook.read_workbook,
    b"\xd0\xcf\x11\xe0": workbook.read_workbook,
}
# Formats to refuse, since their lines would be read as reviews. A review may start with <p>.
_MARKUP = {
    "a web page": re.compile(r"(?i)\s*+<(!doctype html|html)\b"),
    "XML": re.compile(
        r"(?is)\s*+<(\?xml|!doctype|!--|(?!(?:[abips]|br|div|span|em|strong|h\d)\b)"
        r"([a-z][\w:.-]*+)(\s[^<>]*+)?>\s*+<.*</\2>\s*+$)"
    ),
    "a PDF document": re.compile(r"%PDF-\d"),
    "an RTF document": re.compile(r"\{\\rtf\d"),
}
# Each returns None for a text of another format. If they all do, it is a delimited table.
_TEXT = (
    json_records.read_json,
    arff.read_arff,
    lines.read_fasttext,
    lines.read_libsvm,
    lines.read_numbered,
    lines.read_plain,
)


def read_file(data: bytes, name: str, reading: Reading) -> RawTable:
    """Read the file called `name`, whose uncompressed contents are `data`."""
    read = next((read for mark, read in _BINARY.items() if data.startswith(mark)), None)
    if read:
        table = read(data, name, reading)
    else:
        table = read_in_bulk(data, name, reading, _read_text) or _read_text(data, name, reading)
    if table.format is Format.DELIMITED and _GUARDED.search(data):
        table.header = list(map(unguard_cell, table.header))
        table.cells = [list(map(unguard_cell, cells)) for cells in table.cells]
    mark_annotations(table, reading)
    if reading.predicting:
        table.contents = data
    return table


def read_listing(data: bytes, name: str, reading: Reading) -> RawTable:
    """Read a table of ids and their labels, which may have only a space between them."""
    table = read_file(data, name, replace(reading, lines=False, like=None))
    if (table.fixed or len(table.header) == 1) and reading.delimiter is None:
        return read_file(data, name, Reading(encoding=reading.encoding, delimiter=" "))
    return table


def _read_text(data: bytes, name: str, reading: Reading) -> RawTable:
    text, notes = decode(data, name, reading.encoding, reading.line)
    table = (lines.read_lines if reading.lines else _read_by_contents)(text, name, reading)
    table.notes[:0] = notes
    table.encoding = encoding_of(data, reading.encoding, guessed=bool(notes))
    return table


def _read_by_contents(text: str, name: str, reading: Reading) -> RawTable:
    if kind := next((kind for kind, start in _MARKUP.items() if start.match(text)), None):
        raise InputError(
            f"{name} is {kind}, which sentikit does not read.",
            fix="Export the reviews as CSV, JSON or a workbook, or save one text a line.",
        )
    for read in _TEXT if reading.delimiter is None else ():
        if (table := read(text, name, reading)) is not None:
            return table
    return read_delimited(text, name, reading)
