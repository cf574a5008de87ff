"""What `summarise` finds: how customers feel, about what, and what changed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sentikit._support.types import Block
from sentikit.insight.breakdown import Breakdown, Group
from sentikit.insight.changes import Change
from sentikit.insight.rating_column import Rated
from sentikit.insight.shares import Shares, shares_dict
from sentikit.insight.topics.topic import Topic
from sentikit.model.answers import Answers


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Findings:
    """The figures of a `Summary`.

    Attributes
    ----------
    basis
        What the shares rest on: the file's "ratings" or "labels", "checked" rows, or the "model".
    left_out
        The number of rows that do not count, by reason: "copy", or why the model gave no label.
    groups, breakdowns
        The shares for each combination of the values of `by`, and for each column on its own.
    complaints, praise, requests, topics
        The topics that were found, and those that were asked for, commonest first.
    changes, trend
        Each period against the one before, and the recent periods against as many before them.
    answers
        The model's answer for every row. A declined row's label is None.
    """

    name: str
    model: str
    basis: str
    whole: Group
    left_out: Mapping[str, int]
    groups: Sequence[Group]
    breakdowns: Sequence[Breakdown]
    complaints: Sequence[Topic]
    praise: Sequence[Topic]
    requests: Sequence[Topic]
    topics: Sequence[Topic]
    changes: Sequence[Change]
    trend: Change | None
    answers: Answers
    rated: Rated | None
    filled_in: int  # Reviews with no rating, which take the model's label.
    unread: int  # Reviews that count by their rating alone, since the model declined them.
    strata: Sequence[str]  # The columns within whose values periods are compared.
    sides: Mapping[str, int]  # −1, 0 or 1 for each label. Empty if they are not sentiments.
    watched: str  # The class by which groups and periods are compared.
    warnings: Sequence[str]
    rows: Block  # Each input row's id, class and period.
    mentions: Block  # A row for each topic of each review.

    @property
    def instances(self) -> int:
        """The number of reviews that count."""
        return self.whole.instances

    @property
    def checked(self) -> int:
        """The number of them that a person checked."""
        return self.whole.checked

    @property
    def blank(self) -> int:
        """The number of rows that have no text."""
        return self.answers.no_label_because.count("blank")

    @property
    def shares(self) -> Shares:
        """Each label's `count` and `share`, and the `low` and `high` of any 95% interval."""
        return self.whole.shares

    @property
    def mean_rating(self) -> float | None:
        """The mean of the file's ratings, if it has any."""
        return self.whole.mean_rating

    @property
    def timeline(self) -> Breakdown | None:
        """The periods that `changes` compares."""
        return next((each for each in self.breakdowns if each.period), None)

    @property
    def lists(self) -> dict[str, Sequence[Topic]]:
        """The four lists of topics, by name."""
        return {n: getattr(self, n) for n in ("complaints", "praise", "requests", "topics")}

    def figures(self) -> dict[str, Any]:
        """Return everything but the single rows, as JSON values."""
        return {
            "instances": self.instances,
            "basis": self.basis,
            "left_out": dict(self.left_out),
            "blank": self.blank,
            "checked": self.checked,
            "rating_column": self.rated and self.rated.column,
            "filled_in": self.filled_in,
            "mean_rating": self.mean_rating,
            "shares": shares_dict(self.shares),
            "groups": [group.to_dict() for group in self.groups],
            "breakdowns": {b.column: [g.to_dict() for g in b.groups] for b in self.breakdowns},
            **{name: [topic.to_dict() for topic in own] for name, own in self.lists.items()},
            "changes": [change.to_dict() for change in self.changes],
            "trend": self.trend and self.trend.to_dict(),
            "warnings": list(self.warnings),
        }
