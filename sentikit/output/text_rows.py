"""Write rows as CSV, TSV or JSON Lines, a block at a time."""

import csv
import json
from collections.abc import Iterable
from io import StringIO
from itertools import chain, islice
from operator import ne
from pathlib import Path
from typing import Any, TextIO

from sentikit._support.display import counted, visible
from sentikit._support.files import replacing
from sentikit._support.progress import tell
from sentikit._support.types import Block, Shares, summarised
from sentikit.data.cells import guard_cell

DELIMITERS = {".csv": ",", ".txt": ",", "": ",", ".tsv": "\t"}
JSON_LINES = (".jsonl", ".ndjson", ".json")


def write_text(path: Path, blocks: Iterable[Block]) -> None:
    """Write a file atomically."""
    rest = iter(blocks)
    first = list(islice(rest, 1))  # Let a reader list its folder before we stage a file there.
    with replacing(path) as temporary:
        guarded = write_in_place(temporary, chain(first, rest), path.suffix)
    note_guarded(guarded)


def write_in_place(path: Path, blocks: Iterable[Block], suffix: str) -> int:
    """Write in the format of `suffix`. Return how many cells were guarded against being run."""
    delimiter, guarded = DELIMITERS.get(suffix.lower(), ""), 0
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
        for number, block in enumerate(map(summarised, blocks) if delimiter else blocks):
            if delimiter and not number and not _is_ascii(block):
                file.write("\ufeff")  # Without it, Excel reads UTF-8 as the local code page.
            guarded += _write_block(file, block, delimiter, header=not number)
    return guarded


def print_rows(blocks: Iterable[Block], *, as_json: bool) -> None:
    """Print each block as soon as it is ready."""
    delimiter, guarded = "" if as_json else ",", 0
    for number, block in enumerate(blocks if as_json else map(summarised, blocks)):
        guarded += _write_block(page := StringIO(), block, delimiter, not number, printed=True)
        print(page.getvalue(), end="", flush=True)
    note_guarded(guarded)


def csv_file(blocks: Iterable[Block], *, header: bool) -> bytes:
    """Return the contents of a CSV file."""
    file = StringIO(newline="")
    for number, block in enumerate(blocks):
        _write_block(file, block, ",", header=header and not number)
    text = file.getvalue()
    return text.encode("ascii" if text.isascii() else "utf-8-sig", "backslashreplace")


def note_guarded(cells: int) -> None:
    """Say how many cells `guard_cell` changed, if any."""
    if cells:
        message = (
            f"Put ' before {counted(cells, 'cell')}, so that a spreadsheet runs none as a formula. "
            "sentikit takes it off on reading; .xlsx, .parquet and .jsonl need none."
        )
        tell([message])


def _write_block(
    file: TextIO, block: Block, delimiter: str, header: bool, *, printed: bool = False
) -> int:
    """Write delimited rows, or JSON Lines if `delimiter` is empty. Return the cells guarded."""
    if not delimiter:
        encode = json.JSONEncoder().encode
        for row in zip(*block.values(), strict=True):
            file.write(encode(dict(zip(block, row, strict=True))) + "\n")
        return 0
    guarded = 0

    def guard(values: Iterable[Any]) -> Iterable[Any]:
        nonlocal guarded
        if isinstance(values, Shares):
            return values
        cells = [value if type(value) is str else as_text(value) for value in values]
        if printed and not "".join(cells).isprintable():  # A pipe may end at a terminal.
            cells = list(map(visible, cells))
        pairs = zip(values, cells, strict=True)
        safe = [cell if type(value) is float else guard_cell(cell) for value, cell in pairs]
        guarded += sum(map(ne, safe, cells))
        return safe

    # The csv module quotes a carriage return only if that is part of its line end.
    writer = csv.writer(file, delimiter=delimiter, lineterminator="\n" if printed else "\r\n")
    if header:
        writer.writerow(guard(block))
    writer.writerows(zip(*map(guard, block.values()), strict=True))
    return guarded


def as_text(value: Any) -> str:
    """Write a value as one cell of a text file.

    >>> [as_text(value) for value in (None, True, 0.5, ("a", "b"))]
    ['', 'true', '0.5', '["a", "b"]']
    """
    if value is None:
        return ""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, list | tuple | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


def _is_ascii(block: Block) -> bool:
    columns = (values for values in block.values() if not isinstance(values, Shares))
    return all(map(str.isascii, map(str, chain(block, *columns))))
