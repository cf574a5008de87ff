"""The tables of a summary, for the terminal and the page alike."""

from collections.abc import Iterable, Sequence

from sentikit._support.display import TextTable
from sentikit.insight import wording
from sentikit.insight.breakdown import Breakdown, Group
from sentikit.insight.changes import Change
from sentikit.insight.findings import Findings

MOST_GROUPS, _MOST_PERIODS = 24, 12
_TERMS = 8
_HEADINGS = {
    "complaints": "Complaint",
    "praise": "Praise",
    "requests": "Request",
    "topics": "Topic",
}


def shares_table(found: Findings, groups: Sequence[Group]) -> TextTable:
    """Return a row for each group."""
    columns = [wording.value_name(column) for column in groups[-1].by] or [""]
    checked, rated = bool(found.checked), found.mean_rating is not None
    rows = []
    for group in groups:
        row = list(map(wording.value_name, group.by.values())) or ["All"]
        row[-1] += " *" if wording.is_thin(found, group) else ""
        row += [""] * (len(columns) - len(row)) + [f"{group.instances:,}"]
        row += [f"{group.checked:,}"] if checked else []
        row += map(wording.with_interval, group.shares.values())
        rows.append(row + ([_number(group.mean_rating, 2)] if rated else []))
    header = ["Reviews", *(["Checked"] if checked else []), *_classes(found, found.shares)]
    header += ["Rating"] if rated else []
    return TextTable(columns + header, rows, "l" * len(columns) + "r" * len(header))


def shown_groups(breakdown: Breakdown) -> Sequence[Group]:
    """Return the groups that there is room for: the latest periods, or the largest groups."""
    groups = breakdown.groups
    if breakdown.period:
        return groups[-_MOST_PERIODS:]
    largest = sorted(range(len(groups)), key=lambda at: -groups[at].instances)[:MOST_GROUPS]
    return [groups[at] for at in sorted(largest)]


def complaints_table(breakdown: Breakdown) -> TextTable:
    """Return what each group complains about most."""
    rows = [
        [
            wording.group_name(breakdown, group.by[breakdown.column]),
            ", ".join(f"{name} ({count:,})" for name, count in group.complaints.items()),
        ]
        for group in shown_groups(breakdown)
        if group.complaints
    ]
    return TextTable([wording.value_name(breakdown.column), "Main complaints"], rows, "ll")


def topics_table(found: Findings, kind: str) -> TextTable:
    """Return one of the `lists`: complaints with their cost, or the user's topics with shares."""
    topics = wording.by_cost(found) if kind == "complaints" else found.lists[kind]
    columns = {
        _HEADINGS[kind]: [wording.value_name(topic.name) for topic in topics],
        "Reviews": [f"{topic.mentions:,}" for topic in topics],
    }
    if kind == "topics":
        for label, name in zip(topics[0].shares, _classes(found, topics[0].shares), strict=True):
            columns[name] = [f"{t.shares[label].share:.0%}" if t.mentions else "" for t in topics]
        columns["Words taken"] = [", ".join(topic.terms[:_TERMS]) for topic in topics]
    else:
        columns["Share"] = [f"{wording.rate(found, topic):.1%}" for topic in topics]
    if any(topic.rating_cost is not None for topic in topics):
        columns["Cost each"] = [_number(topic.rating_cost, 1) for topic in topics]
        columns["Cost to the mean"] = [_number(wording.total_cost(found, t), 3) for t in topics]
    align = "l" + "r" * (len(columns) - 2) + ("l" if kind == "topics" else "r")
    return TextTable(list(columns), list(zip(*columns.values(), strict=True)), align)


def trend_table(found: Findings, trend: Change) -> TextTable:
    """Return each complaint's rate before and after, and whether it clearly moved."""
    rows = []
    for topic in wording.by_cost(found):
        shift = trend.complaints[topic.name]
        verdict = ("rose" if shift.rose else "fell") if shift.clear else "no clear change"
        rates = (f"{rate:.1%}" for rate in shift.rates)
        same = " to ".join(f"{rate:.1%}" for rate in shift.like_for_like or ())
        verdict = "the mix changed" if shift.mix else verdict
        rows.append([topic.name, *rates, *([same] if found.strata else []), verdict])
    spans = (wording.span_name(found, each) for each in (trend.before, trend.after))
    header = [*spans, *(["Like for like"] if found.strata else [])]
    return TextTable(["Complaint", *header, "Change"], rows, f"l{'r' * len(header)}l")


def _classes(found: Findings, labels: Iterable[str]) -> list[str]:
    names = (wording.class_name(found, label) for label in labels)
    return [name[:1].upper() + name[1:] for name in names]


def _number(value: float | None, places: int) -> str:
    return "" if value is None else f"{value:z.{places}f}"
