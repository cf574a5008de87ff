"""Write rows as CSV or JSON Lines, a block at a time."""

import csv
import json
from collections.abc import Iterable, Mapping, Sequence
from io import StringIO
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO, TypeAlias

from sentikit._io.escape import guard_cell, visible
from sentikit._io.files import replacing
from sentikit._io.progress import tell
from sentikit._io.tables import counted
from sentikit.errors import InputError

Block: TypeAlias = Mapping[str, Sequence[Any]]  # Some rows, as a sequence for each column.
_DELIMITERS = {
    ".csv": ",",
    ".txt": ",",
    "": ",",
    ".tsv": "\t",
    ".jsonl": "",
    ".ndjson": "",
    ".json": "",
}


def check_format(path: Path) -> None:
    """Refuse a file name whose extension is not a format that we write."""
    if path.suffix.lower() not in _DELIMITERS:
        raise InputError(
            f"Cannot write {path}: {path.suffix} is not a format that sentikit writes.",
            fix="End the name with .csv, which spreadsheets open, or with .tsv or .jsonl.",
        )


def write_rows(path: Path, blocks: Iterable[Block]) -> int:
    """Write a file atomically, in the format of its extension. Return the cells guarded."""
    check_format(path)
    delimiter, guarded = _DELIMITERS[path.suffix.lower()], 0
    rest = iter(blocks)
    first = list(islice(rest, 1))  # Let a reader list its folder before we stage a file there.
    with (
        replacing(path) as temporary,
        temporary.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file,
    ):
        for number, block in enumerate(chain(first, rest)):
            if delimiter and not number and not _is_ascii(block):
                file.write("\ufeff")  # Without it, Excel reads UTF-8 as the local code page.
            guarded += write_block(file, block, delimiter, header=not number)
    note_guarded(guarded)
    return guarded


def print_rows(blocks: Iterable[Block], *, as_json: bool) -> None:
    """Print each block as soon as it is ready."""
    delimiter, guarded = "" if as_json else ",", 0
    for number, block in enumerate(blocks):
        guarded += write_block(page := StringIO(), block, delimiter, not number, printed=True)
        print(page.getvalue(), end="", flush=True)
    note_guarded(guarded)


def note_guarded(cells: int) -> None:
    """Say how many cells `guard_cell` changed, if any."""
    if cells:
        message = (
            f"Put ' before {counted(cells, 'cell')}, so that a spreadsheet runs none as a formula. "
            "The formats .xlsx, .parquet and .jsonl keep every cell as it is."
        )
        tell([message])


def write_block(
    file: TextIO, block: Block, delimiter: str, header: bool, *, printed: bool = False
) -> int:
    """Write delimited rows, or JSON Lines if `delimiter` is empty. Return the cells guarded."""
    if not delimiter:
        for row in zip(*block.values(), strict=True):
            file.write(json.dumps(dict(zip(block, row, strict=True)), default=vars) + "\n")
        return 0
    guarded = 0

    def guard(value: Any) -> str:
        nonlocal guarded
        cell = visible(_cell(value)) if printed else _cell(value)  # A pipe may end at a terminal.
        safe = guard_cell(cell)
        guarded += safe != cell
        return safe

    # The csv module quotes a carriage return only if that is part of its line end.
    writer = csv.writer(file, delimiter=delimiter, lineterminator="\n" if printed else "\r\n")
    if header:
        writer.writerow(map(guard, block))
    columns = [(v if type(v) is float else guard(v) for v in values) for values in block.values()]
    writer.writerows(zip(*columns, strict=True))
    return guarded


def _cell(value: Any) -> str:
    if type(value) is str:
        return value
    if isinstance(value, list | tuple):
        return json.dumps(value, ensure_ascii=False)
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def _is_ascii(block: Block) -> bool:
    return all(str(value).isascii() for values in (block, *block.values()) for value in values)
