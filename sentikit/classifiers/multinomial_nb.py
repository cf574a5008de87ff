"""Multinomial naive Bayes: Manning, Raghavan and Schütze (2008), section 13.2.

A document with word counts x gets the class c with the largest

    score(c) = log P(c) + Σ_w x_w · log P(w|c)

    P(c)   = documents(c) / Σ_k documents(k)                    (1)
    P(w|c) = (count(w, c) + α) / Σ_v (count(v, c) + α)          (2)

The score is linear in x: log P(w|c) are the weights and log P(c) is the bias.
"""

from dataclasses import dataclass

import numpy as np

from sentikit._support.types import Floats
from sentikit.classifiers.base import Classifier, Examples, Fit
from sentikit.classifiers.scorers import Linear, Unsmoothed, log_ratio
from sentikit.classifiers.traits import BEST_CLASS, MANNING, Description, Traits


@dataclass(kw_only=True)
class MultinomialNB(Classifier):
    """Naive Bayes on word counts.

    Parameters
    ----------
    alpha
        α in (2): how often we pretend to have seen every word in every class. With 0, a
        word that a class never had makes that class impossible.

    Examples
    --------
    Count (great, dull) in two reviews. By (2), P(great|pos) = (3 + 1) / (4 + 2).

    >>> import sentikit
    >>> model = sentikit.MultinomialNB().fit([[3, 1], [0, 2]], ["pos", "neg"])
    >>> np.exp(model.coef_).round(2).tolist()  # Rows: neg, pos.
    [[0.25, 0.75], [0.67, 0.33]]
    """

    alpha: float = 1.0

    traits = Traits("counts", learns_from_sums=True, has_weights=True, weighs_by_ratio=True)
    needs_counts = True

    def gives_probabilities(self, n_classes: int) -> bool:
        return True

    def describe(self, n_classes: int) -> list[Description]:
        sentence = (
            "chooses the most probable class c, treating a text's {term}s as independent. n(t, c) "
            "totals {term} t in that class, and α smooths it"
        )
        formula = (
            BEST_CLASS + r"P(c) \prod_t P(t|c)^{x_t}, \qquad "
            r"P(t|c) = \frac{n(t, c) + \alpha}{\sum_u (n(u, c) + \alpha)}"
        )
        return [Description("multinomial naive Bayes", sentence, (formula,), MANNING)]

    def learn(self, data: Examples) -> Fit:
        return Fit(multinomial(data.class_sums(), data.sizes(), self.alpha))


def multinomial(counts: Floats, documents: Floats, alpha: float) -> Linear:
    """Smooth count(w, c), a row for each class."""
    smoothed = counts + alpha
    totals = smoothed.sum(axis=1)
    prior = documents / documents.sum()  # (1)
    log_likelihood = log_ratio(smoothed, totals[:, None])  # (2)
    scorer = Linear if alpha > 0 else Unsmoothed
    return scorer(log_likelihood, np.log(prior), alpha=alpha, totals=totals)
