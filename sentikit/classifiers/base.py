"""What every classifier shares, so that each model's own file holds only its maths."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, ClassVar, TypeAlias

import numpy as np

from sentikit import limits
from sentikit._support import csr
from sentikit._support.types import Array, Floats, Ints, Matrix, Seed
from sentikit._support.validation import as_seed, check_settings
from sentikit.classifiers.scorers import Scorer
from sentikit.classifiers.traits import Description, Traits
from sentikit.errors import InputError, suggest

ClassWeight: TypeAlias = str | Mapping[Any, float] | None
# Of X, y, costs and θ: the sum Σ_i C_i · loss(x_i, y_i, θ), and its gradient.
Loss: TypeAlias = Callable[[Matrix, Array, Floats, Floats], tuple[float, Floats]]


@dataclass(frozen=True, eq=False)
class Examples:
    """The rows that a classifier learns from. Each class has at least one."""

    X: Matrix  # Floats. If sparse, it is CSR, and no column occurs twice in a row.
    y: Ints  # Each row's index in `classes`.
    classes: Sequence[Any]
    weights: Floats  # Above 0. A row of weight 2 counts as two rows.
    unlabelled: Matrix = None
    held_out: Matrix = None  # Rows that are scored after each epoch, and never learned from.
    held_out_y: Ints | None = None

    def sizes(self) -> Floats:
        """Count the rows of each class."""
        return np.bincount(self.y, self.weights, len(self.classes)).astype(float)

    def class_sums(self, *, of_presence: bool = False) -> Floats:
        """Sum the rows of each class; or count, for each feature, those in which it is above 0."""
        if (self.weights == 1).all():  # This needs no copy of X.
            return csr.group_sums(self.X, self.y, len(self.classes), of_presence=of_presence)
        rows = csr.as_csr(self.X > 0 if of_presence else self.X).multiply(self.weights[:, None])
        return csr.group_sums(rows, self.y, len(self.classes))

    def row_weights(self, class_weight: ClassWeight) -> Floats:
        """Return each row's own weight times its class's. Balanced classes each weigh the same."""
        if isinstance(class_weight, str):
            sizes = self.sizes()
            return np.asarray(self.weights * (sizes.sum() / (len(sizes) * sizes))[self.y])
        given, classes = dict(class_weight or {}), self.classes
        if isinstance(classes[0], str):  # A Dataset spells the label 1 as "1".
            given = {str(label): weight for label, weight in given.items()}
        unknown = [label for label in given if label not in classes]
        if unknown and any(label not in given for label in classes):  # Else a fold only lacks it.
            raise InputError(
                f"class_weight names {unknown[0]!r}, which is not a class.",
                fix=suggest(unknown[0], classes),
            )
        by_class: Floats = np.array([given.get(label, 1.0) for label in classes], float)
        return self.weights * by_class[self.y]


@dataclass
class History:
    """How an iterative model's training went."""

    measure: str = "loss"  # Or "mistakes".
    by_epoch: list[float] = field(default_factory=list)
    converged: bool = False
    diverged: bool = False  # Whether the loss ended higher than it began.
    held_out_accuracy: list[float] = field(default_factory=list)  # If there were held-out rows.


@dataclass(kw_only=True)
class Epochs(History):
    """The history of a running solver, which calls `record` until this is `finished`."""

    limit: int
    held_out: Matrix = None
    finish: Callable[[Floats], Floats] = np.asarray  # What the model does to θ after the solver.
    margins: list[Floats] = field(default_factory=list)  # Of the held-out rows, by epoch.

    @property
    def finished(self) -> bool:
        """Whether the solver should stop."""
        return self.converged or len(self.by_epoch) >= self.limit

    def record(self, value: float, theta: Floats, *, converged: bool = False) -> None:
        """Keep an epoch's loss or mistakes. θ is the weights, then the bias, in columns."""
        self.by_epoch.append(float(value))
        self.converged = bool(converged)
        if self.held_out is not None:
            theta = self.finish(theta).reshape(len(theta), -1)
            self.margins.append(csr.dot(self.held_out, theta[:-1].T) + theta[-1])


def total_history(histories: Sequence[History]) -> History:
    """Add the curves of several solvers. One that has stopped stays at its last value."""
    total = np.zeros(max(len(history.by_epoch) for history in histories))
    for curve in (history.by_epoch for history in histories if history.by_epoch):
        total += np.pad(curve, (0, len(total) - len(curve)), mode="edge")
    converged = all(history.converged for history in histories)
    diverged = any(history.diverged for history in histories)
    return History(histories[0].measure, total.tolist(), converged, diverged)


class SummedExamples(Examples):
    """Rows that are held elsewhere, such as on a cluster, and give only sums.

    Here one empty row stands for each class, with the size of the class as its weight.
    """

    def minimise(
        self, loss: Loss, y: Array, costs: Floats, n_columns: int, tol: float, epochs: Epochs, *,
        penalise_bias: bool = False, weighed: Callable[[Matrix, Ints], Matrix] | None = None,
    ) -> Floats:  # fmt: skip
        """Return θ, by L-BFGS. `y` and `costs` are those of the rows that stand for the classes.

        `weighed(X, columns)` may change the rows first. Its X holds only those `columns`.
        """
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class Fit:
    """What a classifier learned, and how that went."""

    scorer: Scorer
    history: History | None = None  # None unless it trains in epochs.
    degenerate_kernel: bool | None = None  # None without a kernel.


@dataclass
class Classifier:
    """A model is a dataclass of its settings, with `traits`, `learn` and `describe`."""

    needs_counts: ClassVar[bool] = False  # Whether it refuses negative values.
    needs_smoothing: ClassVar[bool] = False  # Whether it refuses alpha=0.

    @property
    def traits(self) -> Traits:
        """What it reads, and how callers are to treat it."""
        return Traits()

    def learn(self, data: Examples) -> Fit:
        """Fit the model to `data`, which has been checked."""
        raise NotImplementedError

    def describe(self, n_classes: int) -> list[Description]:
        """Return its paragraph in the report, and then one for each method that it draws on."""
        raise NotImplementedError

    def gives_probabilities(self, n_classes: int) -> bool:
        """Whether the softmax of the scores is the model's own P(class | x)."""
        return False

    def settings(self) -> dict[str, Any]:
        """Return the settings, in alphabetical order."""
        return {name: getattr(self, name) for name in sorted(each.name for each in fields(self))}

    def check_settings(self) -> None:
        """Refuse a setting that is wrong whatever the data."""
        check_settings(**self.settings())
        if self.needs_smoothing and self.settings()["alpha"] == 0:
            raise InputError(
                f"alpha cannot be 0 for {type(self).__name__}, which needs smoothing.",
                fix="Give a number above 0. Only multinomial-nb and bernoulli-nb take 0.",
            )

    def train(self, data: Examples) -> Fit:
        """Check that the model can learn from `data`, and learn."""
        if len(present := np.flatnonzero(data.sizes())) < 2:
            raise InputError(
                f"The labels hold one class, {data.classes[present[0]]!r}.",
                fix="A classifier needs examples of at least two.",
            )
        limits.check_dense(len(data.classes), data.X.shape[1], "The table of classes × features")
        values = data.X.data if csr.issparse(data.X) else data.X
        if self.needs_counts and values.min(initial=0) < 0:
            raise InputError(
                f"Negative values in data: {type(self).__name__} needs counts.",
                fix="Use gaussian-nb, logistic or svm.",
            )
        return self.learn(data)


def generator(seed: Seed | None) -> np.random.Generator:
    """Return the random numbers that the setting `random_state` stands for."""
    return np.random.default_rng(as_seed(seed))
