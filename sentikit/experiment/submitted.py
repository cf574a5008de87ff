"""Take the predictions of a user's own classifier as one more model."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from sentikit._support.types import Array, Floats
from sentikit.classifiers.traits import Description, Traits
from sentikit.data.prediction_file import read_predictions
from sentikit.errors import InputError, some
from sentikit.experiment.predictions import Predictions
from sentikit.experiment.task import Task
from sentikit.learners.learner import Learner
from sentikit.learners.spec import ModelSpec
from sentikit.model.sentiments import match_labels, sentiment_of


class Submitted(Learner):
    """Stands for the classifier whose answers are in the file that its spec names."""

    traits = Traits("nothing", learns=False, is_submitted=True)

    def describe(self, n_classes: int) -> list[Description]:
        sentence = "holds the answers of a classifier that was run elsewhere, and is only scored"
        return [Description(f"the submitted file {self.spec.name}", sentence)]


def read_submitted(
    paths: Sequence[Path], ids: Sequence[str], task: Task, also_known: Sequence[str] = ()
) -> list[Predictions]:
    """Read the files that --predictions names. Their rows for `also_known` ids are ignored."""
    if paths and task.multilabel:
        raise InputError(
            "--predictions takes one label for each instance, and this data has several.",
            fix="Compare one label at a time, with --positive.",
        )
    places = {**task.places, **{label: place for place, label in enumerate(task.classes)}}
    positive = None if task.positive is None else places[task.positive]
    return [_read(path, ids, {*ids, *also_known}, places, positive) for path in paths]


def _read(
    path: Path, ids: Sequence[str], known: set[str], places: Mapping[str, int], positive: int | None
) -> Predictions:
    """Read one prediction for each of `ids`. `places` gives the class that each label means."""
    rows = read_predictions(path, ids)
    faults = {
        "has no prediction for": [id for id in ids if id not in rows],
        "has the unknown id": [id for id in rows if id not in known],
    }
    if found := [f"{fault} {some(named, 5)}" for fault, named in faults.items() if named]:
        raise InputError(
            f"{path} {', and '.join(found)}.",
            fix=f"Give one row for each of the {len(ids):,} tested instances, with ids such as "
            f"{ids[0]!r}; a report's predictions.csv lists them.",
        )
    answers = {rows[id][0] for id in ids}
    # A file's 1 may stand for pos, but the data's own 1 may mean a complaint.
    direction = 1 if any(map(sentiment_of, places)) or not any(map(sentiment_of, answers)) else 0
    matched = match_labels(answers, list(places), direction)
    said = {label: places[own] for label, own in matched.items()}
    if unknown := sorted(answers - said.keys()):
        raise InputError(
            f"{path} predicts {some(unknown)}, which is not a class.",
            fix=f"Use the data's labels: {some(places)}.",
        )
    predicted = np.array([said[rows[id][0]] for id in ids])
    learner = Submitted(ModelSpec(str(path)))
    given = [rows[id][1] for id in ids]
    if positive is None or all(score is None for score in given):
        return Predictions(str(path), str(path), learner, predicted, None)
    if None in given:
        raise InputError(
            f"{path} has no score for {ids[given.index(None)]!r}.",
            fix="Give every row a score, or none.",
        )
    return Predictions(
        str(path), str(path), learner, predicted, *_both_sides(np.array(given), positive)
    )


def _both_sides(score: Array, positive: int) -> tuple[Floats, Floats | None]:
    """A score speaks for the positive class. Scores from 0 to 1 are read as its probability."""
    probability = bool(score.min() >= 0 and score.max() <= 1)
    other = 1 - score if probability else -score
    scores = np.column_stack([other, score] if positive else [score, other])
    return scores, scores if probability else None
