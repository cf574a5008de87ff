"""Write a labelled file in the format that its name asks for."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from os import PathLike
from pathlib import Path
from threading import RLock

from sentikit._support.files import check_output
from sentikit._support.protection import protecting_inputs
from sentikit._support.rows import DELIMITERS, check_format, write_rows
from sentikit.data.dataset import Dataset
from sentikit.data.table import Format
from sentikit.errors import InputError
from sentikit.model.answers import Answers
from sentikit.model.rows import answer_columns, as_rows

_SUFFIXES = {
    Format.DELIMITED: tuple(DELIMITERS),
    Format.WORKBOOK: (".xlsx",),
    Format.PARQUET: (".parquet",),
}
_protecting = RLock()  # The record of inputs belongs to the whole process.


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


def write_labelled(
    path: Path, inputs: Dataset, answers: Answers, *, probabilities: bool = False,
    columns: Sequence[str] = (), keep_format: bool = False,
) -> None:  # fmt: skip
    """Write the input's columns and then ours, or else just `columns`."""
    suffix, table = path.suffix.lower(), inputs.table
    if suffix == ".xlsx":
        from sentikit.output.workbook import write_workbook

        write_workbook(path, inputs, answers, probabilities=probabilities, columns=columns)
    elif suffix == ".parquet":
        _write_parquet(path, inputs, answers, probabilities, columns)
    elif keep_format and table is not None:
        from sentikit.output.delimited import write_like

        if columns:
            block = as_rows(inputs, answers, keep_input=True, columns=columns)
        else:
            block = answer_columns(answers, table.header, probabilities)
        write_like(path, table, block, beside=not columns)
    else:
        block = as_rows(
            inputs, answers, keep_input=True, probabilities=probabilities, columns=columns
        )
        write_rows(path, [block])


def _write_parquet(
    path: Path, inputs: Dataset, answers: Answers, probabilities: bool, columns: Sequence[str]
) -> None:
    from sentikit._support.parquet import write_parquet
    from sentikit.output.originals import parquet_table, typed_columns

    arrow = parquet_table(inputs.table)
    if arrow is not None and not columns:
        write_parquet(path, answer_columns(answers, arrow.column_names, probabilities), arrow)
    else:
        own = (
            typed_columns(inputs) if arrow is None else [(n, arrow[n]) for n in arrow.column_names]
        )
        block = as_rows(
            inputs, answers, keep_input=True, probabilities=probabilities, columns=columns, own=own
        )
        write_parquet(path, block)
