"""Multiply a scorer's scores by a constant, without changing any prediction."""

from dataclasses import dataclass

from sentikit._support.types import Floats, Matrix
from sentikit._support.validation import require
from sentikit.classifiers.scorers import Pushes, Scorer


@dataclass(frozen=True, eq=False)
class Scaled(Scorer):
    """score(c) = factor · inner score(c).

    Scaling the weights instead would break ties: in floating point, 0.1 + 0.2 − 0.3 is above 0.
    """

    inner: Scorer
    factor: float

    def scores(self, X: Matrix) -> Floats:
        return self.factor * self.inner.scores(X)

    def pushes(self, X: Matrix, winner: int, rival: int) -> Pushes | None:
        own = self.inner.pushes(X, winner, rival)
        return own and Pushes(self.factor * own.amounts, self.factor * own.bias)

    def weights_by_class(self) -> Floats | None:
        weights = self.inner.weights_by_class()
        return None if weights is None else self.factor * weights

    def validate(self, width: int) -> int:
        require(isinstance(self.factor, float) and 0 < self.factor < 1e100, "factor")
        return self.inner.validate(width)
