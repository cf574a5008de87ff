"""Fitted features and scorers: all that it takes to label a sample and to say why."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from sentikit._support.csr import rows_of
from sentikit._support.types import Array, Bools, Floats, Ints, Matrix
from sentikit._support.validation import are_floats, require
from sentikit.classifiers.base import History
from sentikit.classifiers.scorers import Linear, PerLabel, Scorer, sigmoid, softmax
from sentikit.errors import InputError
from sentikit.features.chain import Features
from sentikit.features.corpus import Rows, TrainingSet
from sentikit.features.encoder import Encoder
from sentikit.features.pretrained import Pretrained
from sentikit.features.terms import Terms
from sentikit.model.explanations import Reasons, summed_reasons

_LARGEST_SCORE = 1e200


@dataclass(frozen=True)
class Member:
    """One model of a blend. Most pipelines have only one."""

    features: Features
    scorer: Scorer
    share: float = 1.0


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

    def part(self, places: slice | Array) -> "HeldOut":
        """Return the answers at `places`."""
        return HeldOut(self.y[places], self.scores[places], self.predicted[places])

    @staticmethod
    def joined(parts: Sequence["HeldOut"]) -> "HeldOut":
        """Put `parts` end to end."""
        columns = zip(*((part.y, part.scores, part.predicted) for part in parts), strict=True)
        return HeldOut(*map(np.concatenate, columns))

    def shifted(self, offsets: Floats | None) -> "HeldOut":
        """Decide again, with `offsets` added to the scores."""
        if offsets is None:
            return self
        return replace(self, predicted=(self.scores + offsets).argmax(axis=1))


@dataclass(frozen=True, eq=False)
class Choice:
    """How a pipeline was chosen, so that the choice can be repeated and scored on other rows.

    `fits` fit the candidates, and `held` are their held-out answers. `rule(choosing, tested)`
    makes the choice on one set of such answers, and returns its result on another.
    """

    fits: Sequence[Callable[[TrainingSet], "Pipeline"]]
    held: Sequence[HeldOut]
    rule: Callable[[Sequence[HeldOut], Sequence[HeldOut]], HeldOut]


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
    choice: Choice | None = field(default=None, kw_only=True)

    @property
    def multilabel(self) -> bool:
        """Whether a sample may get several labels."""
        return isinstance(self.members[0].scorer, PerLabel)

    @property
    def has_scores(self) -> bool:
        """Whether `scores` says more than which class was chosen."""
        return True

    @property
    def encoders(self) -> list[Encoder]:
        """Each member's encoder."""
        return [member.features.encoder for member in self.members]

    @property
    def is_linear_bag(self) -> bool:
        """Whether it is only sums of weights over terms, which need neither SciPy nor numba."""
        return all(
            (type(m.features.encoder), m.features.steps, type(m.scorer)) == (Terms, (), Linear)
            for m in self.members
        )

    def scores(self, rows: Rows) -> Floats:
        """Return a row for each sample, and a column for each class."""
        with np.errstate(all="ignore"):
            parts = [shares[:, None] * m.scorer.scores(X) for m, X, shares in self._inputs(rows)]
            scores = np.asarray(np.sum(parts, axis=0))
        if not (abs(scores) < _LARGEST_SCORE).all():  # NaN fails too.
            raise InputError(
                "The model's scores are too large to compute with.",
                fix="Look for values that are far outside those it was trained on.",
            )
        if self.fallback is not None:
            scores[self.unrecognised(rows)] = self.fallback
        return scores

    def _inputs(self, rows: Rows) -> Iterator[tuple[Member, Matrix, Floats]]:
        """Yield each member, with its features of `rows` and its share in each row's scores."""
        bags = [each for each in self.encoders if isinstance(each, Terms)]
        if rows.are_new and bags:  # The others can reuse the widest one's counts.
            max(bags, key=lambda bag: bag.width).matrix(rows)
        for member in self.members:
            yield member, member.features.transform(rows), np.full(len(rows), member.share)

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
        asked = [each for each in self.encoders if not each.is_backup] or self.encoders
        known = [found for each in asked if (found := each.recognises(rows)) is not None]
        return np.asarray(~np.any(known, axis=0)) if known else np.zeros(len(rows), np.bool_)

    def explain(self, rows: Rows, places: Ints, winner: int, rival: int) -> list[Reasons] | None:
        """Split `winner`'s lead over `rival` for the rows at `places`. None if it is not a sum."""
        names: dict[str, int] = {}
        parts, bias = [], np.zeros(len(places))
        unknown = self.unrecognised(rows)[places] & (self.fallback is not None)
        for member, X, shares in self._inputs(rows):
            if isinstance(X, list):  # It scores raw texts.
                return None
            if (pushes := member.scorer.pushes(rows_of(X, places), winner, rival)) is None:
                return None
            starts = pushes.amounts.indptr
            blended = len(self.members) > 1
            own, terms = member.features.name_entries(pushes.amounts, rows, places, blended)
            numbers = np.array([names.setdefault(name, len(names)) for name in own], np.int32)
            by_entry = np.repeat(shares[places] * ~unknown, np.diff(starts))
            parts.append((starts, numbers[terms], by_entry * pushes.amounts.data))
            bias += shares[places] * pushes.bias
        if self.fallback is not None:
            bias[unknown] = self.fallback[winner] - self.fallback[rival]
        if self.offsets is not None:
            bias += self.offsets[winner] - self.offsets[rival]
        return summed_reasons(list(names), parts, bias)

    def unmerged(self, classes: tuple[str, ...]) -> tuple["Pipeline", tuple[str, ...]]:
        """Return the pipeline that holds the weights, and which of `classes` each row is for."""
        return self, classes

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


@dataclass(frozen=True, eq=False)
class Cascade(Pipeline):
    """A blend that asks its slow members only where the first one's lead is under `sure_lead`."""

    sure_lead: float = 0.0

    def _inputs(self, rows: Rows) -> Iterator[tuple[Member, Matrix, Floats]]:
        first, *slow = self.members
        alone = Pipeline((replace(first, share=1.0),))
        ranked = np.sort(alone.scores(rows))
        sure = (ranked[:, -1] - ranked[:, -2] >= self.sure_lead) & ~alone.unrecognised(rows)
        yield first, first.features.transform(rows), np.where(sure, 1.0, first.share)
        for member in slow:
            X = np.zeros((len(rows), member.features.encoder.width))
            X[~sure] = member.features.transform(rows.take(~sure))
            yield member, X, np.where(sure, 0.0, member.share)

    def validate(self, kinds: list[str], n_classes: int) -> None:
        super().validate(kinds, n_classes)
        slow = [member.features for member in self.members[1:]]
        require(all(isinstance(f.encoder, Pretrained) and not f.steps for f in slow), "cascade")
        require(self.sure_lead >= 0, "cascade")
