"""Take the predictions of a user's own classifier as one more model."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from sentikit._types import Array, Floats
from sentikit.data.labels import label_key
from sentikit.data.predictions import read_predictions
from sentikit.errors import InputError, some
from sentikit.evaluation.predictions import Predictions


def read_outcome(
    path: Path, ids: Sequence[str], places: Mapping[str, int], positive: int | None
) -> Predictions:
    """Read one prediction for each of `ids`. `places` gives the class that each label means."""
    rows = read_predictions(path)
    wanted = set(ids)
    faults = {
        "has no prediction for": [id for id in ids if id not in rows],
        "has the unknown id": [id for id in rows if id not in wanted],
    }
    if found := [f"{fault} {some(named, 5)}" for fault, named in faults.items() if named]:
        raise InputError(
            f"{path} {', and '.join(found)}.",
            fix=f"Give one row for each of the {len(ids):,} tested instances, with ids such as "
            f"{ids[0]!r}; a report's predictions.csv lists them.",
        )
    by_key = {label_key(label): place for label, place in places.items()}
    said = {label: by_key.get(label_key(label)) for label in {rows[id][0] for id in ids}}
    if strangers := sorted(label for label, place in said.items() if place is None):
        raise InputError(
            f"{path} predicts {some(strangers)}, which is no class.",
            fix=f"Use the data's labels: {some(places)}.",
        )
    predicted = np.array([said[rows[id][0]] for id in ids])
    given = [rows[id][1] for id in ids]
    if positive is None or all(score is None for score in given):
        return Predictions(str(path), str(path), "file", predicted, None)
    if None in given:
        raise InputError(
            f"{path} has no score for {ids[given.index(None)]!r}.",
            fix="Give every row a score, or none.",
        )
    return Predictions(
        str(path), str(path), "file", predicted, *_both_sides(np.array(given), positive)
    )


def _both_sides(score: Array, positive: int) -> tuple[Floats, Floats | None]:
    """A score speaks for the positive class. Scores from 0 to 1 are read as its probability."""
    probability = bool(score.min() >= 0 and score.max() <= 1)
    other = 1 - score if probability else -score
    scores = np.column_stack([other, score] if positive else [score, other])
    return scores, scores if probability else None
