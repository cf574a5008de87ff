"""A trained model as a learner, so that it can be evaluated beside others. It learns nothing."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from sentikit._support.types import Array, Floats, Ints
from sentikit.data.summary import DataSummary
from sentikit.errors import InputError, some
from sentikit.features.corpus import Rows, TrainingSet
from sentikit.learners.learner import Learner, Reads, Role
from sentikit.model.explanations import ReasonTable
from sentikit.model.model import Model
from sentikit.model.pipeline import Pipeline
from sentikit.model.sentiments import sentiments


@dataclass(frozen=True, eq=False)
class Saved(Learner):
    """`model`, answering in the classes of a task."""

    model: Model
    optional_neutral: bool = False  # Whether to answer neutral only if the data has that class.
    meanings: Mapping[str, str] = field(default_factory=dict)  # Each label's class in the task.

    def __post_init__(self) -> None:
        object.__setattr__(self, "model", self.model._with_text_labels())  # As the data's are.

    @property
    def reads(self) -> Reads:
        return "nothing"

    @property
    def role(self) -> Role:
        return "saved"

    def for_labels(self, labels: Collection[str]) -> "Saved":
        """Return the model in the form that suits data with these `labels`."""
        if self.optional_neutral and "neutral" not in sentiments(labels).values():
            return Saved(self.spec, self.model._without("neutral"))
        return self

    def settings(self) -> dict[str, Any]:
        return dict(self.model.about["settings"])

    def check(self, data: DataSummary, n_rows: int) -> None:
        own = self.model.columns
        if data.columns != own and not (data.kind == "text" and self.model._takes_text):
            raise InputError(
                f"The saved model takes the columns {some(column.name for column in own)}, but the "
                f"data has {some(column.name for column in data.columns)}.",
                fix="Choose the same columns with --feature-column or --ignore-column.",
            )

    def learn(self, train: TrainingSet) -> Pipeline:
        return self.learn_from_sizes(train.classes, train.sizes())

    def learn_from_sizes(self, classes: Sequence[str], sizes: Ints) -> Pipeline:
        pipeline = self.model._pipeline
        places = [classes.index(self.meanings.get(label, label)) for label in self.model.labels]
        if places == list(range(len(classes))):
            return pipeline
        return Regrouped(pipeline.members, inner=pipeline, places=np.array(places), temperature=1.0)


@dataclass(frozen=True, eq=False, kw_only=True)
class Regrouped(Pipeline):
    """Another pipeline, with its classes reordered or merged. Its scores are log-probabilities."""

    inner: Pipeline
    places: Ints  # The new class of each of its classes.

    def scores(self, rows: Rows) -> Floats:
        own = self._inner_scores(rows) / (self.inner.temperature or 1.0)
        groups = [own[:, self.places == c] for c in range(self.places.max() + 1)]
        return np.column_stack([np.logaddexp.reduce(group, axis=1) for group in groups])

    def decide(self, rows: Rows, scores: Floats) -> Array:
        decided = self.inner.decide(rows, self._inner_scores(rows))
        return decided[:, np.argsort(self.places)] if self.multilabel else self.places[decided]

    def explain(self, rows: Rows, places: Ints, winner: int, rival: int) -> ReasonTable | None:
        """A merged class is represented by its member that scores highest."""
        own = self._inner_scores(rows)[places].mean(axis=0)
        pair = [int(np.where(self.places == c, own, -np.inf).argmax()) for c in (winner, rival)]
        return self.inner.explain(rows, places, *pair)

    def _inner_scores(self, rows: Rows) -> Floats:
        return rows.cache.get(self.inner, lambda: self.inner.scores(rows))
