"""A labelled CSV file that is written as the input was, so that the same spreadsheet opens it."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

from sentikit._support.escape import guard_cell
from sentikit._support.files import replacing
from sentikit._support.rows import DELIMITERS, Block, Shares, as_text, note_guarded, summarised
from sentikit.data.cells import sample_cells
from sentikit.data.numbers import as_number, has_decimal_comma, mostly_numbers
from sentikit.data.table import RawTable

# Unlike "utf-16", these codecs keep the byte order, and treat its mark as a character.
_MARKED = {
    "\ufeff".encode(name): name
    for name in ("utf-8", "utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")
}
_DECIMAL_POINT = re.compile(r"-?\d+\.(\d\d?|\d{4,})")  # Three digits may be thousands.


def write_like(path: Path, table: RawTable, block: Block, *, beside: bool) -> None:
    """Write `block` in the format of `table`; with `beside`, after that table's own columns."""
    first = (table.shards or [table])[0]
    marks = (name for mark, name in _MARKED.items() if first.contents.startswith(mark))
    marked = next(marks, None)
    encoding = marked or codecs.lookup(first.encoding).name.removesuffix("-sig")
    separator = first.separator or DELIMITERS[path.suffix.lower()]
    above, line_end = _start_of(first, encoding)

    comma = _expects_decimal_comma(table, separator)
    columns = [_as_cells(values, comma) for values in summarised(block).values()]
    head = _head(above, first, separator, list(block)) if beside else [list(block)]
    rows = zip(*(table.cells if beside else ()), *columns, strict=True)
    with (
        replacing(path) as temporary,
        temporary.open("w", encoding=encoding, errors="backslashreplace", newline="") as file,
    ):
        file.write("\ufeff" if marked else "")
        guarded = _write(file, chain(head, rows), separator, line_end)
    note_guarded(guarded)


def _start_of(table: RawTable, encoding: str) -> tuple[list[str], str]:
    """Return the lines above the first row of data, and the file's line end."""
    stream = io.TextIOWrapper(io.BytesIO(table.contents), encoding, "replace", newline="")
    count = table.numbers[0] - 1 if table.numbers else table.header_number or 0
    lines = [line.removeprefix("\ufeff") for line in islice(stream, max(count, 1))]
    return lines[:count], lines[-1][len(lines[-1].rstrip("\r\n")) :] or "\r\n"


def _head(lines: list[str], table: RawTable, separator: str, names: list[str]) -> list[list[str]]:
    """Keep any title and extra header rows, and add `names` to the header."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows, number, width = [], 1, len(table.header)
    for cells in reader:
        if number == table.header_number:
            cells = (cells if len(cells) == width > 1 else table.header) + names
        elif len(cells) == width > 1 and cells[0].lower() != "sep=":
            cells += [""] * len(names)
        rows.append(cells)
        number = reader.line_num + 1
    return rows


def _expects_decimal_comma(table: RawTable, separator: str) -> bool:
    """Go by the file's own numbers. Without any, semicolons imply a decimal comma."""
    if separator == ",":
        return False
    samples = list(filter(mostly_numbers, map(sample_cells, table.cells)))
    if any(map(has_decimal_comma, samples)):
        return True
    numbers = chain.from_iterable(samples)
    return separator == ";" and not any(map(_DECIMAL_POINT.fullmatch, numbers))


def _as_cells(values: Sequence[Any], comma: bool) -> Iterator[str]:
    if comma and isinstance(values, Shares):
        return (as_text(value).replace(".", ",") for value in values)
    return map(as_text, values)


def _write(
    file: io.TextIOBase, rows: Iterable[Sequence[str]], separator: str, line_end: str
) -> int:
    """Write the rows, and return how many cells were guarded."""
    # The csv module quotes only the line breaks that are in its own line end, so it gets both.
    line, guarded = io.StringIO(), 0
    writer = csv.writer(line, delimiter=separator, lineterminator="\r\n")
    for row in rows:
        safe = list(map(_guard, row))
        guarded += sum(new != old for new, old in zip(safe, row, strict=True))
        writer.writerow(safe)
        file.write(line.getvalue().removesuffix("\r\n") + line_end)
        line.seek(0)
        line.truncate()
    return guarded


def _guard(cell: str) -> str:
    """As `guard_cell`, but -1,5 is a number here."""
    safe = guard_cell(cell)
    return cell if safe != cell and cell[0] in "+-" and as_number(cell) is not None else safe
