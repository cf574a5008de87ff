"""Read a file of predictions: those of the user's own classifier, or of `sentikit predict`."""

import math
from collections import Counter
from collections.abc import Collection
from os import PathLike
from pathlib import Path

from sentikit.data.cells import read_numbers
from sentikit.data.formats import read_listing
from sentikit.data.guards import read_bytes
from sentikit.data.names import is_id_name, name_key
from sentikit.data.options import Reading
from sentikit.data.schema.roles import added_columns
from sentikit.data.sources import read_source
from sentikit.data.sources.archives import unpack
from sentikit.data.table import RawTable
from sentikit.errors import InputError, some

_ANSWERS = ("prediction", "predicted_label", "predicted", "label")  # The first found is taken.


def read_predictions(
    path: str | PathLike[str], expected: Collection[str] = ()
) -> dict[str, tuple[str, float | None]]:
    """Return the prediction for each id, and its score if it has one.

    The `expected` ids settle which of two columns holds ids, and whether the first row is a header.
    """
    table, known = _read_table(path), set(expected)
    id, answer, score = _find_columns(table, known)
    rows = list(zip(table.cells[id], table.cells[answer], strict=True))
    if len(table.header) == 2 and known and rows:
        if table.named and table.header[id] in known:
            rows.insert(0, (table.header[id], table.header[answer]))
        elif not table.named and rows[0][0].strip() not in known and _occurs_once(rows[0][1], rows):
            del rows[0]
    ids, labels = ([row[at].strip() for row in rows] for at in (0, 1))
    if repeated := [each for each, count in Counter(ids).items() if count > 1]:
        raise InputError(
            f"{table.name} repeats the ids {some(repeated, 5)}.",
            fix="Give one row for each instance, from one model.",
        )
    cells = [""] * len(ids) if score is None else table.cells[score]
    scores = read_numbers(cells, "score", table.where).tolist()
    return {
        each: (label, None if math.isnan(score) else score)
        for each, label, score in zip(ids, labels, scores, strict=True)
    }


def _occurs_once(label: str, rows: list[tuple[str, str]]) -> bool:
    return sum(other == label for _, other in rows) == 1


def _read_table(path: str | PathLike[str]) -> RawTable:
    name, file = str(path), Path(path).expanduser()
    reading = Reading(feature_columns=("id", "score", *_ANSWERS))  # These mark the header.
    if file.is_dir():  # Shards, as `predict --scheduler` writes them.
        return read_source(path, None, reading).train
    return read_listing(unpack(read_bytes(file, name), name), name, reading)


def _find_columns(table: RawTable, known: set[str]) -> tuple[int, int, int | None]:
    """Return the positions of the id, the prediction and the score."""
    names = list(map(name_key, table.header))
    ids = [at for at, name in enumerate(names) if name == "id"]
    ids = ids or [at for at, name in enumerate(table.header) if is_id_name(name)]
    if len(names) == 2:
        by_contents = [(len(known.intersection(cells)), len(set(cells))) for cells in table.cells]
        id = ids[0] if len(ids) == 1 else by_contents.index(max(by_contents))
        return id, 1 - id, None
    ours = added_columns(table)["label"]
    answers = ours[-1:] or [names.index(name) for name in _ANSWERS if name in names]
    if not (ids and answers):
        raise InputError(
            f"{table.name} has no column {'prediction' if ids else 'id'!r}; "
            f"it has {some(table.header)}.",
            fix="Give two columns, of ids and predictions; or a header with id and prediction, "
            "and score if you have one.",
        )
    # Beside any other name, `score` is one of the input's own columns, such as its stars.
    scored = "score" in names and names[answers[0]] == "prediction"
    return ids[0], answers[0], names.index("score") if scored else None
