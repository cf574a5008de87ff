"""NBSVM: an SVM on naive Bayes' log-count ratios. Wang and Manning (2012), section 2.

For each class against the rest, with p and q the smoothed numbers of documents on the two sides
that hold each feature:

    r  = log((p / ‖p‖₁) / (q / ‖q‖₁))                                       (1)
    w, b = the linear SVM, with squared hinge loss, on the rows r ∘ x        (2)
    w' = (1 − β) w̄ + β w,    where w̄ = ‖w‖₁ / n_features                    (3)

(3) pulls the SVM towards naive Bayes, which has one weight for every feature. The bias is pulled
likewise, towards w̄ times the log prior odds. The score is w' · (r ∘ x) + b'.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from sentikit._support import csr
from sentikit._support.types import Floats, Ints, Matrix, Seed
from sentikit.classifiers.base import Classifier
from sentikit.classifiers.class_weights import class_sums
from sentikit.classifiers.hinge import minimise_hinge
from sentikit.classifiers.multiclass import BinaryFit, BinaryTask, combine
from sentikit.classifiers.scorers import Linear


class NBSVM(Classifier):
    """An SVM on NB-weighted features, for any number of classes.

    Parameters
    ----------
    alpha
        What is added to every count in p and q.
    beta
        β in (3): 1 is the SVM alone, and 0 is naive Bayes.
    normalise
        Scale each row r ∘ x to unit length, which suits long texts.
    class_weight
        "balanced", or a weight for each class. It multiplies C.
    """

    _weighs_counts = True
    _needs_smoothing = True

    def __init__(
        self, *, C: float = 1.0, alpha: float = 1.0, beta: float = 0.25, normalise: bool = False,
        tol: float = 0.05, max_epochs: int = 1000,
        class_weight: str | Mapping[Any, float] | None = None, random_state: Seed | None = 0,
    ) -> None:  # fmt: skip
        self.C = C
        self.alpha = alpha
        self.beta = beta
        self.normalise = normalise
        self.tol = tol
        self.max_epochs = max_epochs
        self.class_weight = class_weight
        self.random_state = random_state

    def _learn(self, X: Matrix, y: Ints, n_classes: int, weights: Floats) -> Linear:
        X = csr_array(X)
        costs = self.C * self._row_weights(y, weights)
        containing = class_sums(X, y, n_classes, weights, of_presence=True)
        ratios = log_count_ratios(containing, self.alpha)
        in_turn = iter(ratios)

        def solve(task: BinaryTask) -> BinaryFit:
            r = next(in_turn)
            rows = weigh(X, r, normalise=self.normalise)
            svm = minimise_hinge(rows, csr.squared_norms(rows), costs, self, task)  # (2)
            odds = costs[task.signs > 0].sum() / costs[task.signs < 0].sum()
            w, b = interpolate(svm.w, svm.b, odds, self.beta)
            return BinaryFit(w * r, b, svm.history)

        scorer, history = combine(solve, y, X.shape[1], "ovr")
        self._record(history)
        assert isinstance(scorer, Linear)
        return replace(scorer, ratios=ratios) if self.normalise else scorer

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True  # On real numbers, where r means little.
        return tags


def log_count_ratios(counts: Floats, alpha: float) -> Floats:
    """Return r for each class, from its row of `counts`; of two classes, for the second only."""
    own = counts[1:] if len(counts) == 2 else counts
    p, q = own + alpha, counts.sum(axis=0) - own + alpha
    return np.asarray(np.log(p / q * (q.sum(axis=1) / p.sum(axis=1))[:, None]))  # (1)


def weigh(X: Matrix, r: Floats, *, normalise: bool) -> Matrix:
    """Return the rows r ∘ x of the sparse `X`."""
    rows = csr.scale_columns(X, r)
    return csr.unit_rows(rows) if normalise else rows


def interpolate(w: Floats, b: float, prior_odds: float, beta: float) -> tuple[Floats, float]:
    """Return w' and b'."""
    shared = (1 - beta) * abs(w).mean()
    return shared + beta * w, float(shared * np.log(prior_odds) + beta * b)  # (3)
