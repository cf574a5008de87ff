"""Read a large delimited table with pyarrow, if it keeps strictly to the standard.

`delimited.py` reads the start of the file, to find the separator and the header. pyarrow accepts
faults that we must report, so a file with anything unusual is left wholly to `delimited.py`.
"""

import codecs
from array import array
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from sentikit._support.threads import in_threads
from sentikit._support.types import Ints
from sentikit.data.decoding import encoding_of
from sentikit.data.formats.cell_grid import drop_footer
from sentikit.data.formats.delimited import frequent_cells, hides_several_rows
from sentikit.data.options import Reading
from sentikit.data.table import SEPARATORS, RawTable
from sentikit.errors import InputError

LARGE_BYTES = 5_000_000  # Below this, importing pyarrow takes longer than it saves.
START_BYTES = 200_000
_QUOTE, _LINE_FEED = b'"\n'


def read_in_bulk(
    data: bytes, name: str, reading: Reading, read_start: Callable[[bytes, str, Reading], RawTable]
) -> RawTable | None:
    """Return the table in `data`, or None if it is not large, regular, delimited and in UTF-8."""
    if len(data) < LARGE_BYTES or data[:START_BYTES].lstrip().startswith((b"{", b"[")):
        return None
    if not codecs.lookup(encoding_of(data, reading.encoding)).name.startswith("utf-8"):
        return None
    if b"\r" in data:
        data = data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    raw = np.frombuffer(data, np.uint8)
    quotes, feeds = in_threads(partial(_positions, raw), [_QUOTE, _LINE_FEED], None)
    feeds = feeds[:-1] if data.endswith(b"\n") else feeds
    ends_row = np.searchsorted(quotes, feeds) % 2 == 0  # For each line feed: is it outside quotes?
    ends = feeds[ends_row]
    start = data[: ends[ends < START_BYTES].max(initial=0)]
    try:
        table = read_start(start, name, reading)
        if not (table.separator in SEPARATORS and table.numbers):
            return None
        if not _well_quoted(raw, quotes, table.separator) or _has_later_bom(data, feeds):
            return None
        usual = frequent_cells(start.decode(), table.separator)
        table.cells = _parse(data, table, table.numbers[0] - 1, multiline=len(ends) < len(feeds))
    except (InputError, ValueError):  # pyarrow raises ValueError for a ragged row or bad UTF-8.
        return None
    if _has_rows_to_skip(table):
        return None
    lines = np.append(1, np.flatnonzero(ends_row) + 2)[-len(table) :]
    for row in np.flatnonzero(np.diff(lines, append=len(feeds) + 2) > 1).tolist():
        if hides_several_rows([cells[row] for cells in table.cells], table.separator, usual):
            return None
    lines[lines >= reading.omitted.start] += len(reading.omitted)
    table.numbers = array("q", lines.astype(np.int64).tobytes())
    table.longest = int(np.diff(ends, prepend=0, append=len(data)).max())
    drop_footer(table)
    return table


def _positions(raw: Ints, byte: int) -> Ints:
    step = 1 << 18  # Pieces that stay in the processor's cache.
    starts = range(0, len(raw) + 1, step)
    return np.concatenate([np.flatnonzero(raw[at : at + step] == byte) + at for at in starts])


def _has_later_bom(data: bytes, feeds: Ints) -> bool:
    """Whether a line other than the first starts with a byte-order mark."""
    suspects = feeds[np.frombuffer(data, np.uint8)[feeds + 1] == codecs.BOM_UTF8[0]]
    return any(data.startswith(codecs.BOM_UTF8, feed + 1) for feed in suspects.tolist())


def _well_quoted(raw: Ints, quotes: Ints, separator: str) -> bool:
    """Whether every quote mark opens a cell, closes one or is doubled."""
    opening, closing = quotes[::2], quotes[1::2]
    after_bom = 3 if raw[:3].tobytes() == codecs.BOM_UTF8 else 0
    before, after = opening[opening > after_bom] - 1, closing[closing < len(raw) - 1] + 1
    edges = np.isin(np.arange(256), (_QUOTE, _LINE_FEED, ord(separator)))
    return len(quotes) % 2 == 0 and bool(edges[raw[before]].all() and edges[raw[after]].all())


def _parse(data: bytes, table: RawTable, skip: int, multiline: bool) -> list[Any]:
    import pyarrow
    from pyarrow import csv

    names = [str(position) for position in range(len(table.header))]
    parsed = csv.read_csv(
        pyarrow.BufferReader(data),
        csv.ReadOptions(skip_rows=skip, column_names=names),
        csv.ParseOptions(
            delimiter=table.separator, newlines_in_values=multiline, ignore_empty_lines=False
        ),
        csv.ConvertOptions(column_types=dict.fromkeys(names, pyarrow.string())),
    )
    cells = list(map(_cells, parsed.columns))
    del parsed
    pyarrow.default_memory_pool().release_unused()
    return cells


def _has_rows_to_skip(table: RawTable) -> bool:
    """Whether some row is blank, or repeats the header."""
    columns = list(zip(table.cells, table.header, strict=True))
    labels, title = min(columns, key=lambda column: len(set(column[0][:1000])))
    if not any(cell.strip() in ("", title) for cell in set(labels)):  # It has few values to test.
        return False
    rows: Sequence[int] = range(len(table))
    for cells, name in columns:
        rows = [row for row in rows if cells[row].strip() in ("", name)]
    return bool(rows)


def _cells(column: Any) -> Any:
    if 2 * len(column[:1000].unique()) > len(column[:1000]):
        return column.to_pylist()
    coded = column.combine_chunks().dictionary_encode()  # So that equal cells are one string.
    indices: Any = np.from_dlpack(coded.indices)  # `to_numpy` would import pandas.
    return np.array(coded.dictionary.to_pylist(), object)[indices].tolist()
