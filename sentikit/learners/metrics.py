"""The scores that --metric can name, by which models are chosen; and an interval for a share."""

from collections.abc import Sequence
from statistics import NormalDist

import numpy as np

from sentikit._support.types import Array, Floats
from sentikit.data.labels import as_numbers
from sentikit.errors import InputError, some

METRIC_NAMES = {"accuracy": "accuracy", "macro-f1": "macro-F1", "mae": "mean absolute error"}
Z_95 = NormalDist().inv_cdf(0.975)


def merit(metric: str, predicted: Array, y: Array, classes: Sequence[str]) -> float:
    """Score `predicted` against `y` so that higher is better: an error is negated.

    With several labels for an instance, micro-F1 stands in for accuracy.

    >>> y, predicted = np.array([0, 0, 0, 1]), np.array([0, 0, 0, 0])
    >>> [round(merit(m, predicted, y, ["1", "5"]), 3) for m in ("accuracy", "macro-f1", "mae")]
    [0.75, 0.429, -1.0]
    """
    if metric == "mae":
        values = require_numbers(classes)
        return -float(abs(values[predicted] - values[y]).mean())
    if y.ndim == 2:
        hits, sizes = (y & predicted).sum(axis=0), y.sum(axis=0) + predicted.sum(axis=0)
    else:
        hits = np.bincount(y, predicted == y, len(classes))
        sizes = np.bincount(np.append(y, predicted), minlength=len(classes))
    if metric == "accuracy":
        return float(2 * hits.sum() / max(sizes.sum(), 1))
    return float(macro_f1(hits, sizes))


def macro_f1(hits: Array, sizes: Array) -> Floats:
    """Average F1 over the last axis, given each class's TP, and its 2 TP + FP + FN in `sizes`.

    A class that is neither present nor predicted is left out.
    """
    involved = np.maximum(np.count_nonzero(sizes, axis=-1), 1)
    return np.asarray((2 * hits / np.maximum(sizes, 1)).sum(axis=-1) / involved)


def check_metric(metric: str | None, classes: Sequence[str], multilabel: bool) -> None:
    """Refuse a metric that is undefined for this task."""
    if metric == "mae" and multilabel:
        raise InputError("--metric mae needs one label for each instance.", fix="Use macro-f1.")
    if metric == "mae":
        require_numbers(classes)


def require_numbers(classes: Sequence[str]) -> Floats:
    """Return the value of each class, refusing classes that are not numbers."""
    if (values := as_numbers(classes)) is None:
        raise InputError(
            f"--metric mae needs labels that are numbers, but these are {some(classes)}.",
            fix="Use accuracy or macro-f1, or number the labels with --relabel.",
        )
    return values


def wilson(p: Floats | float, n: Array | int, z: float = Z_95) -> tuple[Floats, Floats]:
    """Return Wilson's (1927) interval for a share p of n trials. With no trials it is 0 to 1.

    (p + z²/2n ± z · √(p(1 − p)/n + z²/4n²)) / (1 + z²/n)

    >>> np.round(wilson(81 / 263, 263), 4).tolist()  # Newcombe (1998).
    [0.2553, 0.3662]
    """
    centre, spread = n * p + z**2 / 2, z * np.sqrt(n * p * (1 - p) + z**2 / 4)
    low, high = (centre - spread) / (n + z**2), (centre + spread) / (n + z**2)
    return np.clip(low, 0, p), np.clip(high, p, 1)
