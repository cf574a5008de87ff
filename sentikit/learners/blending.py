"""Blend several models' scores by stacking: Breiman (1996).

    score = Σ_m w_m · score_m / σ_m

σ_m is the spread of model m's held-out scores. The weights w_m ≥ 0 minimise the held-out log-loss.
A model that earns no weight is dropped, and a blend of linear models is still linear.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from sentikit._support.types import Floats
from sentikit.learners.pipeline import Diagnostics, HeldOut, Pipeline
from sentikit.learners.thresholds import Aim

_PULL = 3.0  # How hard the weights are held to equal ones, which steadies them on little data.
_TRUST = 20_000  # Divided by the number of rows, the pull towards a first model that is trusted.
_LEAST_SHARE = 0.05


def blend(held: Sequence[HeldOut], *, trust_first: bool = False) -> tuple[Floats, Floats]:
    """Return w_m and w_m / σ_m. The first model always has some weight.

    With `trust_first`, the weights are held to those of the first model alone, not to equal ones.
    """
    centred = (each.scores - each.scores.mean(axis=1, keepdims=True) for each in held)
    spreads = np.array([float(scores.std()) or 1.0 for scores in centred])
    S = np.array([each.scores for each in held]) / spreads[:, None, None]
    usual, strength = np.full(len(S), 1 / len(S)), _PULL
    if trust_first:
        usual, strength = np.eye(len(S))[0] * spreads[0], max(_PULL, _TRUST / len(held[0].y))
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


def blended(pipelines: Sequence[Pipeline], held: Sequence[HeldOut], shares: Floats) -> Pipeline:
    """Add up `pipelines`, and their held-out scores, in these `shares`."""
    used = [(each, float(share)) for each, share in zip(pipelines, shares, strict=True) if share]
    members = [replace(m, share=m.share * share) for each, share in used for m in each.members]
    n_features = max(each.diagnostics.n_features or 0 for each, _ in used)
    # Weights that minimise log-loss make the blend's softmax a probability.
    return Pipeline(
        tuple(members), temperature=1.0, diagnostics=Diagnostics(n_features),
        held_out=_summed(held, shares),
    )  # fmt: skip


def blend_rule(
    aim: Aim, choosing: Sequence[HeldOut], tested: Sequence[HeldOut], *, trust_first: bool = False
) -> HeldOut:
    """Blend the answers `tested`, with the shares and offsets that suit the answers `choosing`."""
    shares = blend(choosing, trust_first=trust_first)[1]
    return _summed(tested, shares).shifted(aim.offsets(_summed(choosing, shares)))


def _summed(held: Sequence[HeldOut], shares: Floats) -> HeldOut:
    scores = np.tensordot(shares, [each.scores for each in held], 1)
    return HeldOut(held[0].y, scores, scores.argmax(axis=1))
