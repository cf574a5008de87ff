"""Read the predictions of somebody's own classifier."""

import math
from collections import Counter
from os import PathLike

from sentikit._io.escape import unguard_cell
from sentikit.data.names import name_key
from sentikit.data.numbers import read_numbers
from sentikit.data.options import Reading
from sentikit.data.sources.reading import read_source
from sentikit.errors import InputError, some

_COLUMNS = ("id", "prediction", "score")


def read_predictions(path: str | PathLike[str]) -> dict[str, tuple[str, float | None]]:
    """Return the prediction for each id, and its score if it has one."""
    table = read_source(path, None, Reading(feature_columns=_COLUMNS)).train
    columns = dict(zip(map(name_key, table.header), table.cells, strict=True))
    if missing := [name for name in _COLUMNS[:2] if name not in columns]:
        raise InputError(
            f"{table.name} has no column {some(missing)}; it has {some(table.header)}.",
            fix="Give it a header with id and prediction, and score if you have one.",
        )
    ids, labels = ([cell.strip() for cell in columns[name]] for name in _COLUMNS[:2])
    if "-separated" in table.layout:
        ids, labels = list(map(unguard_cell, ids)), list(map(unguard_cell, labels))
    if repeated := [each for each, count in Counter(ids).items() if count > 1]:
        raise InputError(
            f"{table.name} repeats the ids {some(repeated, 5)}.",
            fix="Give one row for each instance, from one model.",
        )
    scores = read_numbers(columns.get("score", [""] * len(ids)), "score", table.where).tolist()
    return {
        each: (label, None if math.isnan(score) else score)
        for each, label, score in zip(ids, labels, scores, strict=True)
    }
