"""Cross-validate learners inside a training set, then pick one or blend them, and score the choice.

Blending is stacking: Breiman (1996).

    score = Σ_m w_m · score_m / σ_m

σ_m is the spread of model m's held-out scores. The weights w_m ≥ 0 minimise the held-out log-loss.
A model that earns no weight is dropped, and a blend of linear models is still linear.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from math import ceil

import numpy as np
from scipy.special import log_softmax

from sentikit._support.progress import track
from sentikit._support.threads import in_threads
from sentikit._support.types import Array, Floats, Ints
from sentikit.features.corpus import Rows, TrainingSet
from sentikit.learners.calibration import Aim
from sentikit.learners.folds import inner_folds, strata, with_few_labels
from sentikit.learners.learner import Learner
from sentikit.model.pipeline import Choice, Diagnostics, HeldOut, Pipeline

ENOUGH_ROWS = 10_000  # More held-out rows than this hardly change a choice or a temperature.
_FOLDS = 5
_PENALTY = 3.0  # The L2 penalty on the weights' distance from equal ones.
_TRUST = 20_000  # With `trust_first`, the penalty is this divided by the number of rows.
_LEAST_SHARE = 0.05


def cross_validate(
    learners: Sequence[Learner], train: TrainingSet, enough: int | None = None,
    most: int | None = None,
) -> list[HeldOut]:  # fmt: skip
    """Use five folds, or only as many as hold out `enough` rows. Empty if `train` is too small.

    `most` limits the number of labels that each fold learns from.
    """
    fits, seed = [learner.fit for learner in learners], learners[0].spec.seed
    folds = _first_folds(inner_folds(train, _FOLDS, seed), enough)
    return list(map(HeldOut.joined, zip(*_answers(fits, train, folds, most, seed), strict=True)))


def pick(
    learners: Sequence[Learner], held: Sequence[HeldOut], train: TrainingSet,
    best: Callable[[Sequence[HeldOut]], int],
) -> tuple[int, Pipeline]:  # fmt: skip
    """Fit the learner whose held-out answers are `best`. Return its place too."""
    place = best(held)
    choice = Choice([each.fit for each in learners], held, partial(_picked, best))
    return place, replace(learners[place].fit(train), held_out=held[place], choice=choice)


def _picked(
    best: Callable[[Sequence[HeldOut]], int], choosing: Sequence[HeldOut], tested: Sequence[HeldOut]
) -> HeldOut:
    return tested[best(choosing)]


def answers_of(pipeline: Pipeline, rows: Rows, y: Array) -> HeldOut:
    """Apply `pipeline` to `rows`, whose classes are `y`."""
    scores = pipeline.scores(rows)
    return HeldOut(y, scores, pipeline.decide(rows, scores))


def score_choice(choice: Choice, train: TrainingSet, seed: int) -> HeldOut | None:
    """Return held-out answers from a choice that never saw the rows that it is tested on.

    This is nested cross-validation with one inner fold. Folds are paired, and the learners are
    fitted without both; each fold of a pair then makes the choice for the other. The outer fits
    are those that `choice` has already made, so five folds take three more fits, on fewer rows.
    """
    folds, classes = inner_folds(train, _FOLDS, seed), strata(train.y)
    if len(folds) < 3:
        return None
    sizes = [len(held) for _, held in _first_folds(folds, ENOUGH_ROWS)]
    pairs = [(folds[k], folds[(k + 1) % len(folds)]) for k in range(0, len(sizes), 2)]
    inner = []
    for (kept, held), (other_kept, other_held) in pairs:
        rest = np.intersect1d(kept, other_kept)
        lost = kept[~np.isin(classes[kept], classes[rest])]  # A class may lie in these two alone.
        inner.append((np.union1d(rest, lost), np.append(other_held, held)))
    answers, scored, start = _answers(choice.fits, train, inner, ENOUGH_ROWS, seed), [], 0
    for k, size in enumerate(sizes):
        partner = slice(-size) if k % 2 == 0 else slice(size, None)
        choosing = [each.part(partner) for each in answers[k // 2]]
        tested = [each.part(slice(start, start + size)) for each in choice.held]
        scored.append(choice.rule(choosing, tested))
        start += size
    return HeldOut.joined(scored)


def _first_folds(folds: list[tuple[Ints, Ints]], enough: int | None) -> list[tuple[Ints, Ints]]:
    return folds[: ceil(enough / len(folds[0][1]))] if folds and enough else folds


def _answers(
    fits: Sequence[Callable[[TrainingSet], Pipeline]], train: TrainingSet,
    folds: list[tuple[Ints, Ints]], most: int | None, seed: int,
) -> list[list[HeldOut]]:  # fmt: skip
    """Return, for each fold, each learner's answers."""

    def one_fold(fold: tuple[Ints, Ints]) -> list[HeldOut]:
        part = with_few_labels(train.part(fold[0]), most, seed)
        held = train.labelled.take(fold[1])
        return [answers_of(fit(part), held, train.y[fold[1]]) for fit in fits]

    return list(track(in_threads(one_fold, folds, train.jobs), "Inner folds", len(folds)))


def blend(held: Sequence[HeldOut], *, trust_first: bool = False) -> tuple[Floats, Floats]:
    """Return w_m and w_m / σ_m. The first model always has some weight.

    With `trust_first`, the penalty pulls the weights towards using the first model alone.
    """
    from scipy.optimize import minimize  # Slow to import, and often not needed.

    centred = (each.scores - each.scores.mean(axis=1, keepdims=True) for each in held)
    spreads = np.array([float(scores.std()) or 1.0 for scores in centred])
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
