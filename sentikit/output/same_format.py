"""--keep-format: write a CSV file with the input's separator, encoding and other rows."""

import codecs
import csv
import io
import re
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

from sentikit._support.files import replacing
from sentikit._support.types import Block, Shares, summarised
from sentikit.data.cells import (
    as_number,
    guard_cell,
    has_decimal_comma,
    mostly_numbers,
    sample_cells,
    unguard_cell,
)
from sentikit.data.decoding import decode, split_lines
from sentikit.data.table import RawTable
from sentikit.output.text_rows import DELIMITERS, as_text, note_guarded

# Unlike "utf-16", these codecs keep the byte order, and treat its mark as a character.
_MARKED = {
    "\ufeff".encode(name): name
    for name in ("utf-8", "utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")
}
_DECIMAL_POINT = re.compile(r"-?\d+\.(\d\d?|\d{4,})")  # Three digits may be thousands.
_Rows = Iterator[Sequence[str]]


def write_like(
    path: Path, table: RawTable, block: Block, *, beside: bool, dropped: Collection[int] = ()
) -> None:
    """Write `block` in the format of `table`; with `beside`, after that table's own columns.

    `dropped` are the positions of any of those columns to leave out.
    """
    first = (table.shards or [table])[0]
    marks = (name for mark, name in _MARKED.items() if first.contents.startswith(mark))
    marked = next(marks, None)
    encoding = marked or codecs.lookup(first.encoding).name.removesuffix("-sig")
    separator = first.separator or DELIMITERS[path.suffix.lower()]

    comma = _expects_decimal_comma(table, separator)
    columns = [_as_cells(values, comma) for values in summarised(block).values()]
    if beside:
        data = zip(*_kept(table.cells, dropped), *columns, strict=True)
        rows = _with_other_rows(table, data, list(block), separator, dropped)
    else:
        rows = chain([list(block)], zip(*columns, strict=True))
    with (
        replacing(path) as temporary,
        temporary.open("w", encoding=encoding, errors="backslashreplace", newline="") as file,
    ):
        file.write("\ufeff" if marked else "")
        guarded = _write(file, rows, separator, _line_end(first, encoding))
    note_guarded(guarded)


def _with_other_rows(
    table: RawTable, data: _Rows, added: list[str], separator: str, dropped: Collection[int]
) -> _Rows:
    """Yield the rows of `data` among the file's title, header and totals, widened by `added`."""
    shards = table.shards or [table]
    for shard in shards:
        for number, cells in _file_rows(shard, separator):
            if cells is None:
                yield next(data)
                continue
            full_width = len(cells) == len(shard.header) > 1
            if number == shard.header_number:
                if shard is shards[0]:
                    yield [*_kept(cells if full_width else shard.header, dropped), *added]
            elif full_width and cells[0].lower() != "sep=":
                yield [*_kept(cells, dropped), *[""] * len(added)]
            else:
                yield cells


def _line_end(table: RawTable, encoding: str) -> str:
    """Return the end of the line above the data, or of the first line."""
    stream = io.TextIOWrapper(io.BytesIO(table.contents), encoding, "replace", newline="")
    *_, line = islice(stream, max((table.numbers or [1])[0] - 1, 1))
    return line[len(line.rstrip("\r\n")) :] or "\r\n"


def _file_rows(table: RawTable, separator: str) -> Iterator[tuple[int, list[str] | None]]:
    """Yield each row's line number, and its cells if it is not data: a title, header or total."""
    lines = split_lines(decode(table.contents, table.name, table.encoding)[0])
    starts, end = [*(table.numbers or ()), len(lines) + 1], 1
    for row, start in enumerate(starts):
        between = (f"{line}\n" for line in lines[end - 1 : start - 1])
        reader, number = csv.reader(between, delimiter=separator, skipinitialspace=True), end
        for cells in reader:
            yield number, list(map(unguard_cell, cells))
            number = end + reader.line_num
        if row < len(table):
            yield start, None
            end = start + 1 + sum(column[row].count("\n") for column in table.cells)


def _kept(cells: Sequence[Any], dropped: Collection[int]) -> list[Any]:
    return [cell for at, cell in enumerate(cells) if at not in dropped]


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


def _write(file: io.TextIOBase, rows: _Rows, separator: str, line_end: str) -> int:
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
