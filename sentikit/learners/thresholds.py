"""Move the boundaries between classes, by offsets to their scores that are chosen out of fold."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from sentikit._support.types import Floats, Ints
from sentikit._support.wilson import wilson
from sentikit.learners.metrics import merit
from sentikit.learners.pipeline import HeldOut, Pipeline

_SEARCH_ROWS = 2_000  # With fewer, a search for macro-F1's offsets fits noise.
_ROWS_A_CLASS = 20  # A class with fewer held-out rows is too small for an offset of its own.
_MOST_SEARCHED = 20  # Classes.
_STEPS = (0.0, -0.1, 0.1, -0.25, 0.25, -0.5, 0.5)  # The smaller move wins a tie.


@dataclass(frozen=True, eq=False)
class Aim:
    """Sets scores that are log-probabilities to do well by `metric`.

    With few rows, macro-F1 is served by taking off a fixed `share` of the log prior.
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


def offsets_for_precision(
    held: HeldOut, offsets: Floats, c: int, wanted: float
) -> tuple[Floats, float]:
    """Move the offset of class `c`, to get the most recall at the precision `wanted`.

    The lowest passing threshold is partly a lucky one. So precision must pass by one standard error
    (Wilson's lower bound), or it would fall short on new rows more often than not.
    Also return the best such bound. If that falls short, the offsets are those that give it.
    """
    scores = held.scores + offsets
    leads = scores[:, c] - np.delete(scores, c, axis=1).max(axis=1)
    order = np.argsort(-leads, kind="stable")
    leads, n = np.append(leads[order], leads.min() - 1), np.arange(1, len(order) + 1)
    p = np.cumsum(held.y[order] == c) / n
    lower = wilson(p, n, z=1)[0]
    lower[leads[:-1] == leads[1:]] = 0  # No threshold lies between equal scores.
    passing = np.flatnonzero(lower >= min(wanted, lower.max()))
    moved = offsets.copy()
    moved[c] -= leads[passing[-1] : passing[-1] + 2].mean()
    return moved, float(lower.max())
