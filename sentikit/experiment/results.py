"""What the models answered, and the scores, tests and weights that derive from it."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np

from sentikit._support.display import percent, rounded
from sentikit._support.types import Array, Ints
from sentikit.data.dataset import Dataset, DataSummary
from sentikit.data.labels import as_given, as_numbers
from sentikit.errors import InputError, some, suggest
from sentikit.experiment.candidates import can_leak
from sentikit.experiment.plan import Plan
from sentikit.experiment.predictions import Predictions
from sentikit.experiment.scores import accuracy_scores, class_scores
from sentikit.experiment.significance import Standings, rank_models
from sentikit.experiment.splits import Split
from sentikit.features.corpus import Corpus
from sentikit.features.settings import FeatureSettings
from sentikit.learners.learner import reproducibly
from sentikit.learners.spec import plain
from sentikit.model.pipeline import Pipeline
from sentikit.model.weights import Weights, weights_of

if TYPE_CHECKING:
    from pandas import DataFrame

Status: TypeAlias = Literal["pass", "warn", "skip"]


@dataclass(frozen=True)
class Check:
    """What a check found, and for a warning what to do.

    `models` holds the ids that the finding is about, each with a remark. They are listed after it.
    """

    name: str
    status: Status
    finding: str
    advice: str = ""
    models: Mapping[str, str] = field(default_factory=dict)

    @property
    def message(self) -> str:
        """The finding, then the advice."""
        remarks = [f"{id} {remark}" for id, remark in self.models.items() if remark]
        named = "; ".join(remarks[:3]) + (" and others" if remarks[3:] else "")
        ending = f": {named or some(self.models, 4)}." if self.models else ""
        return f"{self.finding}{ending} {self.advice}".rstrip()


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Results:
    """How some models did on the same instances. `Evaluation` adds the ways to show it.

    Attributes
    ----------
    labels, positive
        The classes, in order; and of two classes, the positive one.
    ids, truth
        Each tested instance's id, and its class as an index in `labels`.
    models
        Each model's prediction and scores for those instances, by the model's id.
    corpus
        The samples. None if they stayed on the workers of a Dask cluster.
    """

    data: DataSummary
    labels: list[str]
    positive: str | None
    ids: list[str]
    truth: Array
    models: Mapping[str, Predictions]
    plan: Plan
    split: Split
    corpus: Corpus | None
    checks: list[Check] = field(default_factory=list)
    _leaked: Ints  # For each tested instance, the row of a copy that it was trained on, or −1.
    _source: Dataset | None  # The data as it was read, unless it is in shards.

    def __getitem__(self, id: str) -> dict[str, Any]:
        """Return one model's entry of `to_dict`, as in `result["logistic"]["accuracy"]`."""
        own = self.models[id]
        return {
            "id": id,
            "name": own.name,
            "settings": dict(own.settings),
            **self._scores[id],
            "training_accuracy": own.training_accuracy,
            "varied": dict(own.varied),
            "converged": own.converged,
            "features": own.n_features,
            "chosen": [dict(fit.chosen) for fit in own.diagnostics if fit.chosen],
        }

    def __iter__(self) -> Iterator[str]:
        return iter(self.models)

    def __len__(self) -> int:
        return len(self.models)

    @property
    def winner(self) -> str | None:
        """The model that the significance test shows to beat every other, if there is one."""
        return self.standings.winner

    @cached_property
    def standings(self) -> Standings:
        """The models in order of the metric, and the significance tests between them."""
        models = list(self.models.values())
        return rank_models(models, self.truth, self.labels, self.split.first_tests, self.plan)

    def predictions(self, id: str) -> dict[str, Any]:
        """Return one model's label for each tested instance, by the instance's id."""
        return dict(zip(self.ids, self._named(self._model(id).predicted), strict=True))

    def weights(self, id: str, top: int | None = None) -> Weights:
        """Return a linear model's weight for each term: all, or the `top` ones for each class.

        After cross-validation, the model is first fitted on all the data.
        """
        own = self._model(id)
        if not (own.traits.learns or own.traits.has_weights) or not (own._pipeline or self.corpus):
            raise InputError(
                f"This evaluation has no weights for {id}.",
                fix="Train the model with `sentikit.train`, then call its `weights`.",
            )
        pipeline = self._fitted(own, 0 if self.split.n_folds == 1 else None)
        return weights_of(*pipeline.unmerged(tuple(self.labels)), top)

    def to_dict(self) -> dict[str, Any]:
        """Return every score, comparison and check, as `sentikit evaluate --json` does."""
        split = {"kind": self.split.kind, "folds": self.split.n_folds, "seed": self.plan.seed}
        return {
            "data": self.data.to_dict(),
            "labels": list(self.labels),
            "positive": self.positive,
            "split": plain(split),
            "metric": self.plan.ranked_by,
            "models": [self[id] for id in self],
            "winner": self.winner,
            "comparisons": [asdict(comparison) for comparison in self.standings.comparisons],
            "checks": [
                {"name": check.name, "status": check.status, "message": check.message}
                for check in self.checks
            ],
        }

    def to_frame(self, id: str | None = None) -> "DataFrame":
        """Return a row of scores for each model; or with `id`, that model's row for each instance.

        Instances that came from a DataFrame keep its index.
        """
        import pandas

        if id is None:
            rows = [flattened(self._scores[each]) for each in self]
            return pandas.DataFrame(rows, pandas.Index(list(self), name="model"))
        own = self._model(id)
        columns = {"label": self._named(self.truth), "prediction": self._named(own.predicted)}
        columns["fold"] = (self.split.fold + 1).tolist()
        for name, table in {"score": own.scores, "probability": own.probabilities}.items():
            if table is not None:
                columns |= {f"{name}_{c}": v for c, v in zip(self.labels, table.T, strict=True)}
        index, data = pandas.Index(self.ids, name="id"), self._source
        if data is not None and data.test is not None and data.test.index is not None:
            index = data.test.index[self.split.tested - len(data)]
        elif data is not None and data.test is None and data.index is not None:
            index = data.index[self.split.tested]
        return pandas.DataFrame(columns, index)

    def _model(self, id: str) -> Predictions:
        if id not in self.models:
            raise InputError(f"There is no model {id!r} here.", fix=suggest(id, self.models))
        return self.models[id]

    def _fitted(self, model: Predictions, fold: int | None) -> Pipeline:
        """Return `model` as it was fitted in one fold, or with None on all the training data."""
        if model._pipeline is not None:
            return model._pipeline
        assert self.corpus is not None
        with reproducibly():
            rows = None if fold is None else self.split.trained[fold]
            return model.learner.fit(self.corpus.training(rows))

    @property
    def _is_ordinal(self) -> bool:
        """Whether the labels' distance matters, as with reviews' stars but not numbered species."""
        graded = len(self.labels) > 2 and self.data.has_text
        numbers = not self.data.multilabel and as_numbers(self.labels) is not None
        return numbers and (graded or self.plan.metric == "mae")

    @property
    def _can_leak(self) -> bool:
        return can_leak(self.models.values())

    @cached_property
    def _scores(self) -> dict[str, dict[str, Any]]:
        return {id: self._score(model) for id, model in self.models.items()}

    def _score(self, model: Predictions) -> dict[str, Any]:
        correct, new = model.correct(self.truth), self._leaked < 0
        scores = accuracy_scores(correct, self.split.fold, len(self.split.first_tests))
        scores |= class_scores(model, self.truth, self.labels, self.positive, self.plan.f_beta)
        if self.data.has_text and not new.all():
            accuracy = float(correct[new].mean()) if new.any() else None
            scores["without_copies"] = {"instances": int(new.sum()), "accuracy": accuracy}
        if self.data.image_shape and not self._is_ordinal:
            scores.pop("mae", None)
            scores.pop("quadratic_kappa", None)
        return scores

    @cached_property
    def _feature_settings(self) -> FeatureSettings:
        """The bag of words of the first model that has one."""
        settings = (own.learner.features for own in self.models.values() if own.traits.learns)
        return next((each for each in settings if each.encoder is None), FeatureSettings())

    def _named(self, coded: Array) -> list[Any]:
        """Turn coded labels, such as `truth`, back into labels as given, or lists of them."""
        typed = {} if self._source is None else self._source._typed_labels
        labels = np.array(as_given(self.labels, typed), dtype=object)
        return list(labels[coded]) if coded.ndim == 1 else [list(labels[row]) for row in coded]


def flattened(scores: Mapping[str, Any]) -> dict[str, Any]:
    """Return a model's overall scores with one number under each name, such as `macro_f1`."""
    low, high = scores["accuracy_interval"]
    row = {"accuracy": scores["accuracy"], "accuracy_low": low, "accuracy_high": high}
    row |= {
        f"{kind}_{k}": v for kind in ("macro", "micro", "weighted") for k, v in scores[kind].items()
    }
    return row | {k: v for k, v in scores.items() if isinstance(v, float)}


def accuracy_cells(result: Results, id: str, training: str) -> dict[str, str]:
    """Return a model's accuracy by column: on the test instances, then on its `training` ones."""
    scores, name = result[id], "Subset accuracy" if result.data.multilabel else "Accuracy"
    cells = {name: percent(scores["accuracy"])}
    cells["95% interval"] = "–".join(rounded(100 * end, 1) for end in scores["accuracy_interval"])
    if rest := scores.get("without_copies"):
        cells["Without copies"] = percent(rest["accuracy"]) if rest["instances"] else "–"
    if any(m.traits.learns and m.training_accuracy is not None for m in result.models.values()):
        own = scores["training_accuracy"]
        cells[training] = "–" if own is None else percent(own)
    return cells
