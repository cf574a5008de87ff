"""The result of comparing models."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np

from sentikit._types import Array, Ints
from sentikit.data.dataset import Dataset
from sentikit.evaluation import significance
from sentikit.evaluation.checks import Check, run_checks
from sentikit.evaluation.duplicates import first_equal
from sentikit.evaluation.plan import Plan
from sentikit.evaluation.predictions import Predictions
from sentikit.evaluation.scores import score
from sentikit.evaluation.splits import Split
from sentikit.features.settings import FeatureSettings
from sentikit.training.problem import Problem
from sentikit.training.spec import plain


@dataclass(frozen=True, eq=False, repr=False)
class Results:
    """Every model's answer for every tested instance, and all that follows from those."""

    problem: Problem
    plan: Plan
    split: Split
    outcomes: tuple[Predictions, ...]
    positive: str | None  # Of two classes; otherwise None.

    @property
    def data(self) -> Dataset:
        return self.problem.data

    @property
    def labels(self) -> tuple[str, ...]:
        return self.problem.classes

    @property
    def baseline(self) -> Predictions:
        return next(outcome for outcome in self.outcomes if outcome.role == "baseline")

    @cached_property
    def ids(self) -> list[str]:
        """The ids of the tested instances."""
        return [self.problem.ids[row] for row in self.split.tested.tolist()]

    @cached_property
    def truth(self) -> Array:
        """The labels of the tested instances, coded as `Predictions.predicted` is."""
        return self.problem.y[self.split.tested]

    @cached_property
    def feature_settings(self) -> FeatureSettings:
        """The first fitted model's feature options."""
        specs = (o.spec for o in self.outcomes if o.spec is not None and o.role == "model")
        return next((spec.features for spec in specs), FeatureSettings())

    @cached_property
    def first_equal(self) -> Ints:
        """For each labelled row of the corpus, the first that equals it."""
        samples, size = self.problem.corpus.samples, len(self.problem.y)
        first = first_equal(samples, size)
        if isinstance(samples, list):  # An empty text is a copy of nothing.
            empty = [row for row in range(size) if not samples[row]]
            first[empty] = empty
        return first

    @cached_property
    def scores(self) -> Mapping[str, dict[str, Any]]:
        """Each outcome's scores, by its id."""
        positive = None if self.positive is None else self.labels.index(self.positive)
        given = self.truth, self.split.fold, self.labels, positive, self.plan.f_beta
        return {outcome.id: score(outcome, *given) for outcome in self.outcomes}

    @cached_property
    def comparisons(self) -> list[significance.Comparison]:
        test, seed = self.plan.significance, self.plan.seed
        n_classes, anchors = len(self.labels), (self.leader, self.baseline.id)
        return significance.compare(self.outcomes, self.truth, n_classes, test, seed, anchors)

    @cached_property
    def checks(self) -> list[Check]:
        return run_checks(self)

    def merit(self, id: str) -> float:
        """Return the score that the significance test compares."""
        by_f1 = self.plan.significance == "permutation"
        return float(
            (self.scores[id]["macro"]["f1"] or 0) if by_f1 else self.scores[id]["accuracy"]
        )

    def beats(self, a: str, b: str) -> bool:
        """Whether the test supports saying that `a` is better than `b`."""
        p = self._p.get(frozenset((a, b)), 1.0)  # In a large grid, not every pair is compared.
        return self.merit(a) > self.merit(b) and p < significance.LEVEL

    @cached_property
    def _p(self) -> dict[frozenset[str], float]:
        return {frozenset((pair.a, pair.b)): pair.p_adjusted for pair in self.comparisons}

    @property
    def leader(self) -> str:
        """The id with the highest merit, which may be luck."""
        return max(self.scores, key=self.merit)

    @property
    def runner_up(self) -> str | None:
        """The id with the next highest merit."""
        return max((id for id in self.scores if id != self.leader), key=self.merit, default=None)

    @property
    def contenders(self) -> list[str]:
        """The ids that the leader is not shown to beat."""
        leader = self.leader
        return [id for id in self.scores if id != leader and not self.beats(leader, id)]

    @property
    def winner(self) -> str | None:
        """The id that beats every other, if there is one."""
        return None if self.contenders or len(self.outcomes) == 1 else self.leader

    def f_beta(self, id: str) -> float | None:
        """Return Fβ of the positive class; with more classes, its macro average."""
        own = self.scores[id]
        rates = own["macro"] if self.positive is None else own["per_class"][self.positive]
        value: float | None = rates["f_beta"]
        return value

    def named(self, coded: Array) -> list[Any]:
        """Turn coded labels, such as `truth`, back into labels or lists of them."""
        labels = np.array(self.labels, dtype=object)
        return list(labels[coded]) if coded.ndim == 1 else [list(labels[row]) for row in coded]

    def entries(self) -> list[dict[str, Any]]:
        """Return each model's settings and scores."""
        return [
            {"id": o.id, "name": o.name, "settings": dict(o.settings), **self.scores[o.id]}
            | {"varied": dict(o.varied), "converged": o.converged}
            | {"chosen": [dict(fit.chosen) for fit in o.diagnostics if fit.chosen]}
            for o in self.outcomes
        ]

    def to_dict(self) -> dict[str, Any]:
        """Return the output of `sentikit evaluate --json`."""
        split = {"kind": self.split.kind, "folds": self.split.n_folds, "seed": self.plan.seed}
        return {
            "data": self.data.summary(),
            "labels": list(self.labels),
            "positive": self.positive,
            "split": plain(split),
            "models": self.entries(),
            "winner": self.winner,
            "comparisons": [asdict(comparison) for comparison in self.comparisons],
            "checks": [asdict(check) for check in self.checks],
        }
