"""Make a classifier of many classes from classifiers of two.

One against the rest (ovr) trains one for each class, and the largest margin wins.
One against one (ovo) trains one for each pair, on that pair's rows alone, and they vote.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import TypeAlias

import numpy as np

from sentikit import limits
from sentikit._support import csr
from sentikit._support.types import Floats, Ints, Matrix
from sentikit._support.validation import require
from sentikit.classifiers.base import Epochs, Examples, Fit, total_history
from sentikit.classifiers.scorers import Linear, Pushes, Scorer, in_blocks
from sentikit.classifiers.traits import Description

Solution: TypeAlias = tuple[Floats, Epochs]  # θ, which is the weights and then the bias.
_MANY_CLASSES = 10  # Past this, the weights of terms are rounded to 32 bits, to halve the model.


@dataclass(frozen=True, eq=False)
class BinaryTask:
    """A classification of two classes."""

    number: int  # Its row in the model's weights.
    rows: Ints  # The rows that take part.
    signs: Floats  # +1 or −1, for every row of the data.


@dataclass(frozen=True, eq=False)
class Votes(Scorer):
    """One vote from each pair of classes. Summed margins, squashed below ⅓, break ties."""

    pairs: Linear  # A row for each of (0, 1), (0, 2) ..., positive for the later class.
    n_classes: int

    def scores(self, X: Matrix) -> Floats:
        blocks = in_blocks(X, len(self.pairs.bias))
        return np.vstack([self.from_margins(self.pairs.margins(block)) for block in blocks])

    def from_margins(self, margins: Floats) -> Floats:
        """Count the votes, given each pair's margin."""
        sides = self._sides()
        won, total = np.where(margins > 0, 1.0, -1.0) @ sides, margins @ sides  # Wins − losses.
        return np.asarray((won + self.n_classes - 1) / 2 + total / (3 * (abs(total) + 1)))

    def pushes(self, X: Matrix, winner: int, rival: int) -> Pushes:
        """Explain the two classes' own classifier, since votes are not a sum over features."""
        sides = self._sides()[:, [winner, rival]].toarray()
        return self.pairs.signed_pushes(X, sides[:, 0] * abs(sides[:, 1]))

    def weights_by_class(self) -> Floats:
        return np.asarray(self._sides().T @ self.pairs.weights / (self.n_classes - 1))

    def validate(self, width: int) -> int:
        n = self.n_classes
        require(isinstance(self.pairs, Linear) and isinstance(n, int) and n > 2, "votes")
        require(self.pairs.validate(width) == n * (n - 1) // 2, "votes")
        return n

    def _sides(self) -> Matrix:
        classes = np.array(list(combinations(range(self.n_classes), 2))).ravel()
        signs = np.tile([-1.0, 1.0], len(classes) // 2)
        return csr.build(signs, classes, np.arange(0, len(classes) + 1, 2), self.n_classes)


def describe_multiclass(multiclass: str, n_classes: int) -> list[Description]:
    """Return the report's paragraph on the method that `solve_each` uses, if it needs one."""
    if n_classes == 2:
        return []
    if multiclass == "ovo":
        return [Description("one-vs-one", "trains a classifier for each pair, and they vote")]
    return [Description("one-vs-rest", "trains a classifier for each class, and the highest wins")]


def solve_each(
    solve: Callable[[BinaryTask], Solution], data: Examples, multiclass: str, width: int
) -> Fit:
    """Solve each binary task that `multiclass` calls for. `width` is the number of weights."""
    y, n = data.y, len(data.classes)
    if in_pairs := multiclass == "ovo" and n > 2:
        limits.check_dense(n * (n - 1) // 2, width, "One model for each pair")
        sides = ((np.flatnonzero((y == a) | (y == b)), b) for a, b in combinations(range(n), 2))
    else:
        sides = ((np.arange(len(y)), c) for c in ([1] if n == 2 else range(n)))
    solutions = [
        solve(BinaryTask(number, rows, np.where(y == positive, 1.0, -1.0)))
        for number, (rows, positive) in enumerate(sides)
    ]
    return joined(solutions, data, in_pairs=in_pairs)


def joined(solutions: Sequence[Solution], data: Examples, *, in_pairs: bool = False) -> Fit:
    """Make one scorer and one history. A solver that has stopped keeps its last margins."""
    thetas, runs = zip(*solutions, strict=True)
    large = csr.issparse(data.X) and len(data.classes) > _MANY_CLASSES
    rows = np.vstack([theta[:-1].T for theta in thetas])
    weights: Floats = np.ascontiguousarray(rows, np.float32 if large else np.float64)
    linear = Linear(weights, np.hstack([theta[-1] for theta in thetas]))
    scorer = Votes(linear, len(data.classes)) if in_pairs else linear
    history = total_history(runs)
    for epoch in range(len(history.by_epoch) if all(run.margins for run in runs) else 0):
        margins = np.hstack([run.margins[: epoch + 1][-1] for run in runs])
        predicted = scorer.decide(scorer.from_margins(margins))
        history.held_out_accuracy.append(float(np.mean(predicted == data.held_out_y)))
    return Fit(scorer, history)
