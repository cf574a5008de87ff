"""Read a table of ratings: the label that each rater gave each item, or counts of the labels.

A table with a row for each rating, as annotation tools export, is first given one for each item.
"""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import chain
from os import PathLike

import numpy as np

from sentikit._support.types import Ints
from sentikit.data.cells import Cells, as_cells, as_number, mostly_numbers
from sentikit.data.formats.cell_grid import no_header_note
from sentikit.data.guards import check_cells
from sentikit.data.labels import in_class_order, label_key
from sentikit.data.names import (
    LABEL,
    LABEL_VALUES,
    TEXT,
    TOTAL,
    WEAK_LABEL,
    is_id_name,
    is_text_name,
    name_key,
    words,
)
from sentikit.data.options import Reading, Source
from sentikit.data.schema.classes import find_classes
from sentikit.data.schema.roles import find_column, row_numbers
from sentikit.data.sources import read_source
from sentikit.data.table import RawTable, numbered_header
from sentikit.errors import InputError, some

LAYOUT = "Give each rater a column and each item a row, or the reverse with --raters rows."
RATER = {
    "rater", "annotator", "coder", "judge", "worker", "labeller", "labeler", "student", "person",
    "participant", "reviewer", "user", "marker", "grader", "respondent",
}  # fmt: skip
ITEM = TEXT | {"item", "subject", "unit", "task", "question", "q", "essay", "doc"}
_NO_RATING = {"", "na", "n/a", "#n/a", "nan", "null"}
_DETAILS = {"name", "product", "brand", "store", "date", "time", "seconds", "stars", "batch"}
_COUNT = re.compile(r"\s*(\d{1,9}(\.0*)?)?\s*", re.ASCII)  # A blank cell is 0.


@dataclass(frozen=True)
class Ratings:
    """Each of `cells` is an index in `labels`, or −1; in a table of counts, it is a count."""

    rows: list[str]
    columns: list[str]
    labels: list[str]
    cells: Ints
    notes: list[str]
    named: str | None = None  # Where the header suggests the raters are: "columns" or "rows".


def read_ratings(source: Source, raters: str | None, reading: Reading) -> Ratings:
    """Read `source`, whose `raters` are its "columns" or "rows", are "counts", or are unknown."""
    table = _as_grid(read_source(source, None, reading).train)
    table = _with_header(table) if isinstance(source, str | PathLike) and not table.named else table
    if raters == "counts":
        return _read_counts(table, reading)
    if wide := _widen(table, reading):
        rated = list(range(1, len(wide.header)))
        return replace(_read_labels(wide, rated, 0, reading), named="columns")
    if raters is None and not reading.feature_columns:
        _refuse_counts(table, reading)
    free = _free_columns(table, reading)
    rated, named = _rating_columns(table, free)
    rated = free if reading.feature_columns else rated
    others = [at for at in free if at not in rated]
    row_names = others[0] if others else None
    if reading.id_column is not None:
        row_names = find_column(reading.id_column, table)
    if others:
        note = f"Left out {some(map(table.column_name, others))}: not ratings."
        table = replace(table, notes=[*table.notes, note])
    ratings = _read_labels(table, rated, row_names, reading)
    if not reading.feature_columns:
        _refuse_other_values(ratings, raters or named)
    return replace(ratings, named=named)


def _as_grid(table: RawTable) -> RawTable:
    """Give an array of numbers a column of cells for each of its columns. Refuse plain text."""
    if hasattr(table.matrix, "flat"):
        cells = [as_cells(column) for column in table.matrix.T]
        return replace(table, header=numbered_header(len(cells)), cells=cells, named=False)
    if table.fixed or not len(table):
        raise InputError(
            f"{table.name} is not a table of ratings.",
            fix=f"{LAYOUT} If it is one, name its separator with --delimiter.",
        )
    return table


def _with_header(table: RawTable) -> RawTable:
    """Take the first row as the header if it holds distinct names that are mostly not labels."""
    first = [cells[0].strip() for cells in table.cells]
    below = set(map(label_key, set(chain.from_iterable(cells[1:] for cells in table.cells))))
    unseen = sum(label_key(cell) not in below for cell in first)
    # As in "Subject,1,2,3". Above a column of names, the word may be the first item's name.
    corner = as_number(first[0]) is None and (
        mostly_numbers(table.cells[0][1:]) or name_key(first[0]) in ITEM | RATER | {"name"}
    )
    numbered = len(first) > 2 and _counts_up(first[1:] if corner else first)
    if len(table) < 2 or len(set(first)) < len(first) or not (numbered or 2 * unseen > len(first)):
        return table
    notes = [f"Read the first row of {table.name} as its header: {some(first, 5)}."]
    notes += [note for note in table.notes if note != no_header_note(table.name)]
    return replace(table, header=first, cells=[cells[1:] for cells in table.cells], notes=notes)


def _widen(table: RawTable, reading: Reading) -> RawTable | None:
    """Return a column of items, then one for each rater; None if no column names the raters."""
    ignored = {find_column(name, table) for name in reading.ignore_columns}
    names = {at: set(words(name)) for at, name in enumerate(table.header) if at not in ignored}
    repeating = [at for at in names if len(set(table.cells[at])) < len(table)]
    raters = [at for at in repeating if len(names[at] - {"id", "name"}) == 1 and names[at] & RATER]
    if len(raters) != 1 or len(names) < 3:
        return None
    others = [at for at in repeating if at != raters[0]]
    items = [at for at in others if is_id_name(table.header[at]) or names[at] <= ITEM]
    if reading.id_column is not None:
        items = [at for at in others if at == find_column(reading.id_column, table)]
    elif not items and len(names) == 3:
        items = [at for at in others if not names[at] & (LABEL | WEAK_LABEL)][:1]
    if not items:
        return None
    rest = [at for at in names if at != raters[0] and at not in items]
    labels = [find_column(name, table) for name in reading.feature_columns]
    labels = labels or [at for at in rest if names[at] & (LABEL | WEAK_LABEL)] or rest
    if len(labels) != 1:
        raise InputError(
            f"{table.name} has a row for each rating, but no clear column of labels.",
            fix="Name that one column with --feature-column.",
        )
    return _pivot(table, items[0], raters[0], labels[0])


def _pivot(table: RawTable, item: int, rater: int, label: int) -> RawTable:
    items, raters = (list(map(str.strip, table.cells[at])) for at in (item, rater))
    given: dict[tuple[str, str], str] = {}
    for row, pair in enumerate(zip(items, raters, strict=True)):
        if pair in given or not all(pair):
            fault = f"{some(pair[1:])} rates {some(pair[:1])} again" if all(pair) else ""
            raise InputError(
                f"{table.where(row)}: {fault or 'the item or the rater is blank'}.",
                fix="Give each rater one row for an item. --id-column names the items' column.",
            )
        given[pair] = table.cells[label][row]
    items, raters = list(dict.fromkeys(items)), list(dict.fromkeys(raters))
    check_cells(len(items), len(raters), table.name)
    cells: list[Cells] = [items, *([given.get((i, r), "") for i in items] for r in raters)]
    item_name, rater_name, label_name = map(table.column_name, (item, rater, label))
    note = (
        f"Read a rating from each row: the item in {item_name!r}, the rater in {rater_name!r} "
        f"and the label in {label_name!r}."
    )
    return replace(table, header=[item_name, *raters], cells=cells, notes=[*table.notes, note])


def _free_columns(table: RawTable, reading: Reading) -> list[int]:
    """Return the columns that the user chose, or else those that they did not rule out."""
    ids = [] if reading.id_column is None else [reading.id_column]
    left_out = {find_column(name, table) for name in (*ids, *reading.ignore_columns)}
    chosen = dict.fromkeys(find_column(name, table) for name in reading.feature_columns)
    return [at for at in chosen or range(len(table.header)) if at not in left_out]


def _rating_columns(table: RawTable, free: list[int]) -> tuple[list[int], str | None]:
    """Return the columns that hold ratings, and where their names suggest that the raters are."""
    values = {at: set(map(label_key, set(table.cells[at]))) - _NO_RATING for at in free}
    columns_with, rows = Counter(chain.from_iterable(values.values())), len(table)
    names = {at: set(words(re.sub(r"(\d+)", r" \1 ", table.header[at]))) for at in free}

    def describes_rows(at: int) -> bool:
        """Whether the column holds ids, texts or other details, going by its name or its values."""
        name = table.header[at]
        is_name = is_id_name(name) or is_text_name(name) or name_key(name) in ITEM | RATER
        if len(values[at]) == rows and (is_name or (at == 0 and not name)):
            return True
        if name_key(name) in _DETAILS or (at == 0 and rows > 3 and _numbers_rows(table)):
            return True
        unshared = sum(columns_with[value] == 1 for value in values[at])
        return rows > 2 and 2 * unshared > rows and len(values[at]) in (unshared, rows)

    rated = [at for at in free if not describes_rows(at)]
    others = [names[at] for at in free if at not in rated]
    if sum(bool(names[at] & RATER) for at in rated) > 1:
        return rated, "columns"
    numbered = [at for at in rated if names[at] & ITEM and any(map(str.isdigit, names[at]))]
    if len(numbered) > 1 or any(name & RATER for name in others):  # As in "Review 1, Review 2".
        return rated, "rows"
    return rated, "columns" if any(name & ITEM for name in others) else None


def _read_labels(
    table: RawTable, rated: list[int], row_names: int | None, reading: Reading
) -> Ratings:
    cells = Counter(chain.from_iterable(table.cells[at] for at in rated))
    filled = {cell: n for cell, n in cells.items() if name_key(cell) not in _NO_RATING}
    classes = find_classes(filled, reading, table.name)
    labels = in_class_order(set(map(str, classes.labels.values())))
    places = {label: place for place, label in enumerate(labels)}
    codes = {cell: places[str(label)] for cell, label in classes.labels.items()}
    coded = [[codes.get(cell, -1) for cell in table.cells[at]] for at in rated]
    given = np.array(coded, np.int64, ndmin=2)
    names, notes = list(map(table.column_name, rated)), [*table.notes, *classes.notes]
    return Ratings(_row_names(table, row_names), names, list(labels), given.T, notes)


def _refuse_other_values(ratings: Ratings, raters: str | None) -> None:
    """Refuse a column whose values are not the others' labels, such as the name of a shop."""
    given = [column[column >= 0] for column in ratings.cells.T]
    used = [set(own.tolist()) for own in given]
    alone = [label for label, n in Counter(chain.from_iterable(used)).items() if n == 1]
    apart = [2 * np.isin(own, alone).sum() > len(own) for own in given]
    if raters == "rows":  # An item that all agree on may have a label to itself.
        apart = [len(own) > 1 and own <= set(alone) for own in used]
    elif not any(apart):  # Two such columns may share their values, as in yes and no.
        varied = {frozenset(own) for own in used if len(own) > 1}
        apart = [len(own) > 1 and any(map(own.isdisjoint, varied)) for own in used]
    if len(given) > 1 and any(apart):
        names = some(name for name, odd in zip(ratings.columns, apart, strict=True) if odd)
        raise InputError(
            f"{names} and the other columns have hardly a label in common.",
            fix="Name the columns of ratings with --feature-column, or match their spellings with "
            "--relabel OLD=NEW.",
        )


def _read_counts(table: RawTable, reading: Reading) -> Ratings:
    if reading.relabel:
        raise InputError("--relabel does not apply to counts.", fix="Add up the columns instead.")
    columns, counts = _counts(table, reading)
    if len(columns) < 2:
        raise InputError(
            f"{table.name} has fewer than two columns of counts.",
            fix="Give each label a column of whole numbers, and each item a row.",
        )
    others = [at for at in range(len(table.header)) if at not in columns]
    notes = [f"Left out {some(map(table.column_name, others))}: not counts."] if others else []
    named = reading.id_column is not None or 0 in others
    rows = _row_names(table, find_column(reading.id_column or 1, table) if named else None)
    labels = list(map(table.column_name, columns))
    return Ratings(rows, labels, labels, counts, table.notes + notes)


def _refuse_counts(table: RawTable, reading: Reading) -> None:
    """Refuse what may be counts: all rows have one sum, or the columns are named as labels."""
    columns, counts = _counts(table, reading)
    if len(columns) < 2:
        return
    one_sum = len(table) > 2 and len(set(counts.sum(axis=1))) == 1
    varied = counts.max() > 1 and (counts != counts[0]).any()
    if (one_sum and varied) or all(name_key(table.header[at]) in LABEL_VALUES for at in columns):
        raise InputError(
            f"{table.name} seems to count how many raters gave each item each label.",
            fix="If so, use --raters counts. If its numbers are ratings, use --raters columns.",
        )


def _counts(table: RawTable, reading: Reading) -> tuple[list[int], Ints]:
    """Return the columns of whole numbers, other than ids and totals, and those numbers."""

    def counts_labels(at: int) -> bool:
        name = name_key(table.header[at])
        named_as_id = is_id_name(table.header[at]) and name != "no"  # "No" may be a label.
        is_id = named_as_id or (at == 0 and _numbers_rows(table))
        wanted = reading.feature_columns or not (is_id or name in TOTAL or not name)
        return bool(wanted) and all(map(_COUNT.fullmatch, table.cells[at]))

    columns = list(filter(counts_labels, _free_columns(table, reading)))
    numbers = [[float(cell.strip() or 0) for cell in table.cells[at]] for at in columns]
    return columns, np.array(numbers, dtype=np.int64).T


def _row_names(table: RawTable, at: int | None) -> list[str]:
    return row_numbers(table) if at is None else list(table.cells[at])


def _numbers_rows(table: RawTable) -> bool:
    return len(table.header) > 2 and _counts_up(table.cells[0])


def _counts_up(cells: Cells) -> bool:
    return all(cell.strip() == str(number) for number, cell in enumerate(cells, 1))
