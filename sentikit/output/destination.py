"""Write rows, or a labelled copy of the input, in the format that a file's name asks for."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from datetime import date
from os import PathLike
from pathlib import Path
from threading import RLock
from typing import Any

from sentikit._support.files import check_output, replacing
from sentikit._support.protection import protecting_inputs
from sentikit._support.types import Block, Shares, summarised
from sentikit.data.dataset import Dataset
from sentikit.data.table import Format
from sentikit.errors import InputError
from sentikit.model.answers import Answers, Columns, answer_columns, as_rows
from sentikit.output.own_columns import (
    earlier_columns,
    numbers_or_text,
    own_columns,
    parquet_table,
    typed_columns,
)
from sentikit.output.same_format import write_like
from sentikit.output.text_rows import DELIMITERS, JSON_LINES, write_text

_SUFFIXES = {
    Format.DELIMITED: tuple(DELIMITERS),
    Format.WORKBOOK: (".xlsx",),
    Format.PARQUET: (".parquet",),
}
_protecting = RLock()  # The record of inputs belongs to the whole process.


def check_format(path: Path) -> None:
    """Refuse a file name whose extension is not a format that we write."""
    if path.suffix.lower() not in (*DELIMITERS, *JSON_LINES, ".xlsx", ".parquet"):
        raise InputError(
            f"Cannot write {path}: {path.suffix} is not a format that sentikit writes.",
            fix="End the name with .xlsx, .csv, .tsv, .jsonl or .parquet.",
        )


@contextmanager
def writing_to(output: str | PathLike[str] | None) -> Iterator[None]:
    """Refuse an `output` that cannot be written, or that is read inside this block."""
    with ExitStack() as stack:
        if output is not None:
            check_format(path := Path(output))
            if path.is_file():
                stack.enter_context(_protecting)
                stack.enter_context(protecting_inputs())
            check_output(path)
        yield


def check_same_format(path: Path, inputs: Dataset) -> None:
    """Refuse --keep-format where `path` cannot be in the format of `inputs`."""
    suffixes = _SUFFIXES.get(inputs.table.format, ()) if inputs.table is not None else ()
    if path.suffix.lower() not in suffixes:
        raise InputError(
            f"--keep-format cannot write {path} in the format of {inputs.name}.",
            fix=f"End the name with {suffixes[0]}, or leave out --keep-format."
            if suffixes
            else "Leave it out: it is for a table in a CSV or TSV file.",
        )


def write_rows(path: Path, blocks: Iterable[Block], title: str = "Labels") -> None:
    """Write a file atomically. `title` is for a workbook's sheet."""
    check_format(path)
    if path.suffix.lower() == ".xlsx":
        from sentikit.output.new_workbook import as_sheet, new_workbook

        contents = new_workbook([as_sheet(title, _joined(blocks))])
        with replacing(path) as temporary:
            temporary.write_bytes(contents)
    elif path.suffix.lower() == ".parquet":
        _write_parquet(path, _joined(blocks))
    else:
        write_text(path, blocks)


def write_labelled(
    path: Path,
    inputs: Dataset,
    answers: Answers,
    *,
    probabilities: bool = False,
    columns: Sequence[str] = (),
    keep_format: bool = False,
) -> None:
    """Write the input's columns and then ours, or else just `columns`."""
    suffix, table = path.suffix.lower(), inputs.table
    if suffix == ".xlsx" and not columns:
        from sentikit.output.labelled_workbook import write_workbook

        write_workbook(path, inputs, answers, probabilities=probabilities)
        return
    earlier = set() if columns else earlier_columns(inputs, answers)
    arrow = parquet_table(table, earlier) if suffix == ".parquet" else None
    if arrow is not None:
        own: Columns = list(zip(arrow.column_names, arrow.columns, strict=True))
    elif suffix in (".xlsx", ".parquet"):
        own = typed_columns(inputs, earlier)
    else:
        own = own_columns(inputs, earlier)
    if suffix == ".xlsx":
        inputs = replace(inputs, ids=list(numbers_or_text(inputs.ids, points=False)))
    if (keep_format or arrow is not None) and not columns:  # The file is given back, with no id.
        block: Block = answer_columns(answers, dict(own), probabilities)
    else:
        block = as_rows(
            inputs, answers, keep_input=True, probabilities=probabilities, columns=columns, own=own
        )
    if keep_format and table is not None:
        write_like(path, table, block, beside=not columns, dropped=earlier)
    elif arrow is not None and not columns:
        _write_parquet(path, block, beside=arrow)
    else:
        write_rows(path, [block])


def _joined(blocks: Iterable[Block]) -> Block:
    """Put the blocks end to end."""
    first, *rest = map(summarised, blocks)
    if not rest:
        return first
    joined: dict[str, Sequence[Any]] = {}
    for name, values in first.items():
        cells = [cell for block in (first, *rest) for cell in block[name]]
        joined[name] = Shares(cells) if isinstance(values, Shares) else cells
    return joined


def _write_parquet(path: Path, block: Block, beside: Any = None) -> None:
    """Write `block`, after the columns of the pyarrow Table `beside` if there is one."""
    import pyarrow
    import pyarrow.parquet

    def as_array(values: Sequence[Any]) -> Any:
        if isinstance(values, pyarrow.ChunkedArray):
            return values
        if isinstance(values, Shares):
            return pyarrow.array(values, pyarrow.float64())
        array = pyarrow.array(list(map(_storable, values)))
        return array.cast(pyarrow.string()) if pyarrow.types.is_null(array.type) else array

    columns = {name: as_array(values) for name, values in summarised(block).items()}
    if beside is None:
        table = pyarrow.table(columns)
    else:
        table = beside
        for name, column in columns.items():
            table = table.append_column(name, column)
    with replacing(path) as temporary, temporary.open("wb") as file:
        pyarrow.parquet.write_table(table, file)


def _storable(value: Any) -> Any:
    """Keep a number, a bool, a date or a list of labels. Anything else becomes valid UTF-8."""
    if value is None or isinstance(value, float | int | date | list | tuple):
        return value
    text = str(value)
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()
