"""What one model said about each tested instance. Every table and figure derives from this."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from sentikit._support.types import Array, Floats, Ints
from sentikit.data.prediction_file import read_predictions
from sentikit.errors import InputError, some
from sentikit.experiment.candidates import Candidate
from sentikit.experiment.plan import Task
from sentikit.model.explanations import Reasons
from sentikit.model.pipeline import Diagnostics, Pipeline
from sentikit.model.sentiments import match_labels, sentiment_of


@dataclass(frozen=True)
class Mistake:
    """A confident mistake. `reasons` sum to the predicted class's lead over the true one."""

    place: int  # Among the tested instances.
    lead: float
    reasons: Reasons | None


@dataclass(frozen=True, eq=False, repr=False)
class Predictions(Candidate):
    """One model's answer and scores for each tested instance, in the order of `Evaluation.ids`."""

    predicted: Array  # Indices in the labels; with several labels, (instances, labels) of bool.
    scores: Floats | None  # (instances, labels): each class against the rest.
    probabilities: Floats | None = None  # Only where the model itself gives them.
    diagnostics: tuple[Diagnostics, ...] = ()  # One for each fold.
    mistakes: tuple[Mistake, ...] = ()  # The most confident first.
    training_accuracy: float | None = None  # The mean over the folds; None if it learned nothing.
    _pipeline: Pipeline | None = None  # Kept if it was fitted only once.

    @cached_property
    def settings(self) -> Mapping[str, Any]:
        """The model's settings and feature options, with their defaults."""
        return self.learner.settings()

    @property
    def n_features(self) -> int | None:
        """How many features the model was given: the mean over the folds."""
        counts = [fit.n_features for fit in self.diagnostics if fit.n_features is not None]
        return round(sum(counts) / len(counts)) if counts else None

    @property
    def converged(self) -> bool | None:
        """Whether training converged in every fold; None for a model that does not iterate."""
        histories = [fit.history for fit in self.diagnostics if fit.history is not None]
        return all(history.converged for history in histories) if histories else None

    @property
    def diverged(self) -> bool:
        """Whether the loss ended higher than it began, in any fold."""
        return any(fit.history.diverged for fit in self.diagnostics if fit.history)

    def correct(self, truth: Array) -> Array:
        """Return which instances it got right; with several labels, wholly right."""
        same = self.predicted == truth
        return np.asarray(same if same.ndim == 1 else same.all(axis=1))


def read_submitted(
    file: Candidate, ids: Sequence[str], task: Task, also_known: Collection[str]
) -> Predictions:
    """Read an answer for each of `ids` from a file, which may have `also_known` ids too."""
    if task.multilabel:
        raise InputError(
            "--predictions takes one label for each instance, and this data has several.",
            fix="Compare one label at a time, with --positive.",
        )
    rows, known = read_predictions(Path(file.name), ids), {*ids, *also_known}
    faults = {
        "has no prediction for": [id for id in ids if id not in rows],
        "has the unknown id": [id for id in rows if id not in known],
    }
    if found := [f"{fault} {some(named, 5)}" for fault, named in faults.items() if named]:
        raise InputError(
            f"{file.name} {', and '.join(found)}.",
            fix=f"Give one row for each of the {len(ids):,} tested instances, with ids such as "
            f"{ids[0]!r}; a report's predictions.csv lists them.",
        )
    answers, given = zip(*(rows[id] for id in ids), strict=True)
    predicted = _classes_of(answers, task, file.name)
    if task.positive is None or all(score is None for score in given):
        return Predictions(file.id, file.name, file.learner, predicted, None)
    if None in given:
        raise InputError(
            f"{file.name} has no score for {ids[given.index(None)]!r}.",
            fix="Give every row a score, or none.",
        )
    score = np.array(given)  # It speaks for the positive class. From 0 to 1, it is a probability.
    is_probability = score.min() >= 0 and score.max() <= 1
    other = 1 - score if is_probability else -score
    scores = np.column_stack([score if c == task.positive else other for c in task.classes])
    probabilities = scores if is_probability else None
    return Predictions(file.id, file.name, file.learner, predicted, scores, probabilities)


def _classes_of(answers: Sequence[str], task: Task, name: str) -> Ints:
    """Return the index of the class that each of a file's answers means."""
    places = {**task.places, **{label: place for place, label in enumerate(task.classes)}}
    distinct = set(answers)
    # A file's 1 may stand for pos, but the data's own 1 may mean a complaint.
    direction = 1 if any(map(sentiment_of, places)) or not any(map(sentiment_of, distinct)) else 0
    matched = match_labels(distinct, list(places), direction)
    if unknown := sorted(distinct - matched.keys()):
        raise InputError(
            f"{name} predicts {some(unknown)}, which is not a class.",
            fix=f"Use the data's labels: {some(places)}.",
        )
    return np.array([places[matched[answer]] for answer in answers])
