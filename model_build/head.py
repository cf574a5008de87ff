"""Fit the head of `english-large`: logistic regression on e5-small-v2's vectors."""

import random

import numpy as np

from model_build.examples import Examples, sources
from model_build.loss import TO_CLASSES, Targets, minimise
from model_build.vectors import ENCODER, vectors
from sentikit.classifiers.scorers import Linear
from sentikit.features.chain import Features
from sentikit.model.pipeline import Member

C = np.array([[3.0], [0.7]], np.float32)  # For polarity and neutrality.

# Encoding is slow, and 384 weights need few texts. These are the most taken from each corpus.
SIZES = {
    "everyday-tweets": 9000, "restaurants": 4500, "dynasent": 6000, "finance-tweets": 3600,
    "clothing": 2400, "vader-tweets": 4500, "vader-products": 3600, "vader-editorials": 2400,
    "goemotions": 3000, "film-sentences": 1500, "clothing-titles": 3000, "phrases": 3000,
    "pros-and-cons": 2400,
}  # fmt: skip


def sample() -> Examples:
    """Take a random sample of each corpus, with classes as equal in size as it allows."""
    taken, everything = [], sources()
    for name, size in SIZES.items():
        rows = [row for row in dict(everything[name]).items() if row[0].strip()]
        random.Random(0).shuffle(rows)
        labels = sorted({label for _, label in rows})
        for label in labels:
            texts = [text for text, own in rows if own == label][: size // len(labels)]
            taken += [(text, name, label) for text in texts]
    return Examples.of(taken)


def fit_head(data: Examples, weights: np.ndarray) -> Member:
    """Fit on the texts whose `weights` are above 0."""
    rows = np.flatnonzero(weights)
    V = vectors([data.texts[row] for row in rows])
    centre = V.mean(axis=0)
    variances, axes = np.linalg.eigh(np.cov(V.T))
    X = (V - centre) @ axes.astype(np.float32)  # Uncorrelated columns converge sooner.
    targets = Targets(data.labels[rows], weights[rows], data.could_be_neutral[rows])

    def objective(x: np.ndarray) -> tuple[float, np.ndarray]:
        W, bias = x[:-2].reshape(2, -1), x[-2:]
        loss, errors = targets.loss(W @ X.T + bias[:, None])
        return loss + (W**2 / C).sum() / 2, np.append(errors @ X + W / C, errors.sum(axis=1))

    curvature = 0.15 * weights.sum()
    x = minimise(objective, np.append(1 / C + curvature * variances, [curvature] * 2) ** -0.5)
    W = x[:-2].reshape(2, -1) @ axes.T
    return Member(Features(ENCODER), Linear(TO_CLASSES @ W, TO_CLASSES @ (x[-2:] - W @ centre)))
