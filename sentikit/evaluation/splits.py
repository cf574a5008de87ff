"""Divide the instances into what is trained on and what is tested."""

from dataclasses import dataclass

import numpy as np
from sklearn.model_selection import StratifiedKFold

from sentikit._types import Ints
from sentikit.errors import InputError
from sentikit.evaluation.plan import Plan
from sentikit.evaluation.scores import one_hot
from sentikit.training.problem import Problem
from sentikit.training.sampling import deal, places_in_class

_FOLDS = 10


@dataclass(frozen=True, eq=False)
class Split:
    """Which rows of the corpus are tested, and in which fold."""

    kind: str  # "stratified", "round-robin", "published"; "test" part; or "saved" models on all.
    tested: Ints
    fold: Ints  # For each tested row, from 0.
    n_trainable: int

    @property
    def n_folds(self) -> int:
        """How many times a model is fitted."""
        return int(self.fold.max()) + 1

    def training_rows(self, fold: int) -> Ints:
        """Return the rows that `fold` may learn from."""
        if self.kind in ("test", "saved"):
            return np.arange(self.n_trainable)
        return np.asarray(self.tested[self.fold != fold])

    def describe(self) -> str:
        """Say in a phrase how the instances were divided."""
        if self.kind == "test":
            return f"trained on {self.n_trainable:,} and tested on {len(self.tested):,}"
        if self.kind == "saved":
            return f"tested as saved on all {len(self.tested):,}"
        return f"{self.n_folds} {self.kind} folds"


def split_rows(problem: Problem, plan: Plan, *, only_saved: bool = False) -> Split:
    """Test on the data's test part if it has one; else cross-validate."""
    size = len(problem.data)
    if problem.data.test is not None:
        tested = np.arange(size, len(problem.y))
        return Split("test", tested, np.zeros_like(tested), size)
    if only_saved:
        return Split("saved", np.arange(size), np.zeros(size, np.int64), size)
    fold = _published(problem, plan) if plan.split == "published" else _dealt(problem, plan)
    return Split(plan.split, np.arange(size), fold, size)


def _dealt(problem: Problem, plan: Plan) -> Ints:
    y, folds = problem.y, plan.folds or _FOLDS
    if y.ndim == 2:
        if len(y) < folds:
            raise InputError(
                f"There are {len(y)} instances, too few for {folds} folds.", fix="Lower --folds."
            )
        return (
            deal(y, folds, plan.seed) if plan.split == "stratified" else np.arange(len(y)) % folds
        )
    sizes = np.bincount(y)
    if sizes.min() < folds:
        lower = f"Use --folds {sizes.min()}, or merge" if sizes.min() > 1 else "Merge"
        raise InputError(
            f"The class {problem.classes[sizes.argmin()]!r} has {sizes.min()} "
            f"instance{'s' * int(sizes.min() > 1)}, too few for {folds} folds.",
            fix=f"{lower} or drop the class with --relabel.",
        )
    if plan.split == "round-robin":
        return places_in_class(y) % folds
    fold = np.empty(len(y), np.int64)
    splitter = StratifiedKFold(folds, shuffle=True, random_state=plan.seed)
    for number, (_, held) in enumerate(splitter.split(y, y)):
        fold[held] = number
    return fold


def _published(problem: Problem, plan: Plan) -> Ints:
    data = problem.data
    numbers, fold = np.unique(data._published_folds or [], return_inverse=True)
    if len(numbers) < 2:
        raise InputError(
            f"{data.name} has no published folds: file names from cv000 to cv999 would give them.",
            fix="Use --split stratified or --split round-robin.",
        )
    if plan.folds not in (None, len(numbers)):
        raise InputError(
            f"{data.name} has {len(numbers)} published folds, not {plan.folds}.",
            fix="Leave out --folds.",
        )
    for label, own in zip(problem.classes, one_hot(problem.y, len(problem.classes)).T, strict=True):
        if len(np.unique(fold[own])) < 2:
            raise InputError(
                f"All of the class {label!r} lies in one published fold.",
                fix="Use --split stratified.",
            )
    return fold
