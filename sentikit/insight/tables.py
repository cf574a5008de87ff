"""The tables of a summary, for the terminal and the page alike, and the names in them."""

from collections.abc import Sequence
from datetime import date

from sentikit._support.display import TextTable, shorten
from sentikit.insight.changes import Change
from sentikit.insight.findings import Findings
from sentikit.insight.shares import ENOUGH, Breakdown, Group, Share

_MOST_GROUPS, _MOST_PERIODS, _MOST_TERMS = 24, 12, 8
_LONGEST_NAME = 160  # Longer than this, a value is a text and not a name.
_IN_FULL = {"neg": "negative", "pos": "positive"}


def class_name(found: Findings, label: str) -> str:
    """Spell out "neg" and "pos", and say what a number means."""
    if not (found.sides and label.lstrip("-").isdecimal()):
        return _IN_FULL.get(label, label)
    if sum(each.lstrip("-").isdecimal() for each in found.sides) > 3:  # A scale, such as stars.
        return f"rated {label}"
    return f"{('negative', 'neutral', 'positive')[found.sides[label] + 1]} ({label})"


def value_name(value: str) -> str:
    """Return a group's value on one line."""
    return shorten(value, _LONGEST_NAME) or "(blank)"


def span_name(dates: Breakdown | None, periods: Sequence[str]) -> str:
    """Name one period, or several in a row, as in "Jan 2025 to Mar 2025"."""
    ends = list(dict.fromkeys([periods[0], periods[-1]]))
    if dates and dates.period == "month":
        ends = [f"{date.fromisoformat(f'{month}-01'):%b %Y}" for month in ends]
    return " to ".join(ends)


def capitalised(name: str) -> str:
    """Unlike `str.capitalize`, leave the other letters as they are."""
    return name[:1].upper() + name[1:]


def mark(found: Findings, group: Group) -> str:
    """Return " *" if a group has too few checked rows for a full correction."""
    few = found.checked and group.by and group.checked < min(ENOUGH, group.instances)
    return " *" if few else ""


def shown_groups(breakdown: Breakdown) -> Sequence[Group]:
    """Return the groups that there is room for: the latest periods, or the largest groups."""
    groups = breakdown.groups
    if breakdown.period:
        return groups[-_MOST_PERIODS:]
    largest = sorted(range(len(groups)), key=lambda at: -groups[at].instances)[:_MOST_GROUPS]
    return [groups[at] for at in sorted(largest)]


def shares_table(found: Findings, groups: Sequence[Group]) -> TextTable:
    """Return a row for each group."""
    checked, rated = bool(found.checked), found.mean_rating is not None
    by = [value_name(column) for column in groups[-1].by] or [""]
    header = ["Reviews", *(["Checked"] if checked else [])]
    header += [capitalised(class_name(found, label)) for label in found.shares]
    header += ["Rating"] if rated else []
    rows = []
    for group in groups:
        row = list(map(value_name, group.by.values())) or ["All"]
        row[-1] += mark(found, group)
        row += [f"{group.instances:,}", *([f"{group.checked:,}"] if checked else [])]
        row += map(_with_interval, group.shares.values())
        rows.append(row + ([_number(group.mean_rating, 2)] if rated else []))
    return TextTable(by + header, rows, "l" * len(by) + "r" * len(header))


def topics_table(found: Findings, kind: str) -> TextTable:
    """Return one of the `lists`: complaints with their cost, or the user's topics with shares."""
    topics = found.lists[kind]
    columns = {
        kind.removesuffix("s").capitalize(): [value_name(topic.name) for topic in topics],
        "Reviews": [f"{topic.mentions:,}" for topic in topics],
    }
    if kind == "topics":
        for label in topics[0].shares:
            shares = [f"{t.shares[label].share:.0%}" if t.mentions else "" for t in topics]
            columns[capitalised(class_name(found, label))] = shares
        columns["Words taken"] = [", ".join(topic.terms[:_MOST_TERMS]) for topic in topics]
    else:
        columns["Share"] = [f"{topic.mentions / found.written:.1%}" for topic in topics]
    if any(topic.rating_cost is not None for topic in topics):
        columns["Cost each"] = [_number(topic.rating_cost, 1) for topic in topics]
        columns["Cost to the mean"] = [_number(topic.cost_to_mean, 3) for topic in topics]
    align = "l" + "r" * (len(columns) - 2) + ("l" if kind == "topics" else "r")
    return TextTable(list(columns), list(zip(*columns.values(), strict=True)), align)


def complaints_table(breakdown: Breakdown) -> TextTable:
    """Return what each group complains about most."""
    rows = []
    for group in shown_groups(breakdown):
        if main := ", ".join(f"{name} ({count:,})" for name, count in group.complaints.items()):
            rows.append([value_name(group.by[breakdown.column]), main])
    return TextTable([value_name(breakdown.column), "Main complaints"], rows, "ll")


def trend_table(found: Findings, trend: Change) -> TextTable:
    """Return each complaint's rate before and after, and whether it clearly moved."""
    header = [span_name(found.dates, trend.before), span_name(found.dates, trend.after)]
    header += ["Like for like"] if found.strata else []
    rows = []
    for topic in found.lists["complaints"]:
        shift = trend.complaints[topic.name]
        rates = [f"{rate:.1%}" for rate in shift.rates]
        if found.strata:
            rates.append(" to ".join(f"{rate:.1%}" for rate in shift.like_for_like or ()))
        verdict = ("rose" if shift.rose else "fell") if shift.clear else "no clear change"
        rows.append([topic.name, *rates, "the mix changed" if shift.mix else verdict])
    return TextTable(["Complaint", *header, "Change"], rows, f"l{'r' * len(header)}l")


def _with_interval(share: Share) -> str:
    """Format a share as "31% (27–35)", or as "31%" if it has no interval."""
    if share.low is None or share.high is None:
        return f"{share.share:.0%}"
    return f"{share.share:.0%} ({100 * share.low:.0f}–{100 * share.high:.0f})"


def _number(value: float | None, places: int) -> str:
    return "" if value is None else f"{value:z.{places}f}"
