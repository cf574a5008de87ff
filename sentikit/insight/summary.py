"""How customers feel, about what, and how sure that is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sentikit._support.display import ShownAsTable, TextTable
from sentikit.insight.breakdown import Breakdown, Group
from sentikit.insight.shares import Shares, shares_dict
from sentikit.insight.topics.listing import Topic
from sentikit.model.answers import Answers

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Summary(ShownAsTable):
    """What `sentikit.summarise` returns.

    Attributes
    ----------
    instances, checked
        The reviews that count, and those of them that a person checked.
    left_out
        The number of other rows for each reason: "copy", or why the model gave no label.
    shares
        For each label, its `count`, `share`, and with checked rows the `low` and `high` of a
        95% interval.
    groups
        The same for each combination of the values of `by`.
    breakdowns
        The same for each column of `by` on its own.
    complaints, praise, topics
        The topics that were found, and those that were asked for, commonest first.
    answers
        The model's answer for every row. A declined row's label is None.
    """

    name: str
    model: str
    instances: int
    left_out: Mapping[str, int]
    checked: int
    shares: Shares
    groups: Sequence[Group]
    breakdowns: Sequence[Breakdown]
    complaints: Sequence[Topic]
    praise: Sequence[Topic]
    topics: Sequence[Topic]
    answers: Answers
    # −1, 0 or 1 for each label, from negative to positive. Empty if they are not sentiments.
    _sides: Mapping[str, int] = field(default_factory=dict)
    _warnings: Sequence[str] = ()  # Reasons to distrust the shares.

    @property
    def basis(self) -> str:
        """What the shares rest on: "checked" rows, or the "model" alone."""
        return "checked" if self.checked else "model"

    @property
    def blank(self) -> int:
        """The number of rows that have no text."""
        return self.left_out.get("blank", 0)

    def to_dict(self) -> dict[str, Any]:
        """Return what `sentikit summarise --json` prints."""
        lists = {"complaints": self.complaints, "praise": self.praise, "topics": self.topics}
        return {
            "instances": self.instances,
            "basis": self.basis,
            "left_out": dict(self.left_out),
            "blank": self.blank,
            "checked": self.checked,
            "shares": shares_dict(self.shares),
            "groups": [group.to_dict() for group in self.groups],
            "breakdowns": {b.column: [g.to_dict() for g in b.groups] for b in self.breakdowns},
            **{name: [topic.to_dict() for topic in topics] for name, topics in lists.items()},
            "warnings": list(self._warnings),
        }

    def to_frame(self) -> "DataFrame":
        """Return the shares, with a row for each label in each group, indexed by both."""
        import pandas

        groups = self.groups or [Group({}, self.instances, self.checked, self.shares)]
        keys = [(*group.by.values(), label) for group in groups for label in group.shares]
        rows = [
            {"instances": group.instances, **vars(share)}
            for group in groups
            for share in group.shares.values()
        ]
        index = pandas.MultiIndex.from_tuples(keys, names=[*groups[0].by, "label"])
        return pandas.DataFrame(rows, index if self.groups else index.get_level_values(0))

    def write_report(self, folder: str | PathLike[str], *, title: str | None = None) -> Path:
        """Write the manager's page as report.html and report.md; return the path of the latter."""
        from sentikit.insight.manager_page import write_summary

        return write_summary(self, Path(folder), title)

    def _table(self) -> TextTable:
        from sentikit.insight.summary_tables import MOST_GROUPS, shares_table

        return shares_table(self, self.groups, overall=True, most=MOST_GROUPS)
