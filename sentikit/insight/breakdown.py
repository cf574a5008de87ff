"""The shares of each class within groups of rows."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from sentikit._support.types import Ints
from sentikit.insight.grouping import Grouping
from sentikit.insight.share_correction import Correction
from sentikit.insight.shares import Shares, as_shares, counted_shares, shares_dict

_COMPLAINTS = 3


@dataclass(frozen=True)
class Group:
    """The rows that have the values `by`, of which a person `checked` some."""

    by: Mapping[str, str]
    instances: int
    checked: int
    shares: Shares
    complaints: Mapping[str, int] = field(default_factory=dict)  # The commonest, with counts.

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
class LabelledRows:
    """The model's class for each row that counts."""

    classes: Sequence[str]
    rows: Ints  # In the table.
    predicted: Ints
    correction: Correction | None
    complainers: Mapping[str, Ints] = field(default_factory=dict)  # Places in `rows`, by topic.

    def groups(self, groupings: Sequence[Grouping]) -> list[Group]:
        """Return a group for each combination of values that occurs; with no `groupings`, one."""
        group, first = np.zeros(len(self.rows), np.int64), np.zeros(1, np.int64)
        for grouping in groupings:
            keys = group * len(grouping.values) + grouping.codes[self.rows]
            _, first, group = np.unique(keys, return_index=True, return_inverse=True)
        size, width = len(first), len(self.classes)
        counts = np.bincount(group * width + self.predicted, minlength=size * width)
        counts, checked = counts.reshape(size, width), np.zeros(size, np.int64)
        if self.correction is None:
            shares = counted_shares(self.classes, counts)
        else:
            shares = as_shares(self.classes, counts, *self.correction.shares(group, size))
            checked = np.bincount(group[self.correction.checked >= 0], minlength=size)
        by = [
            {each.column: each.values[each.codes[row]] for each in groupings}
            for row in self.rows[first].tolist()
        ]
        sizes, complaints = counts.sum(axis=1).tolist(), self._complaints(group, size)
        return list(map(Group, by, sizes, checked.tolist(), shares, complaints))

    def _complaints(self, group: Ints, size: int) -> list[dict[str, int]]:
        """Return the topics that each group blames most, if it does so more than once."""
        found: list[Counter[str]] = [Counter() for _ in range(size)]
        for name, places in self.complainers.items():
            counts = np.bincount(group[places])
            for at in np.flatnonzero(counts > 1).tolist():
                found[at][name] = int(counts[at])
        return [dict(counts.most_common(_COMPLAINTS)) for counts in found]

    def breakdown(self, grouping: Grouping) -> Breakdown:
        """Return the groups of one column."""
        steps = grouping.values[:-1] if grouping.period else []
        return Breakdown(grouping.column, grouping.period, self.groups([grouping]), steps)
