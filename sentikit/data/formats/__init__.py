"""One file to a RawTable. Its contents say what format it is in, whatever its extension."""

import codecs
from collections.abc import Callable
from functools import partial

from sentikit.data.decoding import decode
from sentikit.data.formats import arff, arrow, fasttext, json_records, libsvm, lines, workbook
from sentikit.data.formats.bulk import read_in_bulk
from sentikit.data.formats.delimited import read_delimited
from sentikit.data.options import Reading
from sentikit.data.sources.unpacking import unpack
from sentikit.data.table import RawTable

# By the bytes that a file starts with.
_BINARY: dict[bytes, Callable[[bytes, str, Reading], RawTable]] = {
    b"PAR1\x15": arrow.read_parquet,
    b"ARROW1\0\0": arrow.read_arrow,
    b"\xff\xff\xff\xff": arrow.read_arrow,
    b"PK\3\4": workbook.read_workbook,
    b"\xd0\xcf\x11\xe0": workbook.read_workbook,
}
# By the first test that the text passes. What passes none is a delimited table.
_TEXT: dict[Callable[[str, str, Reading], bool], Callable[[str, str, Reading], RawTable]] = {
    json_records.is_json: json_records.read_json,
    arff.is_arff: arff.read_arff,
    fasttext.is_fasttext: fasttext.read_fasttext,
    libsvm.is_libsvm: libsvm.read_libsvm,
    lines.is_numbered: lines.read_numbered,
    lines.is_plain: lines.read_plain,
}


def read_file(data: bytes, name: str, reading: Reading) -> RawTable:
    """Read the file called `name`, whose contents are `data`."""
    data = unpack(data, name)
    for mark, read_binary in _BINARY.items():
        if data.startswith(mark):
            return read_binary(data, name, reading)
    read_text = partial(_read_text, name=name, reading=reading)
    in_utf_8 = reading.encoding is None or codecs.lookup(reading.encoding).name == "utf-8"
    table = read_in_bulk(data, read_text) if in_utf_8 else None
    return read_text(data) if table is None else table


def _read_text(data: bytes, name: str, reading: Reading) -> RawTable:
    text, notes = decode(data, name, reading.encoding)
    if reading.lines:
        table = lines.read_lines(text, name, reading)
    else:
        told = reading.delimiter is not None
        found = (read for test, read in _TEXT.items() if not told and test(text, name, reading))
        table = next(found, read_delimited)(text, name, reading)
    table.notes[:0] = notes
    return table
