"""Naive Bayes that also learns from unlabelled documents, by EM: Nigam et al. (2000).

    E: give each unlabelled document a share in each class, from the current model     (1)
    M: count again, with the unlabelled shares weighted by λ                           (2)

Plain EM drifts from sentiment to topic and style. Three things prevent that: λ is below 1; the
shares are shifted to match the labelled documents' class balance (3); and the commonest words,
which carry style, get no weight (4).
"""

from dataclasses import dataclass

import numpy as np

from sentikit._support import csr
from sentikit._support.types import Floats, Ints, Matrix
from sentikit.classifiers.base import Classifier, Examples, Fit
from sentikit.classifiers.multinomial_nb import multinomial
from sentikit.classifiers.scorers import Linear, softmax
from sentikit.classifiers.traits import Description, Reference, Traits

_BALANCING_ROUNDS = 50
_COMMON_SHARE = 0.1  # A word in fewer documents than this is never among "the commonest".
_SOURCE = Reference(
    "Nigam et al. 2000",
    "Nigam, K., McCallum, A., Thrun, S. and Mitchell, T. (2000). Text classification from labeled "
    "and unlabeled documents using EM. Machine Learning 39.",
)


@dataclass(kw_only=True)
class EMNaiveBayes(Classifier):
    """Semi-supervised multinomial naive Bayes.

    Parameters
    ----------
    unlabelled_weight
        λ in (2).
    common
        How many of the commonest words (4) may drop.
    max_epochs
        The rounds of EM. On reviews the first helps most, and later ones begin to drift.
    """

    alpha: float = 1.0
    unlabelled_weight: float = 0.1
    common: int = 100
    max_epochs: int = 1

    traits = Traits("counts", uses_unlabelled=True, has_weights=True, weighs_by_ratio=True)
    needs_counts = needs_smoothing = True

    def gives_probabilities(self, n_classes: int) -> bool:
        return True

    def describe(self, n_classes: int) -> list[Description]:
        sentence = (
            "(expectation maximisation) also learns from unlabelled instances U. It estimates "
            "their classes, then adds their {term}s to the labelled counts n(t, c), with weight λ"
        )
        formula = r"n'(t, c) = n(t, c) + \lambda \sum_{x \in U} P(c|x) x_t"
        return [Description("naive Bayes with EM", sentence, (formula,), _SOURCE)]

    def learn(self, data: Examples) -> Fit:
        counts, documents = data.class_sums(), data.sizes()
        if data.unlabelled is None:
            return Fit(multinomial(counts, documents, self.alpha))
        U, prior = csr.as_csr(data.unlabelled), documents / documents.sum()
        kept = self._uncommon_words(U)  # (4)
        U, counts = U[:, kept].astype(np.float64), counts[:, kept]

        model = multinomial(counts, documents, self.alpha)
        for _ in range(self.max_epochs):
            scores = model.scores(U)
            shares = softmax(scores + _prior_offsets(scores, prior))  # (1)
            expected = self.unlabelled_weight * (U.T @ shares).T
            model = multinomial(counts + expected, documents, self.alpha)  # (2)

        widened = np.zeros((len(documents), data.X.shape[1]))
        widened[:, kept] = model.weights
        return Fit(Linear(widened, model.bias + _prior_offsets(model.scores(U), prior)))

    def _uncommon_words(self, U: Matrix) -> Ints:
        frequency = np.bincount(U.indices, minlength=U.shape[1])
        commonest = np.argsort(-frequency, kind="stable")[: min(self.common, U.shape[1] // 100)]
        dropped = commonest[frequency[commonest] > _COMMON_SHARE * U.shape[0]]
        return np.delete(np.arange(U.shape[1]), dropped)


def _prior_offsets(scores: Floats, prior: Floats) -> Floats:
    """Return the offsets to `scores` under which the classes' mean shares are `prior`: (3)."""
    offsets = -scores.mean(axis=0)
    for _ in range(_BALANCING_ROUNDS):
        offsets += np.log(prior / (softmax(scores + offsets).mean(axis=0) + 1e-12))
    return np.asarray(offsets - offsets.mean())
