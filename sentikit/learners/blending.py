"""Blend several models by stacking: Breiman (1996).

    score = Σ_m w_m · score_m / σ_m

σ_m is the spread of model m's held-out scores. The weights w_m ≥ 0 minimise the held-out log-loss.
A model that earns no weight is dropped, and a blend of linear models is still linear.

For a metric other than accuracy, an offset is then added to each class's score.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import log_softmax

from sentikit._support.types import Floats, Ints
from sentikit.classifiers.scorers import centred
from sentikit.learners.choosing import Answers
from sentikit.learners.metrics import merit
from sentikit.model.pipeline import Diagnostics, HeldOut, Pipeline

_PENALTY = 3.0  # The L2 penalty on the weights' distance from equal ones.
_TRUST = 20_000  # With `trust_first`, the penalty is this divided by the number of rows.
_LEAST_SHARE = 0.05
_SEARCH_ROWS = 2_000  # With fewer, a search for macro-F1's offsets fits noise.
_ROWS_A_CLASS = 20  # A class with fewer held-out rows is too small for an offset of its own.
_MOST_SEARCHED = 20  # Classes.
_STEPS = (0.0, -0.1, 0.1, -0.25, 0.25, -0.5, 0.5)  # The smaller move wins a tie.


def blend(held: Answers, *, trust_first: bool = False) -> tuple[Floats, Floats]:
    """Return w_m and w_m / σ_m. The first model always has some weight.

    With `trust_first`, the penalty pulls the weights towards using the first model alone.
    """
    from scipy.optimize import minimize  # Slow to import, and often not needed.

    spreads = np.array([float(centred(each.scores).std()) or 1.0 for each in held])
    S = np.array([each.scores for each in held]) / spreads[:, None, None]
    usual, strength = np.full(len(S), 1 / len(S)), _PENALTY
    if trust_first:
        usual, strength = np.eye(len(S))[0] * spreads[0], max(_PENALTY, _TRUST / len(held[0].y))
    truth = (np.arange(len(held[0].y)), held[0].y)

    def loss(w: Floats) -> tuple[float, Floats]:
        log_p = log_softmax(np.tensordot(w, S, 1), axis=1)
        errors = np.exp(log_p)
        errors[truth] -= 1
        pull = strength * (w - usual)
        return -log_p[truth].sum() + pull @ (w - usual) / 2, np.tensordot(S, errors, 2) + pull

    bounds = [(_LEAST_SHARE, None)] + [(0, None)] * (len(S) - 1)
    weights: Floats = minimize(loss, usual, jac=True, bounds=bounds).x
    weights[1:][weights[1:] < _LEAST_SHARE * weights.sum()] = 0
    return weights, weights / spreads


def blended(pipelines: Sequence[Pipeline], held: Answers, shares: Floats) -> Pipeline:
    """Add up `pipelines`, and their held-out scores, in these `shares`."""
    used = [(each, float(share)) for each, share in zip(pipelines, shares, strict=True) if share]
    members = [replace(m, share=m.share * share) for each, share in used for m in each.members]
    n_features = max(each.diagnostics.n_features or 0 for each, _ in used)
    pipeline = Pipeline(tuple(members), diagnostics=Diagnostics(n_features))
    # Weights that minimise log-loss make the blend's softmax a probability.
    return replace(pipeline, temperature=1.0, held_out=_summed(held, shares))


def _summed(held: Answers, shares: Floats) -> HeldOut:
    scores = np.tensordot(shares, [each.scores for each in held], 1)
    return HeldOut(held[0].y, scores, scores.argmax(axis=1))


@dataclass(frozen=True, eq=False)
class Aim:
    """Chooses the offsets, added to each class's log-probability, that are best for `metric`.

    With too few rows to search on, macro-F1's offsets subtract a fixed `share` of the log prior.
    """

    metric: str
    classes: Sequence[str]
    sizes: Ints  # Of the classes, in training.
    share: float = 0.8

    def offsets(self, held: HeldOut | None) -> Floats | None:
        """Return what to add to the scores, if anything."""
        if self.metric == "macro-f1" and self.sizes.sum() < _SEARCH_ROWS:
            return -self.share * _log_prior(self.sizes)
        if self.metric != "accuracy" and held is not None:
            return offsets_for_metric(self.metric, held, self.classes)
        return None

    def applied(self, pipeline: Pipeline) -> Pipeline:
        """Return `pipeline` with its offsets."""
        held = pipeline.held_out
        offsets = self.offsets(held)
        return replace(pipeline, offsets=offsets, held_out=held and held.shifted(offsets))

    def rule(self, choosing: Answers, tested: Answers, trust_first: bool = False) -> HeldOut:
        """Blend the answers `tested`, with the shares and offsets that suit `choosing`."""
        shares = blend(choosing, trust_first=trust_first)[1]
        return _summed(tested, shares).shifted(self.offsets(_summed(choosing, shares)))


def _log_prior(sizes: Ints) -> Floats:
    return np.asarray(np.log((sizes + 1) / (sizes + 1).max()))


def offsets_for_metric(metric: str, held: HeldOut, classes: Sequence[str]) -> Floats:
    """Return the offsets that do best by `metric`. The scores must be log-probabilities.

    First one number is chosen: how much of the log prior to take off (Menon et al. 2021). Then
    each class that is large enough moves by itself.
    """

    def best(choices: list[Floats]) -> Floats:
        decided = ((held.scores + offsets).argmax(axis=1) for offsets in choices)
        return choices[int(np.argmax([merit(metric, each, held.y, classes) for each in decided]))]

    sizes = np.bincount(held.y, minlength=len(classes))
    offsets = best([-share * _log_prior(sizes) for share in np.linspace(0, 1, 11)])
    if len(classes) <= _MOST_SEARCHED:
        for direction in np.tile(np.eye(len(classes))[sizes >= _ROWS_A_CLASS], (2, 1)):
            offsets = best([offsets + step * direction for step in _STEPS])
    return offsets
