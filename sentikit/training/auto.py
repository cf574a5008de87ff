"""`auto`: cross-validate a few candidates on the training part, then blend or pick among them.

Text gets a blend, score = Σ_m w_m · score_m / σ_m, where σ_m is the spread of candidate m's
held-out scores. The weights minimise the held-out log-loss, with w_m ≥ 0 (stacking: Breiman 1996).
A candidate that earns no weight is dropped, and a blend of linear models is still linear.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from sentikit._threads import in_threads
from sentikit._types import Array, Floats, Ints
from sentikit.features.chain import TrainingSet
from sentikit.training.auto_candidates import candidates
from sentikit.training.counting_ahead import count_ahead
from sentikit.training.fitting import Diagnostics, Fit, fit_plain
from sentikit.training.held_out import HeldOut, held_out_scores, merit
from sentikit.training.pipeline import Pipeline
from sentikit.training.spec import ModelSpec

_ENOUGH_ROWS = 10_000  # Held out; more would hardly change the choice.
_PULL = 3.0  # How hard the weights are held to equal ones, which steadies them on little data.
_LEAST_SHARE = 0.05
_CLEAR_LEAD = 2.58  # Standard errors: p < 0.01.


def choose(spec: ModelSpec, train: TrainingSet) -> Fit:
    """Fit the best of the candidates, keeping whatever options `spec` was given."""
    tried, blended = candidates(spec, train)
    specs = list(tried.values())
    if train.columns[0].kind == "text" and len(train.columns) == 1:
        count_ahead(specs, train.labelled.corpus)
    held = held_out_scores(specs, train, _ENOUGH_ROWS)
    if held is None:
        weights = np.eye(len(specs))[0]
    else:
        weights = _blend(held) if blended else np.eye(len(specs))[_best(held, specs)]
    used = np.flatnonzero(weights).tolist()

    spreads = [_spread(held.scores[m]) if held and blended else 1.0 for m in used]
    shares = [float(weights[m] / spread) for m, spread in zip(used, spreads, strict=True)]
    fits = _fit_all([specs[m] for m in used], train)
    members = [replace(f.pipeline.members[0], share=s) for f, s in zip(fits, shares, strict=True)]
    names = [list(tried)[m] for m in used]
    parts = [f"{weights[m] / weights.sum():.2f} × {n}" for m, n in zip(used, names, strict=True)]
    diagnostics = Diagnostics(
        chosen={"blend": " + ".join(parts)} if used[1:] else {"model": names[0]}
    )
    if held is None:
        return Fit(Pipeline(tuple(members)), diagnostics)
    held_out = held.rows, np.tensordot(shares, [held.scores[m] for m in used], 1)
    # Weights that minimise log-loss make a blend's softmax a probability.
    return Fit(Pipeline(tuple(members)), diagnostics, blended or fits[0].probabilistic, held_out)


def _fit_all(specs: Sequence[ModelSpec], train: TrainingSet) -> list[Fit]:
    """Each thread gets its own batch of the same rows."""
    parts = [(spec, train.part(np.arange(len(train.y)))) for spec in specs]
    return list(in_threads(lambda pair: fit_plain(*pair), parts, train.labelled.corpus.jobs))


def _spread(scores: Floats) -> float:
    return float((scores - scores.mean(axis=1, keepdims=True)).std()) or 1.0


def _blend(held: HeldOut) -> Floats:
    """Return the weights. The first candidate always has some, so a blend always knows words."""
    S = np.array([scores / _spread(scores) for scores in held.scores])
    equal, truth = np.full(len(S), 1 / len(S)), (np.arange(len(held.y)), held.y)

    def loss(w: Floats) -> tuple[float, Floats]:
        log_p = log_softmax(np.tensordot(w, S, 1), axis=1)
        errors = np.exp(log_p)
        errors[truth] -= 1
        pull = _PULL * (w - equal)
        return -log_p[truth].sum() + pull @ (w - equal) / 2, np.tensordot(S, errors, 2) + pull

    bounds = [(_LEAST_SHARE, None)] + [(0, None)] * (len(S) - 1)
    weights: Floats = minimize(loss, equal, jac=True, bounds=bounds).x
    weights[1:][weights[1:] < _LEAST_SHARE * weights.sum()] = 0
    return weights


def _best(held: HeldOut, specs: Sequence[ModelSpec]) -> int:
    """Return the most accurate. A kernel cannot explain its answers, so it must clearly win."""
    merits = np.array([merit(scores, held.y) for scores in held.scores])
    linear = np.array([getattr(r.estimator, "kernel", "linear") == "linear" for r in specs])
    best, best_linear = int(merits.argmax()), int(np.where(linear, merits, -1).argmax())
    if (
        held.y.ndim == 1
        and _lead(held.scores[best], held.scores[best_linear], held.y) > _CLEAR_LEAD
    ):
        return best
    return best_linear


def _lead(a: Floats, b: Floats, y: Ints) -> float:
    """Return McNemar's (wins − losses) / √(wins + losses)."""
    gained: Array = (a.argmax(axis=1) == y).astype(np.int64) - (b.argmax(axis=1) == y)
    return float(gained.sum() / max(int(np.count_nonzero(gained)), 1) ** 0.5)
