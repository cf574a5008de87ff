"""The tables of a summary, for the terminal and the page alike."""

from collections.abc import Sequence

from sentikit._support.display import TextTable
from sentikit.insight import wording
from sentikit.insight.breakdown import Breakdown, Group
from sentikit.insight.summary import Summary
from sentikit.insight.topics.listing import Topic

MOST_GROUPS = 24
_PERIODS_WITH_COMPLAINTS = 12


def shares_table(
    summary: Summary, groups: Sequence[Group], *, overall: bool = False, most: int | None = None
) -> TextTable:
    """Return a row for each of the first `most` groups, after one for all reviews if `overall`."""
    columns = [wording.value_name(column) for column in groups[0].by] if groups else [""]
    whole = Group({}, summary.instances, summary.checked, summary.shares)
    rows = []
    for group in [*[whole] * overall, *groups[:most]]:
        names = list(map(wording.value_name, group.by.values())) or ["All"]
        names[-1] += " *" * (bool(group.by) and wording.borrows(summary, group))
        sizes = [group.instances, *[group.checked] * bool(summary.checked)]
        shares = map(wording.with_interval, group.shares.values())
        rows.append(
            [*names, *[""] * (len(columns) - len(names)), *map("{:,}".format, sizes), *shares]
        )
    header = [*columns, "Reviews", *["Checked"] * bool(summary.checked), *_classes(summary)]
    if most is not None and len(groups) > most:
        rows.append([f"and {len(groups) - most:,} more", *[""] * (len(header) - 1)])
    return TextTable(header, rows, "l" * len(columns) + "r" * (len(header) - len(columns)))


def shown_groups(breakdown: Breakdown) -> Sequence[Group]:
    """Return the groups that there is room for: the latest periods, or the largest groups."""
    groups = breakdown.groups
    if breakdown.period:
        return groups[-MOST_GROUPS:]
    largest = sorted(range(len(groups)), key=lambda at: -groups[at].instances)[:MOST_GROUPS]
    return [groups[at] for at in sorted(largest)]


def complaints_table(breakdown: Breakdown) -> TextTable:
    """Return what each group complains about most."""
    rows = [
        [
            wording.group_name(breakdown, group.by[breakdown.column]),
            ", ".join(f"{name} ({count:,})" for name, count in group.complaints.items()),
        ]
        for group in shown_groups(breakdown)[-_PERIODS_WITH_COMPLAINTS if breakdown.period else 0 :]
        if group.complaints
    ]
    lead = (breakdown.period or "").capitalize() or wording.value_name(breakdown.column)
    return TextTable([lead, "Main complaints"], rows, "ll")


def side_table(summary: Summary, topics: Sequence[Topic], side: int) -> TextTable:
    """Return the complaints (−1) or the praise (1)."""
    rows = []
    for topic in topics:
        count = wording.on_side(summary, topic.shares, side)
        numbers = f"{topic.mentions:,}", f"{count:,}", f"{count / topic.mentions:.0%}"
        rows.append([topic.name, *numbers, ", ".join(topic.words)])
    lead, kind = ("Complaint", "Negative") if side < 0 else ("Praise", "Positive")
    return TextTable([lead, "Mentions", kind, "Share", "Often called"], rows, "lrrrl")


def topics_table(summary: Summary) -> TextTable:
    """Return the user's own topics."""
    rows = [
        [wording.value_name(topic.name), f"{topic.mentions:,}"]
        + [
            wording.with_interval(share) if topic.mentions else ""
            for share in topic.shares.values()
        ]
        for topic in summary.topics
    ]
    header = ["Topic", "Mentions", *_classes(summary)[: len(summary.answers.classes)]]
    return TextTable(header, rows, "l" + "r" * (len(header) - 1))


def _classes(summary: Summary) -> list[str]:
    names = (wording.class_name(summary, label) for label in summary.shares)
    return [name[:1].upper() + name[1:] for name in names]
