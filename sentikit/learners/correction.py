"""Correct a trained model with new labels: logistic regression, with that model as its prior.

    score(x) = start(x) + b + Σ_j x·B_j·θ_j

    minimise  ½‖θ‖² + ½‖b‖² / σ² + Σ_i −log softmax(score(x_i))[y_i]             (1)

Each basis B_j is a way in which the weights may change, scaled by how much change we expect. With
no labels θ = 0, which is the starting model, and each label moves it a little. The changes are
added to the weights, so a linear model stays linear. docs/few-labels.md says how the scales were
chosen.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array, issparse
from scipy.special import log_softmax

from sentikit._support.types import Floats, Ints, Matrix
from sentikit.classifiers.scorers import Linear, Scorer, Stacked, centred
from sentikit.features.chain import Features, learn_features
from sentikit.features.corpus import Rows, TrainingSet
from sentikit.features.settings import FeatureSettings
from sentikit.learners.learner import Learner
from sentikit.model.model import Model
from sentikit.model.pipeline import Diagnostics, Member, Pipeline
from sentikit.model.sentiments import map_classes

# The variance of the change to a typical text's score, from the weights of single features.
_KNOWN_FEATURES, _NEW_WORDS = 1.5, 0.7
# σ, if the starting model has every class and if it does not.
_KNOWN_BIAS, _NEW_BIAS = 0.45, 2.0
_WORDS = FeatureSettings(weight="tfidf", negation=True)
_RESCALING = 0.2  # The share by which the evidence for or against a class may grow or shrink.


@dataclass(frozen=True, eq=False)
class Corrected(Learner):
    """Adjusts the weights of `start`, and learns some for the words and vectors that it lacks."""

    start: Model
    direction: int  # In which the labels match those of `start`.

    def learn(self, train: TrainingSet) -> Pipeline:
        known, parts = self.start._pipeline, list[Adjustable]()
        mapping = map_classes(train.classes, self.start.labels, self.spec.name, self.direction)
        bias_spread = _KNOWN_BIAS if (mapping.max(axis=1) == 1).all() else _NEW_BIAS
        mapping /= known.temperature or 1
        for member in known.members:  # A blend's members divide the prior variance.
            sharing = len(known.members) if member.features.encoder.readable else 1
            parts.append(Adjustable.of(member, mapping, train.labelled, _KNOWN_FEATURES / sharing))
        if train.is_text:
            parts.append(Adjustable.blank(learn_features(train, _WORDS), train, _NEW_WORDS))
        if (encoder := self.spec.options.get("encoder")) and not has_encoder(self.start, encoder):
            vectors = learn_features(train, FeatureSettings(encoder=str(encoder)))
            parts.append(Adjustable.blank(vectors, train, 2 * _KNOWN_FEATURES))
        widest = Diagnostics(max(part.X.shape[1] for part in parts))
        return Pipeline(correct(parts, train.y, bias_spread), temperature=1.0, diagnostics=widest)


def has_encoder(model: Model, name: object) -> bool:
    """Whether `model` uses the pretrained encoder `name`."""
    used = (each.about.get("encoder", {}) for each in model._pipeline.encoders)
    return any(each.get("name") == str(name) for each in used)


@dataclass(frozen=True, eq=False)
class Adjustable:
    """A member of the starting model, as score = X · weightsᵀ + bias, and how it may change."""

    features: Features
    start: Linear
    X: Matrix  # The training rows' features; or, if there is an `inner`, its scores.
    bases: tuple[Matrix, ...]
    inner: Scorer | None = None

    @classmethod
    def of(cls, member: Member, mapping: Floats, rows: Rows, variance: float) -> "Adjustable":
        """Take `member` to the new classes, each a row of `mapping` over the old ones."""
        member = _recentred(member, rows)
        X, scorer = member.features.transform(rows), member.scorer
        mapping = member.share * centred(mapping)
        if type(scorer) is not Linear or scorer.ratios is not None:
            rescaling = _RESCALING * np.linalg.norm(mapping, 2) * np.eye(mapping.shape[1])
            top = Linear(mapping, np.zeros(len(mapping)))
            return cls(member.features, top, centred(scorer.scores(X)), (rescaling,), scorer)
        mapping = mapping[:, -len(scorer.bias) :]  # A single row of weights is the second class's.
        weights = centred((mapping @ scorer.weights).T)  # (features, classes)
        if issparse(X):  # Terms that matter already are the likeliest to matter differently here.
            evidence = np.hstack([weights.clip(min=0), weights.clip(max=0)])
            each = _diagonal_basis(X, np.sqrt(weights.std(axis=1)), variance)
        else:
            evidence, each = weights, _diagonal_basis(X, np.ones(X.shape[1]), variance)
        start = Linear(weights.T, mapping @ scorer.bias)
        return cls(member.features, start, X, (each, _RESCALING * evidence))

    @classmethod
    def blank(cls, features: Features, train: TrainingSet, variance: float) -> "Adjustable":
        """Return features that the starting model lacks, with weights of 0."""
        X, n_classes = features.transform(train.labelled), len(train.classes)
        start = Linear(np.zeros((n_classes, X.shape[1])), np.zeros(n_classes))
        return cls(features, start, X, (_diagonal_basis(X, np.ones(X.shape[1]), variance),))

    def moved(self, thetas: Sequence[Floats]) -> Linear:
        """Return the weights after the change B_j·θ_j."""
        change = sum(basis @ theta for basis, theta in zip(self.bases, thetas, strict=True))
        weights = self.start.weights + np.transpose(change)
        return replace(self.start, weights=np.ascontiguousarray(weights, np.float32))


def correct(parts: Sequence[Adjustable], y: Ints, bias_spread: float) -> tuple[Member, ...]:
    """Return the members of the corrected model. `bias_spread` is σ."""
    start = np.sum([part.start.scores(part.X) for part in parts], axis=0)
    blocks = [part.X @ basis for part in parts for basis in part.bases]
    # Dense columns are centred, or they would be a second, looser bias.
    means = [np.zeros(B.shape[1]) if issparse(B) else B.mean(axis=0) for B in blocks]
    blocks = [B if issparse(B) else B - mean for B, mean in zip(blocks, means, strict=True)]
    *thetas, b = _minimise(start, [*blocks, np.full((len(y), 1), bias_spread)], y)
    bias = bias_spread * b[0] - sum(mean @ t for mean, t in zip(means, thetas, strict=True))

    members, remaining = list[Member](), iter(thetas)
    for part in parts:
        linear = part.moved([next(remaining) for _ in part.bases])
        linear = linear if members else replace(linear, bias=linear.bias + bias)
        members.append(Member(part.features, Stacked(part.inner, linear) if part.inner else linear))
    return tuple(members)


def _recentred(member: Member, rows: Rows) -> Member:
    """Measure a pretrained model's vectors from the mean of `rows`, which changes no text's score.

    An explanation then shows how a text differs from a typical one, and not a large bias.
    """
    features, scorer = member.features, member.scorer
    X = features.transform(rows)
    if features.steps or issparse(X) or type(scorer) is not Linear:
        return member
    if (encoder := features.encoder.centred_on(mean := X.mean(axis=0))) is None:
        return member
    scorer = replace(scorer, bias=scorer.bias + scorer.weights @ mean)
    return Member(Features(encoder), scorer, member.share)


def _diagonal_basis(X: Matrix, scales: Floats, variance: float) -> Matrix:
    """Return a diagonal basis for the features in `X`, which moves its scores by `variance`."""
    if issparse(X):
        used = np.unique(X.indices)
        squares = float(((X.data * scales[X.indices]) ** 2).sum()) / X.shape[0]
    else:
        used, squares = np.arange(X.shape[1]), float(X.var(axis=0) @ scales**2)
    values = scales[used] * np.sqrt(variance / squares if squares > 1e-9 else 0)
    return csr_array((values, (used, np.arange(len(used)))), (X.shape[1], len(used)))


def _minimise(start: Floats, blocks: Sequence[Matrix], y: Ints) -> list[Floats]:
    """Return θ_j for each of `blocks`, which are X·B_j."""
    from scipy.optimize import minimize  # Slow to import, and often not needed.

    ends, truth = np.cumsum([B.shape[1] for B in blocks]), (np.arange(len(y)), y)

    def split(theta: Floats) -> list[Floats]:
        return np.split(theta.reshape(-1, start.shape[1]), ends[:-1])

    def loss(theta: Floats) -> tuple[float, Floats]:
        scores = start + sum(B @ own for B, own in zip(blocks, split(theta), strict=True))
        log_p = log_softmax(scores, axis=1)
        errors = np.exp(log_p)
        errors[truth] -= 1
        slope = theta + np.vstack([B.T @ errors for B in blocks]).ravel()
        return theta @ theta / 2 - log_p[truth].sum(), slope  # (1)

    zeros = np.zeros(ends[-1] * start.shape[1])
    return split(minimize(loss, zeros, jac=True, method="L-BFGS-B", options={"ftol": 1e-6}).x)
