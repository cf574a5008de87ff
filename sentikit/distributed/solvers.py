"""The models that can be distributed, each from sums over the rows and its own formulas."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from sentikit._support.csr import group_sums
from sentikit._support.types import Floats, Ints, Matrix
from sentikit.classifiers.base import class_weights
from sentikit.classifiers.bernoulli_nb import bernoulli
from sentikit.classifiers.epochs import Epochs, History, total_history
from sentikit.classifiers.lbfgs import Objective, minimise, moments
from sentikit.classifiers.log_loss import LogLoss
from sentikit.classifiers.multinomial_nb import multinomial
from sentikit.classifiers.nbsvm import interpolate, log_count_ratios
from sentikit.classifiers.scorers import Linear, Scorer
from sentikit.classifiers.svm import squared_hinge
from sentikit.data.summary import DataSummary
from sentikit.distributed.blocks import Blocks, Sum, Summand
from sentikit.errors import InputError
from sentikit.learners.classifier import ClassifierLearner
from sentikit.learners.learner import Learner, check_features_suit
from sentikit.learners.spec import ModelSpec


@dataclass(frozen=True, eq=False)
class ShardedTraining:
    """What a model learns from: counts that are here, and rows that stay on the workers."""

    classes: tuple[str, ...]
    sizes: Floats  # The documents of each class.
    containing: Floats  # (classes, features): the documents that hold each feature.
    binary: bool  # Whether every value is 0 or 1.
    encode: Callable[[], Blocks]
    start: Floats  # A first guess at θ: a row for each feature, then the bias.
    slack: float  # It multiplies the tolerance.

    @cached_property
    def blocks(self) -> Blocks:
        return self.encode()

    def counts(self) -> Floats:
        """Return the sum of each class's rows."""
        if self.binary:
            return self.containing
        shape = len(self.start), len(self.classes)
        return np.ascontiguousarray(self.blocks.sum(_class_sums, np.zeros(shape))[1][:-1].T)

    def costs(self, model: Any) -> Floats:
        """Return C_i for a row of each class."""
        weights = class_weights(model.class_weight, self.classes, self.sizes)
        return np.asarray(model.C * weights)


@dataclass(frozen=True, eq=False)
class Learned:
    """A scorer; and if a search found it, how that went and where it ended."""

    scorer: Scorer
    history: History | None = None
    theta: Floats | None = None


def _multinomial_nb(model: Any, train: ShardedTraining) -> Learned:
    return Learned(multinomial(train.counts(), train.sizes, model.alpha))


def _bernoulli_nb(model: Any, train: ShardedTraining) -> Learned:
    return Learned(bernoulli(train.containing, train.sizes, model.alpha))


def _logistic(model: Any, train: ShardedTraining) -> Learned:
    costs, tol = train.costs(model), model.tol * train.slack
    objective = _objective(
        train, train.blocks, partial(_log_loss, costs), costs, penalise_bias=False
    )
    theta = minimise(objective, train.start, tol, epochs := Epochs(model.max_epochs))
    weights = np.ascontiguousarray(theta[:-1].T)
    scorer = Linear(weights, theta[-1], second_wins_ties=len(weights) == 1)
    return Learned(scorer, epochs.history(), theta)


def _nbsvm(model: Any, train: ShardedTraining) -> Learned:
    costs, ratios = train.costs(model), log_count_ratios(train.containing, model.alpha)
    tol = model.tol**2 / 2500 * train.slack  # From a gradient tolerance to one on the loss.
    theta, weights, bias = train.start.copy(), np.empty_like(ratios), np.empty(len(ratios))
    histories, totals = [], costs * train.sizes
    for row, r in enumerate(ratios):
        signs = np.where(np.arange(len(costs)) == (1 if len(ratios) == 1 else row), 1.0, -1.0)
        shared = train.blocks.cluster.share(r)
        rows = replace(train.blocks, ratios=shared, normalise=model.normalise)
        loss = partial(_hinge_loss, signs, costs)
        objective = _objective(train, rows, loss, costs, penalise_bias=True)
        epochs = Epochs(model.max_epochs)
        theta[:, [row]] = minimise(objective, theta[:, [row]], tol, epochs)
        odds = totals[signs > 0].sum() / totals[signs < 0].sum()
        pulled = interpolate(odds, model.beta, theta[:, row])
        weights[row], bias[row] = pulled[:-1] * r, pulled[-1]
        histories.append(epochs.history())
    scorer = Linear(weights, bias, ratios if model.normalise else None)
    return Learned(scorer, total_history(histories), theta)


SOLVERS: dict[str, Callable[[Any, ShardedTraining], Learned]] = {
    "multinomial-nb": _multinomial_nb,
    "bernoulli-nb": _bernoulli_nb,
    "logistic": _logistic,
    "nbsvm": _nbsvm,
}
_WHAT_WORKS = (
    f"With --scheduler, the models are {', '.join(SOLVERS)}; and the feature options are "
    "--tokens, --ngrams, --weight, --min-df, --stem, --negation, --stop-words, --select and --keep."
)


def check_distributable(learner: Learner) -> None:
    """Refuse a model or an option that needs all the rows in one place."""
    if learner.spec.name not in SOLVERS:
        raise _refusal(f"The model {learner.spec.name}")
    if not isinstance(learner, ClassifierLearner):
        raise _refusal("--start-from" if learner.spec.start_from else "--tune")
    own = learner.own_settings
    fixed = {"solver": "auto", "multiclass": "auto", "learning_rate": None, "schedule": "constant"}
    for name, usual in fixed.items():
        if own.get(name, usual) != usual:
            raise _refusal(f"The setting {name}={own[name]}")
    check_distributable_features(learner.spec)


def check_distributable_features(spec: ModelSpec) -> None:
    """Refuse a feature option that needs all the rows in one place."""
    asked = {f"--{name}": spec.options.get(name) for name in ("reduce", "map", "encoder")}
    asked |= {
        "--min-count": spec.options.get("min_count"),
        "--labelled": spec.labelled,
        "A transformer of your own": spec.transformer is not None,
    }
    for option in (option for option, value in asked.items() if value):
        raise _refusal(option)
    check_features_suit(spec, DataSummary("the shards"))


def _refusal(what: str) -> InputError:
    return InputError(f"{what} cannot be distributed.", fix=_WHAT_WORKS)


def _objective(
    train: ShardedTraining, blocks: Blocks, loss: Summand, costs: Floats, *, penalise_bias: bool
) -> Objective:
    _, summed = blocks.sum(partial(_moments, costs), np.zeros((len(train.start), 2)))
    return Objective(partial(blocks.sum, loss), summed, penalise_bias)


def _moments(costs: Floats, X: Matrix, y: Ints, theta: Floats) -> Sum:
    return 0.0, moments(X, costs[y])


def _class_sums(X: Matrix, y: Ints, theta: Floats) -> Sum:
    return 0.0, np.pad(group_sums(X, y, theta.shape[1]).T, ((0, 1), (0, 0)))


def _log_loss(costs: Floats, X: Matrix, y: Ints, theta: Floats) -> Sum:
    return LogLoss(X, y, costs[y]).of_rows(theta)


def _hinge_loss(signs: Floats, costs: Floats, X: Matrix, y: Ints, theta: Floats) -> Sum:
    return squared_hinge(X, signs[y], costs[y], theta)
