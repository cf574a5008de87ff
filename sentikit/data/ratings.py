"""Read a table of ratings: the label that each rater gave each item."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import chain
from os import PathLike

from sentikit.data.cells import as_cells
from sentikit.data.formats.cell_grid import no_header_note
from sentikit.data.labels import label_key
from sentikit.data.names import is_id_name, is_text_name, name_key
from sentikit.data.numbers import as_number, mostly_numbers
from sentikit.data.options import Reading, Source
from sentikit.data.rating_counts import counts_up, refuse_counts
from sentikit.data.rating_rows import widen
from sentikit.data.schema.classes import find_classes
from sentikit.data.schema.roles import find_column
from sentikit.data.sources import read_source
from sentikit.data.table import RawTable, numbered_header
from sentikit.errors import InputError, some

_NO_RATING = {"", "na", "n/a", "#n/a", "nan", "null"}
_ROW_NAMES = {"item", "rater", "annotator", "coder", "judge", "student", "subject", "name"}
_LAYOUT = "Give each rater a column and each item a row, or the reverse with --raters rows."


@dataclass(frozen=True)
class Ratings:
    """`labels[r][i]` is the label that rater r gave item i, or None."""

    raters: list[str]
    items: list[str]
    labels: list[list[str | None]]
    notes: list[str]
    raters_in: str | None  # "columns" or "rows"; None if the table had a row for each rating.


def read_table(source: Source, reading: Reading) -> RawTable:
    """Read `source` as plain columns, with no text or label among them."""
    table = _as_grid(read_source(source, None, reading).train)
    return _with_header(table) if isinstance(source, str | PathLike) and not table.named else table


def read_ratings(table: RawTable, raters: str, reading: Reading) -> Ratings:
    """Read `table`, whose raters are its "columns" or its "rows", or are named in one column."""
    if wide := widen(table, reading):
        table, raters = wide, "columns"
        after_items = list(range(2, len(wide.header) + 1))
        reading = replace(reading, id_column=1, feature_columns=after_items, ignore_columns=())
    elif raters == "columns" and not reading.feature_columns:
        refuse_counts(table, reading)
    rated, id_column, notes = _choose_columns(table, reading)
    cells = Counter(chain.from_iterable(table.cells[at] for at in rated))
    filled = {cell: n for cell, n in cells.items() if name_key(cell) not in _NO_RATING}
    classes = find_classes(filled, reading, table.name)
    meaning = {cell: str(label) for cell, label in classes.labels.items()}
    columns = [[meaning.get(cell) for cell in table.cells[at]] for at in rated]
    column_names = [table.column_name(at) for at in rated]
    notes = [*table.notes, *notes, *classes.notes, *_check_labels(columns, column_names, table)]
    if table.named and not wide and set(column_names) <= filled.keys():
        notes.append(f"Read {some(column_names, 5)} as the header, though they are also labels.")
    numbers = [str(row + 1) for row in range(len(table))]
    row_names = numbers if id_column is None else list(table.cells[id_column])
    if raters == "columns":
        return Ratings(column_names, row_names, columns, notes, None if wide else raters)
    rows = list(map(list, zip(*columns, strict=True)))
    return Ratings(row_names, column_names, rows, notes, raters)


def _as_grid(table: RawTable) -> RawTable:
    """Give an array of numbers a column of cells for each of its columns. Refuse plain text."""
    if hasattr(table.matrix, "flat"):
        cells = [as_cells(column) for column in table.matrix.T]
        return replace(table, header=numbered_header(len(cells)), cells=cells, named=False)
    if table.fixed or not len(table):
        raise InputError(
            f"{table.name} is not a table of ratings.",
            fix=f"{_LAYOUT} If it is one, name its separator with --delimiter.",
        )
    return table


def _with_header(table: RawTable) -> RawTable:
    """Take the first row as the header if it holds distinct names that are mostly not labels."""
    first = [cells[0].strip() for cells in table.cells]
    below = set(map(label_key, set(chain.from_iterable(cells[1:] for cells in table.cells))))
    unseen = sum(label_key(cell) not in below for cell in first)
    # As in "Subject,1,2,3". Above a column of names, the word may be the first item's name.
    corner = as_number(first[0]) is None and (
        mostly_numbers(table.cells[0][1:]) or name_key(first[0]) in _ROW_NAMES
    )
    numbered = len(first) > 2 and counts_up(first[1:] if corner else first)
    if len(table) < 2 or len(set(first)) < len(first) or not (numbered or 2 * unseen > len(first)):
        return table
    notes = [f"Read the first row of {table.name} as its header: {some(first, 5)}."]
    notes += [note for note in table.notes if note != no_header_note(table.name)]
    return replace(table, header=first, cells=[cells[1:] for cells in table.cells], notes=notes)


def _choose_columns(table: RawTable, reading: Reading) -> tuple[list[int], int | None, list[str]]:
    """Return the columns of ratings, the column that names the rows, and a note of any guess."""
    id_column = None if reading.id_column is None else find_column(reading.id_column, table)
    left_out = {id_column, *(find_column(name, table) for name in reading.ignore_columns)}
    chosen = dict.fromkeys(find_column(name, table) for name in reading.feature_columns)
    free = [at for at in chosen or range(len(table.header)) if at not in left_out]
    if chosen:
        return free, id_column, []
    values = {at: set(map(label_key, set(table.cells[at]))) - _NO_RATING for at in free}
    columns_with = Counter(chain.from_iterable(values.values()))
    describing = [at for at in free if _describes_rows(table, at, values[at], columns_with)]
    names = some(map(table.column_name, describing))
    notes = [f"Left out {names}: ids or texts, not ratings."] if describing else []
    if id_column is None and describing:
        id_column = describing[0]
    return [at for at in free if at not in describing], id_column, notes


def _describes_rows(table: RawTable, at: int, values: set[str], columns_with: Counter[str]) -> bool:
    """Whether a column holds ids, texts or times. `columns_with` counts each value's columns."""
    name, rows = table.header[at], len(table)
    named_so = is_id_name(name) or is_text_name(name) or name_key(name) in _ROW_NAMES
    if len(values) == rows and (named_so or (at == 0 and not name)):
        return True
    if at == 0 and rows > 3 and len(table.header) > 2 and counts_up(table.cells[at]):
        return True
    own = sum(columns_with[value] == 1 for value in values)  # Values that no other column has.
    return rows > 2 and 2 * own > rows and (own == len(values) or len(values) == rows)


def _check_labels(columns: list[list[str | None]], names: list[str], table: RawTable) -> list[str]:
    """Point out columns whose labels no other column has, and refuse a table of only those."""
    labels = [set(column) - {None} for column in columns]
    columns_with = Counter(chain.from_iterable(labels))
    apart = [
        name
        for name, own in zip(names, labels, strict=True)
        if len(own) > 1 and all(columns_with[label] == 1 for label in own)
    ]
    fix = "Match spellings with --relabel OLD=NEW, or drop a column with --ignore-column."
    if len(apart) == len(names) > 1:
        raise InputError(
            f"No two columns of {table.name} have a label in common.", fix=f"{_LAYOUT} {fix}"
        )
    if apart and len(names) > 1:
        return [f"No other column has the labels of {some(apart)}. {fix}"]
    return []
