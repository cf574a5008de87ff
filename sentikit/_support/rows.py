"""Write rows in the format that a file's name asks for. Text formats go a block at a time."""

import csv
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from io import StringIO
from itertools import chain, islice
from operator import ne
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO, TypeAlias

from sentikit._support.display import counted
from sentikit._support.escape import guard_cell, visible
from sentikit._support.files import replacing
from sentikit._support.progress import tell
from sentikit.errors import InputError

if TYPE_CHECKING:
    from sentikit._support.xlsx import Sheet

Block: TypeAlias = Mapping[str, Sequence[Any]]  # Some rows, as a sequence for each column.
DELIMITERS = {".csv": ",", ".txt": ",", "": ",", ".tsv": "\t"}
JSON_LINES = (".jsonl", ".ndjson", ".json")


class Shares(list[float | None]):
    """A column that a workbook shows as percentages."""


def check_format(path: Path) -> None:
    """Refuse a file name whose extension is not a format that we write."""
    if path.suffix.lower() not in (*DELIMITERS, *JSON_LINES, ".xlsx", ".parquet"):
        raise InputError(
            f"Cannot write {path}: {path.suffix} is not a format that sentikit writes.",
            fix="End the name with .xlsx, .csv, .tsv, .jsonl or .parquet.",
        )


def write_rows(path: Path, blocks: Iterable[Block]) -> int:
    """Write a file atomically, in the format of its extension. Return the cells guarded."""
    check_format(path)
    blocks = blocks if path.suffix.lower() in JSON_LINES else map(summarised, blocks)
    if path.suffix.lower() == ".xlsx":
        from sentikit._support.xlsx import Workbook

        book = Workbook()
        book.add_sheet(as_sheet("Labels", _joined(blocks)))
        book.save(path)
    elif path.suffix.lower() == ".parquet":
        from sentikit._support.parquet import write_parquet

        write_parquet(path, _joined(blocks))
    else:
        return _write_text(path, blocks, DELIMITERS.get(path.suffix.lower(), ""))
    return 0


def summarised(block: Block) -> Block:
    """Give a column of explanations as one line each. Only JSON has room for all their terms."""
    return {
        name: values.summaries() if hasattr(values, "summaries") else values
        for name, values in block.items()
    }


def as_sheet(title: str, block: Block) -> "Sheet":
    """Make a sheet of `block`, unless it is too large for one."""
    from sentikit._support.xlsx import Sheet, check_size

    check_size(1 + max(map(len, block.values())), len(block))
    return Sheet(title, sheet_rows(block), list(block))


def sheet_rows(block: Block) -> Iterator[Sequence[Any]]:
    """Yield the rows of `block` as a workbook holds them."""
    from sentikit._support.xlsx import Percentage

    columns = [
        (v if v is None else Percentage(v) for v in values)
        if isinstance(values, Shares)
        else (as_text(v) if isinstance(v, list | tuple | dict) else v for v in values)
        for values in summarised(block).values()
    ]
    return zip(*columns, strict=True)


def _joined(blocks: Iterable[Block]) -> Block:
    first, *rest = blocks
    if not rest:
        return first
    return {
        name: (Shares if isinstance(values, Shares) else list)(
            chain(values, *(block[name] for block in rest))
        )
        for name, values in first.items()
    }


def _write_text(path: Path, blocks: Iterable[Block], delimiter: str) -> int:
    rest, guarded = iter(blocks), 0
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
    for number, block in enumerate(blocks if as_json else map(summarised, blocks)):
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
        encode = json.JSONEncoder(default=vars).encode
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
        safe = [
            c if type(v) is float else guard_cell(c) for v, c in zip(values, cells, strict=True)
        ]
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
