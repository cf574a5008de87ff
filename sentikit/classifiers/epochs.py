"""Follow an iterative solver, epoch by epoch."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from sentikit._support import csr
from sentikit._support.types import Floats, Matrix


@dataclass(frozen=True)
class History:
    """How an iterative model's training went."""

    measure: str  # "loss" or "mistakes"
    by_epoch: tuple[float, ...]
    converged: bool
    diverged: bool = False  # Whether the loss ended higher than it began.
    held_out_accuracy: tuple[float, ...] = ()  # By epoch, if held-out rows were given.


@dataclass
class Epochs:
    """One run of a solver, which calls `record` after each epoch until this is `finished`."""

    limit: int
    held_out: Matrix = None
    measure: str = "loss"
    finish: Callable[[Floats], Floats] = np.asarray  # What the model does to θ after the solver.
    values: list[float] = field(default_factory=list)
    margins: list[Floats] = field(default_factory=list)  # Of the held-out rows.
    converged: bool = False
    diverged: bool = False

    @property
    def finished(self) -> bool:
        """Whether the solver should stop."""
        return self.converged or len(self.values) >= self.limit

    def record(self, value: float, theta: Floats, *, converged: bool = False) -> None:
        """Keep an epoch's loss or mistakes. θ is the weights, then the bias, in columns."""
        self.values.append(float(value))
        self.converged = bool(converged)
        if self.held_out is not None:
            theta = self.finish(theta).reshape(len(theta), -1)
            self.margins.append(csr.dot(self.held_out, theta[:-1].T) + theta[-1])

    def history(self) -> History:
        """Return what was recorded."""
        return History(self.measure, tuple(self.values), self.converged, self.diverged)


def total_history(histories: Sequence[History]) -> History:
    """Add the curves of several solvers. One that has stopped stays at its last value."""
    total = np.zeros(max(len(history.by_epoch) for history in histories))
    for curve in (history.by_epoch for history in histories if history.by_epoch):
        total += np.pad(curve, (0, len(total) - len(curve)), mode="edge")
    converged = all(history.converged for history in histories)
    diverged = any(history.diverged for history in histories)
    return History(histories[0].measure, tuple(total.tolist()), converged, diverged)
