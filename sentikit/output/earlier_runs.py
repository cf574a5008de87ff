"""Find the columns that an earlier run wrote and nobody has edited, so as to replace them."""

import re
import zlib
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any

from sentikit.data.dataset import Dataset
from sentikit.model.answers import Answers
from sentikit.output.text_rows import as_text

_NUMBER = re.compile(r"-?\d*[.,]?\d+([eE]-\d+)?%?")
_ONLY_OURS = ("no_label_because", "no_known_terms")  # Either shows that a table is our output.
# What each of our columns but the label may hold. Anything else was typed by the user.
_CONTENTS = {
    "confidence": _NUMBER,
    "probability_": _NUMBER,
    "no_label_because": re.compile("blank|no answer|other language|no known terms|unsure"),
    "no_known_terms": re.compile("true|false", re.IGNORECASE),
    "explanation": re.compile(r".* over .* by -?(\d+\.\d{3}|inf|nan): .*", re.DOTALL),
}
_CONFIDENCE_TOLERANCE = 1e-4  # A workbook that is saved as CSV keeps only "93.12%".


def earlier_columns(
    inputs: Dataset, answers: Answers, marks: Collection[str] = (), extra: Iterable[str] = ()
) -> dict[str, int]:
    """Return the position of each unedited column of ours, by its name.

    `marks` are the fingerprints that a workbook carries, and `extra` names our further columns.
    """
    if (table := inputs.table) is None:
        return {}
    # Ours gains a prefix for as long as its name is taken, so the longest name is ours.
    by_length = sorted(enumerate(table.header), key=lambda column: len(column[1]))
    latest = {re.sub("^(predicted_)+", "", name): at for at, name in by_length}
    cells = {kind: table.cells[at] for kind, at in latest.items()}
    marked = marked_columns(inputs, marks)
    ours = [kind for kind in ("label", "confidence", *extra) if latest.get(kind) in marked]
    if any(kind in cells for kind in _ONLY_OURS):
        for kind, column in cells.items():
            pattern = _CONTENTS.get(re.sub("(?<=^probability_).*", "", kind))
            if pattern and all(map(pattern.fullmatch, filter(None, set(column)))):
                ours.append(kind)
        if "label" in cells and not _may_be_edited(cells, answers, marked=bool(marks)):
            ours.append("label")
    return {table.header[at]: at for at in sorted({latest[kind] for kind in ours})}


def marked_columns(inputs: Dataset, marks: Collection[str]) -> dict[int, str]:
    """Return the fingerprint of each column that has one among `marks`, by its position."""
    if inputs.table is None or not marks:
        return {}
    columns = enumerate(zip(inputs.table.header, inputs.table.cells, strict=True))
    # We write lower-case names, so there is no need to hash any other column.
    found = {at: column_fingerprint(inputs, *each) for at, each in columns if each[0].islower()}
    return {at: mark for at, mark in found.items() if mark in marks}


def without_columns(inputs: Dataset, positions: Collection[int]) -> Dataset:
    """Return `inputs` without some columns of their table."""
    if (table := inputs.table) is None or not positions:
        return inputs
    kept = [at for at in range(len(table.header)) if at not in positions]
    header, cells = [table.header[at] for at in kept], [table.cells[at] for at in kept]
    shards = table.shards or [table]  # These still describe the files as they are.
    return replace(inputs, table=replace(table, header=header, cells=cells, shards=shards))


def fingerprint(rows: Iterable[Sequence[Any]]) -> str:
    """Return a checksum of the rows' values that survives sorting them, and saving them again."""
    return f"{sum(zlib.crc32(ascii(list(map(_plain, row))).encode()) for row in rows):x}"


def column_fingerprint(inputs: Dataset, name: str, values: Sequence[Any]) -> str:
    """Return the `fingerprint` of a column, with each value tied to the start of its review."""
    texts = inputs.samples if isinstance(inputs.samples, list) else [""] * len(values)
    pairs = zip(texts, values, strict=True)
    return fingerprint((name, text[:40], value) for text, value in pairs if as_text(value))


def _may_be_edited(cells: dict[str, Sequence[str]], answers: Answers, *, marked: bool) -> bool:
    """Whether the label column may hold a person's work, judging by its cells alone."""
    old = [_plain(label) for label in cells["label"]]
    new = [_plain(label) for label in answers.labels]
    confidences = cells.get("confidence", [""] * len(old))
    if "no_label_because" in cells:  # We write either a label or a reason.
        rows = zip(old, cells["no_label_because"], confidences, strict=True)
        for label, reason, confidence in rows:
            if (label and reason) or (confidence and not label and not reason):
                return True
    if not any(was and now and was != now for was, now in zip(old, new, strict=True)):
        return False
    # Some labels differ, so either they were edited or the model is another one.
    same = [
        abs(_number(was) - now) < _CONFIDENCE_TOLERANCE
        for was, now in zip(confidences, answers.confidence, strict=True)
        if _NUMBER.fullmatch(was)
    ]
    return marked or 2 * sum(same) >= len(same)


def _number(cell: str) -> float:
    return float(cell.rstrip("%").replace(",", ".")) / (100 if cell.endswith("%") else 1)


def _plain(value: Any) -> str:
    """Write a value in the same way whether we made it or read it back."""
    text = as_text(value)
    return f"{_number(text):.6g}" if _NUMBER.fullmatch(text) else text.casefold()
