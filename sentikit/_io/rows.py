"""Write rows as CSV or JSON Lines, a block at a time."""

import csv
import json
from collections.abc import Iterable, Mapping, Sequence
from io import StringIO
from pathlib import Path
from typing import Any, TextIO, TypeAlias

from sentikit._io.escape import guard_cell, visible
from sentikit._io.files import replacing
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
    """Refuse a file name whose ending promises a format that we do not write."""
    if path.suffix.lower() not in _DELIMITERS:
        raise InputError(
            f"Cannot write {path}: {path.suffix} is not a format that sentikit writes.",
            fix="End the name with .csv, which spreadsheets open, or with .tsv or .jsonl.",
        )


def write_rows(path: Path, blocks: Iterable[Block]) -> None:
    """Write a file, whole or not at all, in the format that its name says."""
    check_format(path)
    delimiter = _DELIMITERS[path.suffix.lower()]
    with (
        replacing(path) as scratch,
        scratch.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file,
    ):
        for number, block in enumerate(blocks):
            if delimiter and not number and not _is_ascii(block):
                file.write("\ufeff")  # Without it, Excel reads UTF-8 as the local code page.
            write_block(file, block, delimiter, header=not number)


def print_rows(blocks: Iterable[Block], *, as_json: bool) -> None:
    """Print each block as soon as it is ready."""
    for number, block in enumerate(blocks):
        write_block(page := StringIO(), block, "" if as_json else ",", not number, printed=True)
        print(page.getvalue(), end="", flush=True)


def write_block(
    file: TextIO, block: Block, delimiter: str, header: bool, *, printed: bool = False
) -> None:
    """Write delimited rows that a spreadsheet keeps as text; with no `delimiter`, JSON Lines."""
    if not delimiter:
        for row in zip(*block.values(), strict=True):
            file.write(json.dumps(dict(zip(block, row, strict=True)), default=vars) + "\n")
        return
    # The csv module quotes a carriage return only if that is part of its line end.
    writer = csv.writer(file, delimiter=delimiter, lineterminator="\n" if printed else "\r\n")
    if header:
        writer.writerow(map(guard_cell, block))
    shown = visible if printed else str  # A pipe may end at a terminal.
    columns = [
        (v if type(v) is float else guard_cell(shown(_cell(v))) for v in values)
        for values in block.values()
    ]
    writer.writerows(zip(*columns, strict=True))


def _cell(value: Any) -> str:
    if isinstance(value, list | tuple):
        return json.dumps(value, ensure_ascii=False)
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def _is_ascii(block: Block) -> bool:
    return all(str(value).isascii() for values in (block, *block.values()) for value in values)
