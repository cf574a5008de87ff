"""Labels: which spellings are one label, their order, and the type that they had in Python."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from sentikit._support.types import Floats
from sentikit.data.cells import as_cell
from sentikit.data.names import name_key, visible_part

_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?")
_WHOLE = re.compile(r"([+-]?\d+)\.0*")
_ITEM = re.compile(r""""((?:[^"\\]|\\.)*)"|'([^']*)'|([^,\s][^,]*)""")


def label_key(label: str) -> str:
    """Normalise a label, so that its spellings compare equal.

    >>> label_key(" Pos") == label_key("pos"), label_key("+1") == label_key("1.0")
    (True, True)
    """
    key = name_key(label).replace("−", "-")
    if len(key) < 30 and _NUMBER.fullmatch(key) and abs(float(key)) < 1e15:
        return repr(float(key) + 0.0).removesuffix(".0")  # Adding 0 turns −0 into 0.
    return key.removesuffix(".") if key[-2:-1].isalpha() else key


def split_labels(cell: str, separator: str | None) -> list[str]:
    """Return the labels in a cell, which may be a list as JSON or Python writes it.

    >>> split_labels("['joy', 'love']", None), split_labels("4, 27", ",")
    (['joy', 'love'], ['4', '27'])
    """
    cell = cell.strip()
    if is_list(cell):
        items = [re.sub(r"\\(.)", r"\1", "".join(item)) for item in _ITEM.findall(cell[1:-1])]
    else:
        items = cell.split(separator) if separator else [cell]
    return [item for item in map(str.strip, items) if item]


def is_list(cell: str) -> bool:
    """Whether a cell is written as a list."""
    return cell.strip().startswith("[") and cell.strip().endswith("]")


def spellings(counts: Mapping[str, int]) -> tuple[dict[str, str], list[str]]:
    """Map each label to the commonest spelling of its class, and note those that changed."""
    tidy = {label: _tidy(label) for label in counts}
    groups: dict[str, Counter[str]] = defaultdict(Counter)
    for label, count in counts.items():
        groups[label_key(label)][tidy[label]] += count
    best = {key: max(group, key=lambda s: (group[s], s)) for key, group in groups.items()}
    chosen = {label: best[label_key(label)] for label in counts}
    changed = [
        f"{label[:60]!r} as {name[:60]!r}"
        for label, name in chosen.items()
        if tidy[label] != name or (label != name and name in counts)
    ]
    more = f" and {len(changed) - 8:,} more" if len(changed) > 8 else ""
    return chosen, [f"Read the label {', '.join(changed[:8])}{more}."] if changed else []


def _tidy(label: str) -> str:
    label = unicodedata.normalize("NFC", " ".join(visible_part(label).split()))
    if "e" in label and "." in label and _NUMBER.fullmatch(label):  # As NumPy's savetxt writes.
        return label_key(label)
    return whole[1] if (whole := _WHOLE.fullmatch(label)) else label


def in_class_order(labels: Iterable[str]) -> list[str]:
    """Sort the distinct labels, by value where all are numbers.

    >>> in_class_order(["10", "9", "-1"]), in_class_order(["pos", "neg"])
    (['-1', '9', '10'], ['neg', 'pos'])
    """
    names = sorted(set(labels))
    return names if as_numbers(names) is None else sorted(names, key=float)


def as_numbers(labels: Iterable[str]) -> Floats | None:
    """Return the value of each label, if all are finite numbers."""
    try:
        values = np.array([float(label) for label in labels])
    except ValueError:
        return None
    return values if np.isfinite(values).all() else None


def given_labels(source: Any, labels: Any, column: str | None) -> Iterable[Any]:
    """Return the labels as they were given: in `labels`, or in a `column` of a Python object."""
    if labels is not None:
        if getattr(labels, "ndim", 1) == 2:
            width = labels.shape[1]  # Several columns may each stand for a label.
            cells = np.ravel(labels) if width == 1 or not hasattr(labels, "tocsr") else (0, 1)
            marks = width > 1 and np.isin(cells, (0, 1)).all()
            return getattr(labels, "columns", range(width)) if marks else cells
        return labels if isinstance(labels, Iterable) else ()
    if isinstance(source, Sequence) and not isinstance(source, str):
        return (row.get(column) for row in source if isinstance(row, Mapping))
    if isinstance(source, Mapping) or hasattr(source, "iloc"):
        return next((values for name, values in source.items() if str(name).strip() == column), ())
    return ()


def typed_labels(values: Iterable[Any]) -> dict[str, bool | int | float]:
    """Return each number or Boolean among `values`, by the `label_key` of its text.

    >>> typed_labels([np.int8(1), None, [2, 1], "pos"])
    {'1': 1, '2': 2}
    """
    with suppress(TypeError):  # A list of several labels cannot be hashed.
        values = dict.fromkeys(values)
    typed: dict[str, bool | int | float] = {}
    for given in values:
        value = given.tolist() if isinstance(given, np.generic | np.ndarray) else given
        if isinstance(value, list | tuple | set | frozenset):
            typed |= typed_labels(value)
        elif type(value) in (bool, int, float) and abs(value) < float("inf"):
            typed[label_key(as_cell(value))] = value
    return typed


def as_given(classes: Sequence[str], typed: Mapping[str, Any]) -> list[Any]:
    """Give `classes` back the types that `typed_labels` found, if it found every one of them."""
    values = [typed.get(label_key(label)) for label in classes]
    return list(classes) if None in values else values
