"""Fit the weights of `english`.

A term's weight is a part of its own, plus a part that it shares with similar words:

    w = own + F · shared

F holds a word's ratings and, for polarity only, its meaning. Plain and negated words have separate
`shared` parts. So a rare word gets a sensible weight, and the model keeps only the sum w.
"""

import numpy as np
from scipy.sparse import csr_array

from model_build.examples import Examples
from model_build.loss import TO_CLASSES, Targets, minimise
from model_build.term_choice import choose_terms
from model_build.word_lists import meaning_features, rating_features
from sentikit.classifiers.scorers import Linear
from sentikit.features.chain import Features
from sentikit.features.terms import Terms
from sentikit.model.pipeline import Member
from sentikit.text.counting import Counts
from sentikit.text.negation import NEGATED
from sentikit.text.tokeniser import Tokeniser

C = np.array([[1.4], [0.15]], np.float32)  # For p and n. Neutrality carries over less well.
RATING_SCALE, MEANING_SCALE = 1.3, 0.06
NEUTRAL_SHIFT = -0.1  # On corpora that it left out, the model answers neutral a little too often.


class WordFeatures:
    """The matrix F, kept as a dense block for the plain words and one for the negated words."""

    def __init__(self, terms: Terms) -> None:
        single = np.flatnonzero(terms.vocabulary.grams[:, 1] == 0)
        names = terms.names(single)
        words = [name.removesuffix(NEGATED) for name in names]
        negated = np.array([name.endswith(NEGATED) for name in names])
        rated = RATING_SCALE * rating_features(words)
        F = np.hstack([rated, MEANING_SCALE * meaning_features(words)])
        self.blocks = [(single[rows], F[rows]) for rows in (~negated, negated)]
        self.widths = F.shape[1], rated.shape[1]  # The columns that p and n may use.

    def weights(self, own: np.ndarray, shared: np.ndarray) -> np.ndarray:
        """Return own + F · shared. `shared` is indexed by head, block and column."""
        weights = own.copy()
        for block, (terms, F) in enumerate(self.blocks):
            for head, width in enumerate(self.widths):
                weights[head, terms] += F[:, :width] @ shared[head, block, :width]
        return weights

    def gradient(self, by_weight: np.ndarray) -> np.ndarray:
        """Turn a gradient for the weights into one for `shared`."""
        found = np.zeros((2, 2, self.widths[0]), np.float32)
        for block, (terms, F) in enumerate(self.blocks):
            for head, width in enumerate(self.widths):
                found[head, block, :width] = by_weight[head, terms] @ F[:, :width]
        return found


def fit_ngrams(data: Examples, tokeniser: Tokeniser, counts: Counts, weights: np.ndarray) -> Member:
    """Fit on the texts whose `weights` are above 0."""
    terms, columns = choose_terms(data, tokeniser, counts, weights)
    rows = np.flatnonzero(weights)
    X = csr_array(terms.weigh(counts.matrix[rows][:, columns]), dtype=np.float32)
    targets = Targets(data.labels[rows], weights[rows], data.could_be_neutral[rows])
    F = WordFeatures(terms)

    def unpack(x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        own, shared, bias = np.split(x, [2 * terms.width, -2])
        return np.sqrt(C) * F.weights(own.reshape(2, -1), shared.reshape(2, 2, -1)), bias

    def objective(x: np.ndarray) -> tuple[float, np.ndarray]:
        W, bias = unpack(x)
        loss, errors = targets.loss(np.array([X @ w for w in W]) + bias[:, None])
        by_weight = np.sqrt(C) * np.array([X.T @ error for error in errors])
        gradient = np.append(by_weight, F.gradient(by_weight)) + x[:-2]
        return loss + x[:-2] @ x[:-2] / 2, np.append(gradient, errors.sum(axis=1))

    W, bias = unpack(minimise(objective, _steps(X, targets.weights, F)))
    bias[1] += NEUTRAL_SHIFT
    return Member(Features(terms), Linear(TO_CLASSES @ W, TO_CLASSES @ bias))


def _steps(X: csr_array, weights: np.ndarray, F: WordFeatures) -> np.ndarray:
    """Estimate 1 / √curvature for each parameter; for the shared ones, from a tenth of the rows."""
    own = 0.15 * C * (X.power(2).T @ weights)
    shared = [10 * weights[::10] @ (X[::10][:, terms] @ block) ** 2 for terms, block in F.blocks]
    curvature = np.append(own, 0.15 * C * np.concatenate(shared))
    return 1 / np.sqrt(1 + np.append(curvature, [0.1 * weights.sum()] * 2))
