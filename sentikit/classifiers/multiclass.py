"""Make a classifier of many classes from classifiers of two.

One against the rest (ovr) trains one for each class, and the largest margin wins.
One against one (ovo) trains one for each pair, on that pair's rows alone, and they vote.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from sentikit import limits
from sentikit._support.types import Floats, Ints
from sentikit.classifiers.scorers import History, Linear, Votes


@dataclass(frozen=True, eq=False)
class BinaryTask:
    """A classification of two classes."""

    rows: Ints  # The rows that take part.
    signs: Floats  # +1 or −1, for every row of the data.


@dataclass(frozen=True, eq=False)
class BinaryFit:
    """A fitted binary classifier: w·x + b is above 0 on the +1 side."""

    w: Floats
    b: float
    history: History


def combine(
    solve: Callable[[BinaryTask], BinaryFit], y: Ints, width: int, multiclass: str
) -> tuple[Linear | Votes, History]:
    """Solve each binary task that `multiclass` calls for. `width` is the length of w."""
    n_classes, everyone = int(y.max()) + 1, np.arange(len(y))
    in_pairs = multiclass == "ovo" and n_classes > 2
    if in_pairs:
        limits.check_dense(n_classes * (n_classes - 1) // 2, width, "One model for each pair")
        tasks = (
            BinaryTask(np.flatnonzero((y == a) | (y == b)), np.where(y == b, 1.0, -1.0))
            for a, b in combinations(range(n_classes), 2)
        )
    else:
        positives = [1] if n_classes == 2 else range(n_classes)
        tasks = (BinaryTask(everyone, np.where(y == c, 1.0, -1.0)) for c in positives)
    found = [solve(task) for task in tasks]
    linear = Linear(np.array([each.w for each in found]), np.array([each.b for each in found]))
    history = total_history([each.history for each in found])
    return Votes(linear, n_classes) if in_pairs else linear, history


def total_history(histories: list[History]) -> History:
    """Add the tasks' curves. One that has stopped stays at its last value."""
    total = np.zeros(max(len(history.by_epoch) for history in histories))
    for curve in (history.by_epoch for history in histories if history.by_epoch):
        total += np.pad(curve, (0, len(total) - len(curve)), mode="edge")
    converged = all(history.converged for history in histories)
    return History(histories[0].measure, tuple(total.tolist()), converged)
