"""A linear layer on top of another scorer, which takes its classes to new ones."""

from dataclasses import dataclass

import numpy as np

from sentikit._support.types import Floats, Matrix
from sentikit._support.validation import require
from sentikit.classifiers.scorers import Linear, Pushes, Scorer


@dataclass(frozen=True, eq=False)
class Stacked(Scorer):
    """score = A · (s − mean(s)) + b, where s are the scores of `inner`, and `top` holds A and b."""

    inner: Scorer
    top: Linear

    def scores(self, X: Matrix) -> Floats:
        return self.top.scores(centred(self.inner.scores(X)))

    def pushes(self, X: Matrix, winner: int, rival: int) -> Pushes | None:
        # These shares add up to 0, so each class's score can be measured from the first class's.
        shares = centred(self.top.weights[[winner]] - self.top.weights[[rival]])[0]
        amounts, bias = 0, self.top.bias[winner] - self.top.bias[rival]
        for c in range(1, len(shares)):
            if (lead := self.inner.pushes(X, c, 0)) is None:
                return None
            amounts, bias = amounts + shares[c] * lead.amounts, bias + shares[c] * lead.bias
        return Pushes(amounts, bias)

    def weights_by_class(self) -> Floats | None:
        if (table := self.inner.weights_by_class()) is None:
            return None
        less_the_mean = table * (len(table) - 1) / len(table)
        return Linear(self.top.weights @ less_the_mean, self.top.bias).weights_by_class()

    def validate(self, width: int) -> int:
        require(isinstance(self.top, Linear) and len(self.top.bias) > 1, "top layer")
        return self.top.validate(self.inner.validate(width))


def centred(scores: Floats) -> Floats:
    """Take each row's mean from it, which changes no probability."""
    return np.asarray(scores - scores.mean(axis=1, keepdims=True))
