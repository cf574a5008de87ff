"""Bernoulli naive Bayes: Manning, Raghavan and Schütze (2008), section 13.3.

Each word of the vocabulary is present (x_w = 1) or absent (0), and both are evidence:

    score(c) = log P(c) + Σ_w [x_w · log P(w|c) + (1 − x_w) · log(1 − P(w|c))]

    P(c)   = documents(c) / Σ_k documents(k)                        (1)
    P(w|c) = (documents(w, c) + α) / (documents(c) + 2α)            (2)

Gathering the terms in x_w shows that the score is linear:

    weight(w, c) = log P(w|c) − log(1 − P(w|c))                     (3)
    bias(c)      = log P(c) + Σ_w log(1 − P(w|c))                   (4)
"""

from dataclasses import dataclass

import numpy as np

from sentikit._support import csr
from sentikit._support.types import Floats, Matrix
from sentikit.classifiers.base import Classifier, Examples, Fit
from sentikit.classifiers.scorers import LOG_ZERO, Linear, Pushes, Scorer, Unsmoothed, log_ratio
from sentikit.classifiers.traits import BEST_CLASS, MANNING, Description, Traits


@dataclass(kw_only=True)
class BernoulliNB(Classifier):
    """Naive Bayes on the presence and absence of words. A value above 0 is present.

    Parameters
    ----------
    alpha
        α in (2): the documents that we pretend to have seen with a word, and without it. With 0,
        a class is impossible if a document has a word that it never had, or lacks one that it
        always had.
    """

    alpha: float = 1.0

    traits = Traits("presence", learns_from_sums=True, has_weights=True, weighs_by_ratio=True)

    def gives_probabilities(self, n_classes: int) -> bool:
        return True

    def describe(self, n_classes: int) -> list[Description]:
        sentence = (
            "takes both present and absent {term}s as independent evidence. d(t, c) of the d(c) "
            "instances in class c have {term} t"
        )
        formula = (
            BEST_CLASS + r"P(c) \prod_t P(t|c)^{x_t} (1 - P(t|c))^{1 - x_t}, \qquad "
            r"P(t|c) = \frac{d(t, c) + \alpha}{d(c) + 2\alpha}"
        )
        return [Description("Bernoulli naive Bayes", sentence, (formula,), MANNING)]

    def learn(self, data: Examples) -> Fit:
        return Fit(bernoulli(data.class_sums(of_presence=True), data.sizes(), self.alpha))


def bernoulli(containing: Floats, documents: Floats, alpha: float) -> "OnPresence":
    """Smooth documents(w, c), a row for each class."""
    prior = documents / documents.sum()  # (1)
    total = documents[:, None] + 2 * alpha
    log_present = log_ratio(containing + alpha, total)  # (2)
    log_absent = log_ratio(documents[:, None] - containing + alpha, total)
    weights = log_present - log_absent  # (3)
    bias = np.log(prior) + log_absent.sum(axis=1, where=log_absent > LOG_ZERO)  # (4)
    scorer = Linear if alpha > 0 else Unsmoothed
    return OnPresence(scorer(weights, bias, alpha=alpha, totals=total[:, 0]))


@dataclass(frozen=True, eq=False)
class OnPresence(Scorer):
    """Another scorer, which sees only whether each feature is above 0."""

    inner: Linear

    def scores(self, X: Matrix) -> Floats:
        return self.inner.scores(csr.presence(X))

    def pushes(self, X: Matrix, winner: int, rival: int) -> Pushes:
        return self.inner.pushes(csr.presence(X), winner, rival)

    def weights_by_class(self) -> Floats:
        return self.inner.weights_by_class()

    def validate(self, width: int) -> int:
        return self.inner.validate(width)
