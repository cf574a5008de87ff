"""Read ratings that are already counted: a row for each item and a column for each label."""

import re
from dataclasses import dataclass

import numpy as np

from sentikit._support.types import Ints
from sentikit.data.cells import Cells
from sentikit.data.names import LABEL_VALUES, TOTAL, is_id_name, name_key
from sentikit.data.options import Reading
from sentikit.data.schema.roles import find_column
from sentikit.data.table import RawTable
from sentikit.errors import InputError, some

_COUNT = re.compile(r"\s*(\d{1,9}(\.0*)?)?\s*", re.ASCII)  # A blank cell is 0.


@dataclass(frozen=True)
class RatingCounts:
    """`counts[i, c]` is the number of raters who gave item i the label c."""

    items: list[str]
    labels: list[str]
    counts: Ints
    notes: list[str]


def read_counts(table: RawTable, reading: Reading) -> RatingCounts:
    """Read the columns of whole numbers, but for ids and totals."""
    if reading.relabel:
        raise InputError("--relabel does not apply to counts.", fix="Add up the columns instead.")
    columns = _count_columns(table, reading)
    if len(columns) < 2:
        raise InputError(
            f"{table.name} has fewer than two columns of counts.",
            fix="Give each label a column of whole numbers, and each item a row.",
        )
    others = [at for at in range(len(table.header)) if at not in columns]
    notes = [f"Left out {some(map(table.column_name, others))}: not counts."] if others else []
    items = [str(row + 1) for row in range(len(table))]
    if reading.id_column is not None or 0 in others:
        items = list(table.cells[find_column(reading.id_column or 1, table)])
    labels = list(map(table.column_name, columns))
    return RatingCounts(items, labels, _counts(table, columns), table.notes + notes)


def refuse_counts(table: RawTable, reading: Reading) -> None:
    """Refuse what may be counts: all rows have one sum, or the columns are named as labels."""
    if len(columns := _count_columns(table, reading)) < 2:
        return
    counts = _counts(table, columns)
    one_sum = len(table) > 2 and len(set(counts.sum(axis=1))) == 1
    varied = counts.max() > 1 and (counts != counts[0]).any()
    if (one_sum and varied) or all(name_key(table.header[at]) in LABEL_VALUES for at in columns):
        raise InputError(
            f"{table.name} seems to count how many raters gave each item each label.",
            fix="If so, use --raters counts. If its numbers are ratings, name each rater's column "
            "with --feature-column.",
        )


def counts_up(cells: Cells) -> bool:
    """Whether the cells are 1, 2, 3 and so on."""
    return all(cell.strip() == str(number) for number, cell in enumerate(cells, 1))


def _count_columns(table: RawTable, reading: Reading) -> list[int]:
    ids = [] if reading.id_column is None else [reading.id_column]
    left_out = {find_column(name, table) for name in (*ids, *reading.ignore_columns)}
    chosen = [find_column(name, table) for name in reading.feature_columns] or [
        at for at in range(len(table.header)) if not _is_id_or_total(table, at)
    ]
    return [
        at
        for at in dict.fromkeys(chosen)
        if at not in left_out and all(map(_COUNT.fullmatch, table.cells[at]))
    ]


def _is_id_or_total(table: RawTable, at: int) -> bool:
    name = table.header[at]
    numbers_rows = at == 0 and len(table.header) > 2 and counts_up(table.cells[0])
    is_id = is_id_name(name) and name_key(name) != "no"  # Here it is the opposite of "yes".
    return not name or numbers_rows or is_id or name_key(name) in TOTAL


def _counts(table: RawTable, columns: list[int]) -> Ints:
    numbers = [[float(cell.strip() or 0) for cell in table.cells[at]] for at in columns]
    return np.array(numbers, dtype=np.int64).T
