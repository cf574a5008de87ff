"""What every classifier shares, so that each model's own file holds only its maths."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, ClassVar, TypeAlias

import numpy as np

from sentikit import limits
from sentikit._support import csr
from sentikit._support.types import Array, Floats, Ints, Matrix, Seed
from sentikit._support.validation import as_seed, check_settings
from sentikit.classifiers.epochs import Epochs, History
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
        """Return each row's own weight times its class's."""
        return self.weights * class_weights(class_weight, self.classes, self.sizes())[self.y]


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

    traits: ClassVar[Traits] = Traits()
    needs_counts: ClassVar[bool] = False  # Whether it refuses negative values.
    needs_smoothing: ClassVar[bool] = False  # Whether it refuses alpha=0.

    def learn(self, data: Examples) -> Fit:
        """Fit the model to `data`, which has been checked."""
        raise NotImplementedError

    def describe(self, n_classes: int) -> list[Description]:
        """Return its paragraph in the report, and then one for each method that it draws on."""
        raise NotImplementedError

    def gives_probabilities(self, n_classes: int) -> bool:
        """Whether the softmax of the scores is the model's own P(class | x)."""
        return False

    def learns_from_sums(self) -> bool:
        """Whether `learn` can take `SummedExamples`."""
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


def class_weights(setting: ClassWeight, classes: Sequence[Any], sizes: Array) -> Floats:
    """Return the weight of a row of each class. Balanced classes each weigh the same in all.

    >>> class_weights("balanced", "ab", np.array([3, 1])).round(2).tolist()  # 4 / (2 · size)
    [0.67, 2.0]
    """
    if isinstance(setting, str):
        return np.asarray(sizes.sum() / (len(sizes) * sizes))
    weights = dict(setting or {})
    if isinstance(classes[0], str):  # A Dataset spells the label 1 as "1".
        weights = {str(label): weight for label, weight in weights.items()}
    unknown = [label for label in weights if label not in classes]
    if unknown and any(label not in weights for label in classes):  # Else a fold only lacks it.
        raise InputError(
            f"class_weight names {unknown[0]!r}, which is not a class.",
            fix=suggest(unknown[0], classes),
        )
    return np.array([weights.get(label, 1.0) for label in classes], float)
