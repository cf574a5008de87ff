"""What `summarise` returns, and how it prints."""

from collections.abc import Iterator
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sentikit._support.display import Paragraph, ShownAsParagraphs, counted
from sentikit.errors import require_choice
from sentikit.insight import summary_tables, wording
from sentikit.insight.findings import Findings
from sentikit.insight.headlines import headlines

if TYPE_CHECKING:
    from pandas import DataFrame

_QUOTED_TOPICS = 3


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Summary(Findings, ShownAsParagraphs):
    """How customers feel, about what, and what changed. `Findings` lists its attributes."""

    def to_dict(self) -> dict[str, Any]:
        """Return what `sentikit summarise --json` prints."""
        values = zip(*self.rows.values(), strict=True)
        return self.figures() | {"rows": [dict(zip(self.rows, row, strict=True)) for row in values]}

    def to_frame(self, of: str = "shares") -> "DataFrame":
        """Return a table of "shares", "reviews" or "topics".

        A row is a label in a group, a review, or a topic of a review.
        """
        import pandas

        require_choice("of", of, ("shares", "reviews", "topics"))
        if of == "reviews":
            return pandas.DataFrame(self.rows, self.answers.index)
        if of == "topics":
            return pandas.DataFrame(self.mentions)
        groups = self.groups or [self.whole]
        keys = [(*group.by.values(), label) for group in groups for label in group.shares]
        rows = [{"instances": g.instances, **vars(s)} for g in groups for s in g.shares.values()]
        index = pandas.MultiIndex.from_tuples(keys, names=[*groups[0].by, "label"])
        return pandas.DataFrame(rows, index if self.groups else index.get_level_values(0))

    def write_report(self, folder: str | PathLike[str], *, title: str | None = None) -> Path:
        """Write the manager's page as report.html and report.md; return the path of the latter."""
        from sentikit.insight.manager_page import write_summary

        return write_summary(self, Path(folder), title)

    def _paragraphs(self) -> Iterator[Paragraph]:
        yield [f"{lead} {text}" for lead, text in headlines(self)]
        if not self.breakdowns:
            yield summary_tables.shares_table(self, [self.whole])
        for number, breakdown in enumerate(self.breakdowns):
            groups = summary_tables.shown_groups(breakdown)
            yield summary_tables.shares_table(self, groups if number else [self.whole, *groups])
            if len(groups) < len(breakdown.groups):
                which = "latest" if breakdown.period else "largest"
                whole = counted(len(breakdown.groups), breakdown.period or "group")
                yield [f"These are the {which} {len(groups)} of {whole}."]
        for kind, topics in self.lists.items():
            if topics:
                yield summary_tables.topics_table(self, kind)
                quoted = wording.by_cost(self)[:_QUOTED_TOPICS] if kind == "complaints" else []
                yield [f'{each.name}: "{text}"' for each in quoted for _, text in each.quotes[:1]]
        yield [wording.trust(self)]
