"""A summary as a worksheet, with its figures as numbers."""

from collections.abc import Iterator, Sequence

from sentikit.insight import wording
from sentikit.insight.breakdown import Group
from sentikit.insight.summary import Summary
from sentikit.insight.topics.listing import Topic
from sentikit.output.new_workbook import BoldText, Percentage, Sheet

_Rows = Iterator[list[object]]


def summary_sheet(summary: Summary) -> Sheet:
    """Return the shares, then the topics, then what they rest on."""
    whole = Group({"": "All reviews"}, summary.instances, summary.checked, summary.shares)
    rows: list[list[object]] = [*_groups(summary, [whole]), []]
    rows[2:2] = [[f"Left out: {why}", count] for why, count in summary.left_out.items()]
    crossed = [summary.groups] * (len(summary.breakdowns) > 1)
    for groups in (*(breakdown.groups for breakdown in summary.breakdowns), *crossed):
        rows += [*_groups(summary, groups), []]
    lists = {"Complaints": summary.complaints, "Praise": summary.praise, "Topics": summary.topics}
    for title, topics in lists.items():
        rows += [*_topics(summary, title, topics), []] if topics else []
    return Sheet("Summary", [*rows, [wording.trust(summary)]])


def _groups(summary: Summary, groups: Sequence[Group]) -> _Rows:
    names = [wording.class_name(summary, label) for label in summary.shares]
    checked = bool(summary.checked)
    endings = ("", ", low", ", high") if checked else ("",)
    parts = [f"{name}{ending}" for name in names for ending in endings]
    yield list(map(BoldText, [*groups[0].by, "Reviews", *["Checked"] * checked, *parts]))
    for group in groups:
        values = [value or "(blank)" for value in group.by.values()]
        figures = [x for s in group.shares.values() for x in (s.share, s.low, s.high)]
        shares = [Percentage(x) for x in figures if x is not None]
        marks = ["*"] * wording.borrows(summary, group)
        yield [*values, group.instances, *[group.checked] * checked, *shares, *marks]


def _topics(summary: Summary, title: str, topics: Sequence[Topic]) -> _Rows:
    names = [wording.class_name(summary, label) for label in topics[0].shares]
    yield list(map(BoldText, [title, "Mentions", *names, "Quote"]))
    for topic in topics:
        counts = [share.count for share in topic.shares.values()]
        yield [topic.name, topic.mentions, *counts, *(text for _, text in topic.quotes[:1])]
