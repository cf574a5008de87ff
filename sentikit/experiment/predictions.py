"""What one model said about each tested instance. Every table and figure derives from this."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from sentikit._support.types import Array, Floats
from sentikit.classifiers.traits import Traits
from sentikit.learners.learner import Learner
from sentikit.model.explanations import Reasons
from sentikit.model.pipeline import Diagnostics, Pipeline


@dataclass(frozen=True)
class Mistake:
    """A confident mistake. `reasons` sum to the predicted class's lead over the true one."""

    place: int  # Among the tested instances.
    lead: float
    reasons: Reasons | None


@dataclass(frozen=True, eq=False, repr=False)
class Predictions:
    """One model's answer and scores for each tested instance, in the order of `Evaluation.ids`."""

    id: str
    name: str
    learner: Learner
    predicted: Array  # Indices in the labels; with several labels, (instances, labels) of bool.
    scores: Floats | None  # (instances, labels): each class against the rest.
    probabilities: Floats | None = None  # Only where the model itself gives them.
    settings: Mapping[str, Any] = field(default_factory=dict)
    varied: Mapping[str, Any] = field(default_factory=dict)  # Its cell of the grid.
    diagnostics: tuple[Diagnostics, ...] = ()  # One for each fold.
    mistakes: tuple[Mistake, ...] = ()  # The most confident first.
    training_accuracy: float | None = None  # The mean over the folds; None if it learned nothing.
    _pipeline: Pipeline | None = None  # Kept if it was fitted only once.

    @property
    def traits(self) -> Traits:
        """What kind of model gave them."""
        return self.learner.traits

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


def against_rest(scores: Floats, probabilistic: bool) -> Floats:
    """Make a scorer's scores comparable between instances, without saturating.

    For a probabilistic model that is the log-odds, log P(c) − log (1 − P(c)). For two classes it
    is each one's lead over the other. Margins and votes stay as they are.

    >>> against_rest(np.log([[0.5, 0.25, 0.25]]), probabilistic=True).round(2).tolist()
    [[0.0, -1.1, -1.1]]
    """
    if scores.shape[1] == 2:
        return scores - scores[:, ::-1]
    if not probabilistic:
        return scores
    before, after = np.full((2, *scores.shape), -np.inf)
    before[:, 1:] = np.logaddexp.accumulate(scores, axis=1)[:, :-1]
    after[:, :-1] = np.logaddexp.accumulate(scores[:, ::-1], axis=1)[:, -2::-1]
    return np.asarray(scores - np.logaddexp(before, after))
