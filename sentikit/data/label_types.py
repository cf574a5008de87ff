"""Labels are read as text. Remember the type that they had in Python, to give them back in it."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from sentikit.data.cells import as_cell
from sentikit.data.labels import label_key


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
