"""What `summarise` finds: how customers feel, about what, and what changed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sentikit._support.types import Block
from sentikit.insight.changes import Change
from sentikit.insight.reviews import Reviews
from sentikit.insight.shares import Breakdown, Group, Share
from sentikit.insight.topics.listing import Topic

# The lists of topics, and what one of each is called in the table of mentions.
KINDS = {"complaints": "complaint", "praise": "praise", "requests": "request", "topics": "tracked"}


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Findings(Reviews):
    """The reviews that count, and their figures. `Summary` describes the main attributes."""

    model: str
    whole: Group
    groups: Sequence[Group]
    breakdowns: Sequence[Breakdown]
    complaints: Sequence[Topic]
    praise: Sequence[Topic]
    requests: Sequence[Topic]
    topics: Sequence[Topic]
    changes: Sequence[Change]
    trend: Change | None
    strata: Sequence[str]  # The columns within whose values periods are compared.
    watched: str  # The class by which groups and periods are compared.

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
    def shares(self) -> Mapping[str, Share]:
        """Each label's `count` and `share`, and the `low` and `high` of any 95% interval."""
        return self.whole.shares

    @property
    def mean_rating(self) -> float | None:
        """The mean of the file's ratings, if it has any."""
        return self.whole.mean_rating

    @property
    def dates(self) -> Breakdown | None:
        """The periods that `changes` compares."""
        return next((each for each in self.breakdowns if each.period), None)

    @property
    def lists(self) -> dict[str, Sequence[Topic]]:
        """The four lists of topics, with the costliest complaints first."""
        costliest = sorted(self.complaints, key=lambda topic: -max(topic.cost_to_mean or 0, 0))
        return {kind: getattr(self, kind) for kind in KINDS} | {"complaints": costliest}

    def figures(self) -> dict[str, Any]:
        """Return everything but the single rows, as JSON values."""
        return {
            "instances": self.instances,
            "basis": self.basis,
            "left_out": self.left_out,
            "blank": self.blank,
            "checked": self.checked,
            "rating_column": self.rated and self.rated.column,
            "filled_in": self.filled_in,
            "mean_rating": self.mean_rating,
            "shares": self.whole.to_dict()["shares"],
            "groups": [group.to_dict() for group in self.groups],
            "breakdowns": {b.column: [g.to_dict() for g in b.groups] for b in self.breakdowns},
            **{kind: [topic.to_dict() for topic in getattr(self, kind)] for kind in KINDS},
            "changes": [change.to_dict() for change in self.changes],
            "trend": self.trend and self.trend.to_dict(),
            "warnings": list(self.warnings),
        }

    def single_rows(self) -> tuple[Block, Block]:
        """Return a row for each row of the input, and one for each topic of each review."""
        ids, texts = self.inputs.ids, self.inputs.samples
        labels: list[str | None] = [None] * len(ids)
        for row, given in zip(self.rows.tolist(), self.given.tolist(), strict=True):
            labels[row] = self.classes[given]
        periods: list[str | None] = [None] * len(ids)
        if dates := self.dates:
            periods = [dates.values[code] or None for code in dates.codes.tolist()]
        topics: list[dict[str, str]] = [{} for _ in ids]
        mentions = []
        for kind, name in KINDS.items():
            for topic in getattr(self, kind):
                for row, label in zip(self.rows[topic.rows].tolist(), topic.labels, strict=True):
                    topics[row][topic.name] = said = "request" if kind == "requests" else label
                    about = periods[row], labels[row], texts[row]
                    mentions.append((ids[row], topic.name, name, said, *about))
        header = ("id", "topic", "list", "sentiment", "period", "counted_as", "text")
        return (
            {"id": ids, "label": labels, "period": periods, "topics": topics},
            {name: [mention[at] for mention in mentions] for at, name in enumerate(header)},
        )
