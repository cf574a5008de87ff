"""The input's own columns, as they are written back.

Unedited columns of an earlier run are left out, since new ones replace them. Reading made a string
of every cell, so numbers and dates are given their types again.
"""

import re
import zlib
from collections.abc import Collection, Iterable, Sequence
from datetime import date, datetime, time
from typing import Any

from sentikit._support.progress import tell
from sentikit.data.cells import Cells, NumberCells, as_cell
from sentikit.data.dataset import Dataset
from sentikit.data.dates import real_dates
from sentikit.data.schema.roles import added_columns
from sentikit.data.table import Format, RawTable
from sentikit.model.answers import Answers, Columns, input_columns
from sentikit.output.text_rows import as_text

EXACT_DIGITS = 15  # A float holds this many without loss.
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?")
_NUMBER = re.compile(r"-?\d*[.,]?\d+([eE]-\d+)?%?")
# What our columns may hold. Anything else was typed by the user.
_CONTENTS = {
    "confidence": _NUMBER,
    "no_label_because": re.compile("blank|no answer|other language|no known terms|unsure"),
    "no_known_terms": re.compile("true|false", re.IGNORECASE),
    "explanation": re.compile(r".* over .* by -?(\d+\.\d{3}|inf|nan): .*", re.DOTALL),
}
_CONFIDENCE_TOLERANCE = 1e-4  # A workbook that is saved as CSV keeps only "93.12%".


def own_columns(inputs: Dataset, dropped: Collection[int] = ()) -> Columns:
    """Return the input's columns as text, without those at the positions `dropped`."""
    return [column for at, column in enumerate(input_columns(inputs)) if at not in dropped]


def typed_columns(inputs: Dataset, dropped: Collection[int] = ()) -> Columns:
    """Return `own_columns` for a format that tells numbers and dates from text."""
    if inputs.table is None:
        return input_columns(inputs)
    if (arrow := parquet_table(inputs.table, dropped)) is not None:
        return list(zip(arrow.column_names, (c.to_pylist() for c in arrow.columns), strict=True))
    points = inputs.table.separator != ";"  # There, 1.250 may be a whole number.
    return [(name, typed_cells(cells, points)) for name, cells in own_columns(inputs, dropped)]


def parquet_table(table: RawTable | None, dropped: Collection[int]) -> Any:
    """Return the pyarrow Table that `table` was read from, or None if it was not Parquet."""
    files = [] if table is None else table.shards or [table]
    if table is None or not all(file.format is Format.PARQUET and file.contents for file in files):
        return None
    import pyarrow
    import pyarrow.parquet

    tables = [pyarrow.parquet.ParquetFile(pyarrow.BufferReader(f.contents)).read() for f in files]
    try:
        whole = pyarrow.concat_tables(tables, promote_options="permissive")
    except pyarrow.ArrowException:  # The shards disagree about a column's type.
        return None
    return whole.drop_columns([table.header[at] for at in dropped])


def typed_cells(cells: Cells, points: bool) -> Sequence[Any]:
    """Return a column as numbers or as dates, if it holds nothing else; otherwise as text."""
    numbers = numbers_or_text(cells, points)
    if numbers is not cells or (dates := real_dates(cells)) is None:
        return numbers
    if any(isinstance(day, datetime) for day in dates):  # Parquet needs one type for a column.
        return [datetime.combine(day, time()) if type(day) is date else day for day in dates]
    return dates


def numbers_or_text(cells: Cells, points: bool) -> Sequence[Any]:
    """Make numbers of a column that holds nothing else, if that loses nothing.

    >>> numbers_or_text(["5", "", "4.5"], True), numbers_or_text(["9.90", "1.25"], True)
    ([5, None, 4.5], [9.9, 1.25])
    >>> numbers_or_text(["007", "12"], True), numbers_or_text(["1.1", "1.10"], True)
    (['007', '12'], ['1.1', '1.10'])
    """
    if isinstance(cells, NumberCells):
        return list(cells.values.tolist())
    numbers: dict[str, float] = {}
    for cell in filter(None, dict.fromkeys(cells)):
        found = _PLAIN_NUMBER.fullmatch(cell)
        if not found or (found[2] and not points):
            return cells
        if len(cell) > EXACT_DIGITS and repr(float(cell)) != cell:
            return cells
        numbers[cell] = float(cell) if found[2] else int(cell)
    return list(map(numbers.get, cells)) if len(set(numbers.values())) == len(numbers) else cells


def earlier_columns(inputs: Dataset, answers: Answers, extra: Collection[str] = ()) -> set[int]:
    """Return the positions of the unedited columns that this run will write again.

    A workbook has fingerprints of the label, the confidence and any `extra` columns. Everything
    else is judged by what it holds.
    """
    if (table := inputs.table) is None:
        return set()
    written = ("label", "confidence", *extra)
    marked = marked_columns(inputs)
    found = {at for at in marked if table.header[at].replace("predicted_", "") in written}
    latest = {name: positions[-1] for name, positions in added_columns(table).items() if positions}
    if latest.keys().isdisjoint(("no_known_terms", "no_label_because")):
        return found
    cells = {name: table.cells[at] for name, at in latest.items()}
    labels = cells.get("label", ())
    pairs = zip(map(_plain, labels), map(_plain, answers.labels), strict=False)
    differ = any(was and now and was != now for was, now in pairs)
    if differ and not table.marks and not _from_the_same_model(cells, answers):
        # Our other columns stay too, since they show that those labels are not true ones.
        name = table.header[latest["label"]]
        tell([f"Kept the earlier model's {name!r}, as you may have corrected it. Ours come last."])
        return found
    by_class = {f"probability_{as_cell(label)}".lower() for label in {*labels, *answers.classes}}
    for name, at in latest.items():
        pattern = _NUMBER if name in by_class else _CONTENTS.get(name)
        if pattern and all(map(pattern.fullmatch, filter(None, set(cells[name])))):
            found.add(at)
    if "label" in cells and not differ and not _filled_in_or_cleared(cells):
        found.add(latest["label"])
    return found


def marked_columns(inputs: Dataset) -> dict[int, str]:
    """Return the fingerprint of each column that still has the one we recorded, by its position."""
    if (table := inputs.table) is None or not table.marks:
        return {}
    columns = enumerate(input_columns(inputs))
    # We write lower-case names, so there is no need to hash any other column.
    found = {at: column_fingerprint(inputs, *each) for at, each in columns if each[0].islower()}
    return {at: mark for at, mark in found.items() if mark in table.marks}


def fingerprint(rows: Iterable[Sequence[Any]]) -> str:
    """Return a checksum of the rows' values that survives sorting them, and saving them again."""
    return f"{sum(zlib.crc32(ascii(list(map(_plain, row))).encode()) for row in rows):x}"


def column_fingerprint(inputs: Dataset, name: str, values: Sequence[Any]) -> str:
    """Return the `fingerprint` of a column, with each value tied to the start of its review."""
    texts = inputs.samples if isinstance(inputs.samples, list) else [""] * len(values)
    pairs = zip(texts, values, strict=True)
    return fingerprint((name, text[:40], value) for text, value in pairs if as_text(value))


def _filled_in_or_cleared(cells: dict[str, Sequence[str]]) -> bool:
    """We write either a label or a reason, so a row with both or neither has been edited."""
    if "no_label_because" not in cells:
        return False
    confidences = cells.get("confidence", [""] * len(cells["label"]))
    rows = zip(cells["label"], cells["no_label_because"], confidences, strict=True)
    return any(reason if label else confidence and not reason for label, reason, confidence in rows)


def _from_the_same_model(cells: dict[str, Sequence[str]], answers: Answers) -> bool:
    """Whether most of the earlier confidences are those of `answers`."""
    same = [
        abs(_number(was) - now) < _CONFIDENCE_TOLERANCE
        for was, now in zip(cells.get("confidence", ()), answers.confidence, strict=False)
        if _NUMBER.fullmatch(was)
    ]
    return 2 * sum(same) >= len(same)


def _number(cell: str) -> float:
    return float(cell.rstrip("%").replace(",", ".")) / (100 if cell.endswith("%") else 1)


def _plain(value: Any) -> str:
    """Write a value in the same way whether we made it or read it back."""
    text = as_text(value)
    return f"{_number(text):.6g}" if _NUMBER.fullmatch(text) else text.casefold()
