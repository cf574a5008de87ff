"""NBSVM: an SVM on naive Bayes' log-count ratios. Wang and Manning (2012), section 2.

For each class against the rest, with p and q the smoothed numbers of documents on the two sides
that hold each feature:

    r  = log((p / ‖p‖₁) / (q / ‖q‖₁))                                       (1)
    w, b = the linear SVM, with squared hinge loss, on the rows r ∘ x        (2)
    w' = (1 − β) w̄ + β w,    where w̄ = ‖w‖₁ / n_features                    (3)

(3) pulls the SVM towards naive Bayes, which has one weight for every feature. The bias is pulled
likewise, towards w̄ times the log prior odds. The score is w' · (r ∘ x) + b'.
"""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from sentikit._support import csr
from sentikit._support.types import Floats, Ints, Matrix, Seed
from sentikit.classifiers.base import Classifier, ClassWeight, Epochs, Examples, Fit, SummedExamples
from sentikit.classifiers.multiclass import BinaryTask, Solution, describe_multiclass, solve_each
from sentikit.classifiers.scorers import Linear
from sentikit.classifiers.svm import SVM, squared_hinge
from sentikit.classifiers.traits import Description, Reference, Traits, objective

_LOSS_TOLERANCE = 1 / 2500  # Times tol², it converts the gradient tolerance to a loss tolerance.
_SOURCE = Reference(
    "Wang and Manning 2012",
    "Wang, S. and Manning, C. (2012). Baselines and bigrams: simple, good sentiment and topic "
    "classification. ACL.",
)


@dataclass(kw_only=True)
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

    C: float = 1.0
    alpha: float = 1.0
    beta: float = 0.25
    normalise: bool = False
    tol: float = 0.05
    max_epochs: int = 1000
    class_weight: ClassWeight = None
    random_state: Seed | None = 0

    traits = Traits("counts", learns_from_sums=True, has_weights=True)
    needs_smoothing = True

    def describe(self, n_classes: int) -> list[Description]:
        sentence = (
            "is a linear support vector machine on the features z: each x times naive Bayes' "
            f"log-count ratio r{', scaled to unit length' if self.normalise else ''}. p and q are "
            "the smoothed shares of {term} t in the class and outside it, and o is the class's "
            "prior odds. β mixes each weight w with their mean magnitude m"
        )
        loss = r"\max(0, 1 - y_i (w \cdot z_i + b))^2"
        formulas = (
            r"r_t = \log \frac{p_t}{q_t}, \qquad "
            + objective(r"(\|w\|^2 + b^2)", loss, self.class_weight),
            r"\mathrm{score}(z) = \beta (w \cdot z + b) + (1 - \beta) m (\sum_t z_t + \log o)",
        )
        own = Description("NBSVM", sentence, formulas, _SOURCE)
        return [own, *describe_multiclass("ovr", n_classes)]

    def learn(self, data: Examples) -> Fit:
        X, costs = csr.as_csr(data.X), self.C * data.row_weights(self.class_weight)
        ratios = log_count_ratios(data.class_sums(of_presence=True), self.alpha)
        svm = SVM(tol=self.tol, random_state=self.random_state)

        def solve(task: BinaryTask) -> Solution:
            r = ratios[task.number]
            weighed = partial(weigh, r=r, normalise=self.normalise)
            held_out = None if data.held_out is None else weighed(data.held_out)
            odds = costs[task.signs > 0].sum() / costs[task.signs < 0].sum()
            finish = partial(interpolate, odds, self.beta)
            epochs = Epochs(limit=self.max_epochs, held_out=held_out, finish=finish)
            if isinstance(data, SummedExamples):
                theta = data.minimise(
                    squared_hinge, task.signs, costs, 1, _LOSS_TOLERANCE * self.tol**2, epochs,
                    penalise_bias=True, weighed=weighed,
                ).ravel()  # fmt: skip
            else:
                rows = weighed(X)
                theta = svm.minimise(rows, csr.squared_norms(rows), costs, task, epochs)
            theta = epochs.finish(theta)
            theta[:-1] *= r  # So that it can score x itself.
            return theta, epochs

        fit = solve_each(solve, data, "ovr", X.shape[1])
        assert isinstance(fit.scorer, Linear)
        return replace(fit, scorer=replace(fit.scorer, ratios=ratios)) if self.normalise else fit


def log_count_ratios(counts: Floats, alpha: float) -> Floats:
    """Return r for each class, from its row of `counts`; of two classes, for the second only."""
    own = counts[1:] if len(counts) == 2 else counts
    p, q = own + alpha, counts.sum(axis=0) - own + alpha
    totals = q.sum(axis=1) / p.sum(axis=1)
    p /= q  # In place, since there may be millions of features.
    p *= totals[:, None]
    return np.asarray(np.log(p, out=p))  # (1)


def weigh(X: Matrix, columns: Ints | None = None, *, r: Floats, normalise: bool) -> Matrix:
    """Return the rows r ∘ x. `X` may hold only some `columns`."""
    rows = csr.scale_columns(csr.as_csr(X), r if columns is None else r[columns])
    return csr.unit_rows(rows) if normalise else rows


def interpolate(prior_odds: float, beta: float, theta: Floats) -> Floats:
    """Return w' and then b', from θ, which is w and then b."""
    shared = (1 - beta) * abs(theta[:-1]).mean()
    pulled = shared + beta * theta  # (3)
    pulled[-1] = shared * np.log(prior_odds) + beta * theta[-1]
    return np.asarray(pulled)
