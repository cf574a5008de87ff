"""The shares of each class within groups of rows."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from sentikit._support.types import Array, Bools, Floats, Ints
from sentikit.insight.grouping import Grouping
from sentikit.insight.share_correction import Correction
from sentikit.insight.shares import Shares, as_shares, counted_shares, shares_dict
from sentikit.learners.metrics import wilson

_COMPLAINTS = 3


@dataclass(frozen=True)
class Group:
    """The rows that have the values `by`, of which a person `checked` some."""

    by: Mapping[str, str]
    instances: int
    checked: int
    shares: Shares
    complaints: Mapping[str, int] = field(default_factory=dict)  # The commonest, with counts.
    mean_rating: float | None = None

    def to_dict(self) -> dict[str, Any]:
        """Return the group as JSON values."""
        return {**vars(self), "by": dict(self.by), "shares": shares_dict(self.shares)}


@dataclass(frozen=True)
class Breakdown:
    """The groups of one column. For dates, `steps` is every period from the first to the last."""

    column: str
    period: str | None
    groups: Sequence[Group]
    steps: Sequence[str]


@dataclass(frozen=True, eq=False)
class FilledIn:
    """The `rows` that have no rating, and so take the model's class."""

    rows: Bools
    error: Floats  # For each class, how often the model is wrong about it on the rated rows.


@dataclass(frozen=True, eq=False)
class LabelledRows:
    """The class of each row that counts: from its rating or label, or else from the model."""

    classes: Sequence[str]
    rows: Ints  # In the table.
    given: Ints  # Each row's place in `classes`.
    truth: Correction | FilledIn | None = None  # What measures the model's error, if anything.
    ratings: Floats | None = None
    complainers: Mapping[str, Ints] = field(default_factory=dict)  # Places in `rows`, by topic.

    def crossed(self, groupings: Sequence[Grouping]) -> tuple[Ints, Ints]:
        """Number the combinations of values that occur. Return each row's, and each's first row."""
        group, first = np.zeros(len(self.rows), np.int64), np.zeros(1, np.int64)
        for grouping in groupings:
            keys = group * len(grouping.values) + grouping.codes[self.rows]
            _, first, group = np.unique(keys, return_index=True, return_inverse=True)
        return group, self.rows[first]

    def groups(self, groupings: Sequence[Grouping]) -> list[Group]:
        """Return a group for each combination of values that occurs; with no `groupings`, one."""
        group, first = self.crossed(groupings)
        size, width = len(first), len(self.classes)
        counts = np.bincount(group * width + self.given, minlength=size * width).reshape(size, -1)
        checked = group[self.truth.checked >= 0 if isinstance(self.truth, Correction) else slice(0)]
        return list(
            map(
                Group,
                [{g.column: g.values[g.codes[row]] for g in groupings} for row in first.tolist()],
                counts.sum(axis=1).tolist(),
                np.bincount(checked, minlength=size).tolist(),
                self._shares(group, counts),
                self._complaints(group, size),
                self._mean_ratings(group, size),
            )
        )

    def breakdown(self, grouping: Grouping) -> Breakdown:
        """Return the groups of one column."""
        steps = grouping.values[:-1] if grouping.period else []
        return Breakdown(grouping.column, grouping.period, self.groups([grouping]), steps)

    def _shares(self, group: Ints, counts: Array) -> list[Shares]:
        if self.truth is None:
            return counted_shares(self.classes, counts)
        if isinstance(self.truth, Correction):
            return as_shares(self.classes, counts, *self.truth.shares(group, len(counts)))
        n = counts.sum(axis=1, keepdims=True)
        low, high = wilson(counts / n, n)
        # At worst, the model's mistakes on the rows that it filled in all go one way.
        doubt = np.bincount(group, self.truth.rows)[:, None] / n * self.truth.error
        low, high = np.maximum(low - doubt, 0), np.minimum(high + doubt, 1)
        return as_shares(self.classes, counts, counts / n, low, high)

    def _complaints(self, group: Ints, size: int) -> list[dict[str, int]]:
        """Return the topics that each group blames most, if it does so more than once."""
        found: list[Counter[str]] = [Counter() for _ in range(size)]
        for name, places in self.complainers.items():
            counts = np.bincount(group[places])
            for at in np.flatnonzero(counts > 1).tolist():
                found[at][name] = int(counts[at])
        return [dict(counts.most_common(_COMPLAINTS)) for counts in found]

    def _mean_ratings(self, group: Ints, size: int) -> list[float | None]:
        if self.ratings is None:
            return [None] * size
        sums = np.bincount(group, np.nan_to_num(self.ratings)).tolist()
        rated = np.bincount(group, np.isfinite(self.ratings)).tolist()
        return [total / n if n else None for total, n in zip(sums, rated, strict=True)]
