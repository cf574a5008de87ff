"""Features and a scorer, fitted: all that it takes to label a sample and to say why."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from sentikit._types import Array, Floats
from sentikit.classifiers.scorers import Scorer
from sentikit.errors import InputError
from sentikit.features.chain import Features
from sentikit.features.corpus import Rows
from sentikit.features.terms import Terms
from sentikit.text.tokeniser import words_holding

_LARGEST_SCORE = 1e200


@dataclass(frozen=True)
class Member:
    """One model of a blend. Most pipelines have only one."""

    features: Features
    scorer: Scorer
    share: float = 1.0


@dataclass(frozen=True)
class Reasons:
    """Each term's push towards one class and away from another, largest first, and the bias."""

    terms: tuple[tuple[str, float], ...]
    bias: float

    @property
    def score(self) -> float:
        """The sum of the pushes and the bias: the one class's lead over the other."""
        return self.bias + sum(amount for _, amount in self.terms)


@dataclass(frozen=True)
class Pipeline:
    """Scores samples by the weighted sum of its members' scores."""

    members: tuple[Member, ...]

    def scores(self, batch: Rows) -> Floats:
        """Return a row for each sample, and a column for each class."""
        with np.errstate(all="ignore"):
            parts = [m.share * m.scorer.scores(m.features.transform(batch)) for m in self.members]
            scores = np.asarray(np.sum(parts, axis=0))
        if not (abs(scores) < _LARGEST_SCORE).all():  # NaN fails too.
            raise InputError(
                "The model's scores are too large to compute with.",
                fix="Look for values that are far outside those it was trained on.",
            )
        return scores

    def decide(self, scores: Floats) -> Array:
        """Return each row's class; or with several labels, which it has."""
        return self.members[0].scorer.decide(scores)

    def explain(self, batch: Rows, place: int, winner: int, rival: int) -> Reasons | None:
        """Split `winner`'s lead over `rival` for one sample. None where the lead is no sum."""
        amounts: Counter[str] = Counter()
        bias = 0.0
        for member in self.members:
            x = member.features.transform(batch)[place : place + 1]
            pushes = member.scorer.pushes(x, winner, rival)
            if pushes is None:
                return None
            names, pushed = member.features.names(pushes.columns), member.share * pushes.amounts
            encoder = member.features.encoder
            if len(self.members) > 1 and isinstance(encoder, Terms) and encoder.by_letter:
                names = words_holding(names, batch.take([place]).samples()[0])
            for name, amount in zip(names, pushed.tolist(), strict=True):
                amounts[name] += amount
            bias += member.share * pushes.bias
        return Reasons(tuple(item for item in amounts.most_common() if item[1]), float(bias))
