"""Bernoulli naive Bayes: Manning, Raghavan and Schütze (2008), section 13.3.

Each word of the vocabulary is present (x_w = 1) or absent (0), and both are evidence:

    score(c) = log P(c) + Σ_w [x_w · log P(w|c) + (1 − x_w) · log(1 − P(w|c))]

    P(c)   = documents(c) / Σ_k documents(k)                        (1)
    P(w|c) = (documents(w, c) + α) / (documents(c) + 2α)            (2)

Gathering the terms in x_w shows that the score is linear:

    weight(w, c) = log P(w|c) − log(1 − P(w|c))                     (3)
    bias(c)      = log P(c) + Σ_w log(1 − P(w|c))                   (4)
"""

from typing import Any

import numpy as np

from sentikit._support.types import Floats, Ints, Matrix
from sentikit.classifiers.base import Classifier
from sentikit.classifiers.class_weights import class_sums
from sentikit.classifiers.scorers import Linear, OnPresence
from sentikit.classifiers.unsmoothed import LOG_ZERO, Unsmoothed, log_ratio


class BernoulliNB(Classifier):
    """Naive Bayes on the presence and absence of words. A value above 0 is present.

    Parameters
    ----------
    alpha
        α in (2): the documents that we pretend to have seen with a word, and without it. With 0,
        a class is impossible if a document has a word that it never had, or lacks one that it
        always had.
    """

    def __init__(self, *, alpha: float = 1.0) -> None:
        self.alpha = alpha

    def _gives_probabilities(self) -> bool:
        return True

    def _learn(self, X: Matrix, y: Ints, n_classes: int, weights: Floats) -> OnPresence:
        containing = class_sums(X, y, n_classes, weights, of_presence=True)
        return bernoulli(containing, np.bincount(y, weights), self.alpha)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True  # On real numbers, of which it sees only the sign.
        return tags


def bernoulli(containing: Floats, documents: Floats, alpha: float) -> OnPresence:
    """Smooth documents(w, c), a row for each class. Counts may be sums over parts of the data."""
    prior = documents / documents.sum()  # (1)
    total = documents[:, None] + 2 * alpha
    log_present = log_ratio(containing + alpha, total)  # (2)
    log_absent = log_ratio(documents[:, None] - containing + alpha, total)
    weights = log_present - log_absent  # (3)
    bias = np.log(prior) + log_absent.sum(axis=1, where=log_absent > LOG_ZERO)  # (4)
    scorer = Linear if alpha > 0 else Unsmoothed
    return OnPresence(scorer(weights, bias, alpha=alpha, totals=total[:, 0]))
