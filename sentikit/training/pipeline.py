"""Fitted features and scorers: all that it takes to label a sample and to say why."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from sentikit._types import Array, Bools, Floats
from sentikit._validation import are_floats, require
from sentikit.classifiers.scorers import History, PerLabel, Scorer, sigmoid, softmax
from sentikit.errors import InputError
from sentikit.features.chain import Features
from sentikit.features.corpus import Rows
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
class Diagnostics:
    """How one fit went."""

    n_features: int | None = None
    history: History | None = None
    degenerate_kernel: bool | None = None  # None without a kernel of ours.
    chosen: Mapping[str, Any] = field(default_factory=dict)  # By tuning, or by auto.


@dataclass(frozen=True, eq=False)
class HeldOut:
    """A learner's answers for training rows that it was not fitted on."""

    y: Array
    scores: Floats
    predicted: Array


@dataclass(frozen=True, eq=False)
class Pipeline:
    """Scores samples by the weighted sum of its members' scores.

    A model file holds the first three fields.
    """

    members: tuple[Member, ...]
    offsets: Floats | None = None  # Added to the scores when deciding, to favour some classes.
    fallback: Floats | None = None  # The scores of a text in which nothing is recognised.
    temperature: float | None = field(default=None, kw_only=True)  # None without probabilities.
    diagnostics: Diagnostics = field(default=Diagnostics(), kw_only=True)
    held_out: HeldOut | None = field(default=None, kw_only=True)  # If making a choice gave them.

    @property
    def multilabel(self) -> bool:
        """Whether a sample may get several labels."""
        return isinstance(self.members[0].scorer, PerLabel)

    @property
    def has_scores(self) -> bool:
        """Whether `scores` says more than which class was chosen."""
        return True

    def scores(self, rows: Rows) -> Floats:
        """Return a row for each sample, and a column for each class."""
        with np.errstate(all="ignore"):
            parts = [m.share * m.scorer.scores(m.features.transform(rows)) for m in self.members]
            scores = np.asarray(np.sum(parts, axis=0))
        if not (abs(scores) < _LARGEST_SCORE).all():  # NaN fails too.
            raise InputError(
                "The model's scores are too large to compute with.",
                fix="Look for values that are far outside those it was trained on.",
            )
        if self.fallback is not None:
            scores[self.unrecognised(rows)] = self.fallback
        return scores

    def decide(self, rows: Rows, scores: Floats) -> Array:
        """Return the class of each of `rows`, given their `scores`; or which labels each has."""
        shifted = scores if self.offsets is None else scores + self.offsets
        return self.members[0].scorer.decide(shifted)

    def probabilities(self, rows: Rows, scores: Floats) -> Floats | None:
        """Return the probability of each class for `rows`, given their `scores`."""
        if self.temperature is None:
            return None
        return (sigmoid if self.multilabel else softmax)(scores / self.temperature)

    def unrecognised(self, rows: Rows) -> Bools:
        """Say which texts have no term that the pipeline knows."""
        encoders = [member.features.encoder for member in self.members]
        encoders = [e for e in encoders if not e.by_letter] or encoders  # All letters are known.
        known = [found for e in encoders if (found := e.recognises(rows)) is not None]
        return np.asarray(~np.any(known, axis=0)) if known else np.zeros(len(rows), np.bool_)

    def explain(self, rows: Rows, place: int, winner: int, rival: int) -> Reasons | None:
        """Split `winner`'s lead over `rival` for one sample. None if the lead is not a sum."""
        amounts: Counter[str] = Counter()
        bias = 0.0 if self.offsets is None else self.offsets[winner] - self.offsets[rival]
        if self.fallback is not None and self.unrecognised(rows)[place]:
            return Reasons((), float(bias + self.fallback[winner] - self.fallback[rival]))
        for member in self.members:
            x = member.features.transform(rows)[place : place + 1]
            pushes = member.scorer.pushes(x, winner, rival)
            if pushes is None:
                return None
            names, pushed = member.features.names(pushes.columns), member.share * pushes.amounts
            if len(self.members) > 1 and member.features.encoder.by_letter:
                names = words_holding(names, rows.take([place]).samples()[0])
            for name, amount in zip(names, pushed.tolist(), strict=True):
                amounts[name] += amount
            bias += member.share * pushes.bias
        return Reasons(tuple(item for item in amounts.most_common() if item[1]), float(bias))

    def for_classes(self, kept: Sequence[int]) -> "Pipeline":
        """Keep some classes of a pipeline whose scorers have a row of weights for each class."""
        members = tuple(replace(m, scorer=m.scorer.for_classes(kept)) for m in self.members)
        offsets, fallback = (None if a is None else a[kept] for a in (self.offsets, self.fallback))
        return replace(self, members=members, offsets=offsets, fallback=fallback)

    def validate(self, kinds: list[str], n_classes: int) -> None:
        """Check that a pipeline from a file takes columns of these `kinds` to `n_classes`."""
        require(len(self.members) > 0, "list of members")
        for member in self.members:
            require(member.scorer.validate(member.features.validate(kinds)) == n_classes, "scorer")
            require(0 < member.share < 1e300, "share")
        by_class = [each for each in (self.offsets, self.fallback) if each is not None]
        require(are_floats((n_classes,), *by_class), "list of offsets")
