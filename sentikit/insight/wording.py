"""How a summary names its classes and groups, and says what its shares rest on."""

from datetime import date

from sentikit._support.display import counted, shorten
from sentikit.insight.breakdown import Breakdown, Group
from sentikit.insight.share_correction import ENOUGH
from sentikit.insight.shares import Share, Shares
from sentikit.insight.summary import Summary

_IN_FULL = {"neg": "negative", "pos": "positive"}
_REASONS = {
    "copy": "repeating an earlier review",
    "no answer": "with a non-answer such as N/A",
    "other language": "in another language",
    "no known terms": "with no word that the model knows",
}
_LONGEST_NAME = 60


def class_name(summary: Summary, label: str) -> str:
    """Spell out "neg" and "pos", and say what a number means."""
    if not (summary._sides and label.lstrip("-").isdecimal()):
        return _IN_FULL.get(label, label)
    if len(set(summary._sides.values())) < len(summary._sides):  # A scale, such as stars.
        return f"rated {label}"
    return f"{('negative', 'neutral', 'positive')[summary._sides[label] + 1]} ({label})"


def value_name(value: str) -> str:
    """Return a group's value, short enough to show."""
    return shorten(value, _LONGEST_NAME) or "(blank)"


def group_name(breakdown: Breakdown, value: str) -> str:
    """Return a group's value as a reader would say it, such as "Jan 2025"."""
    if value and breakdown.period == "month":
        return f"{date.fromisoformat(f'{value}-01'):%b %Y}"
    return value_name(value)


def breakdown_name(breakdown: Breakdown) -> str:
    """Return "month" or "Product", to follow "by"."""
    return breakdown.period or value_name(breakdown.column)


def with_interval(share: Share) -> str:
    """Format a share as "31% (27–35)", or as "31%" if it has no interval."""
    if share.low is None or share.high is None:
        return f"{share.share:.0%}"
    return f"{share.share:.0%} ({100 * share.low:.0f}–{100 * share.high:.0f})"


def on_side(summary: Summary, shares: Shares, side: int) -> int:
    """Count the reviews of the negative (−1) or positive (1) classes."""
    return sum(share.count for label, share in shares.items() if summary._sides[label] == side)


def watched_label(summary: Summary) -> str:
    """Return the class by which groups are compared: the most negative, or else the commonest."""
    return min(summary.shares, key=lambda c: summary._sides.get(c, -summary.shares[c].share))


def left_out(summary: Summary) -> str:
    """Say which rows are in no share, if any."""
    parts = [f"{count:,} {_REASONS.get(why, why)}" for why, count in summary.left_out.items()]
    rows = counted(sum(summary.left_out.values()), "row")
    return f" Left out {rows}: {', '.join(parts)}." if parts else ""


def trust(summary: Summary) -> str:
    """Say what the shares rest on, after any warnings."""
    return " ".join([*summary._warnings, _basis(summary)])


def _basis(summary: Summary) -> str:
    if not summary.checked:
        return (
            "These shares are the model's reading, and nobody has checked them, so they have no "
            "margin of error. For corrected shares with intervals, label about 200 rows, chosen "
            "at random, in a new column, and name it with --checked-column."
        )
    groups = [*summary.groups, *(group for each in summary.breakdowns for group in each.groups)]
    marked = (
        f" A group marked * has fewer than {ENOUGH} checked rows: its shares are corrected by "
        "those of all the groups, and its intervals are wide."
    )
    return (
        f"The shares are corrected by {counted(summary.checked, 'row')} that a person checked. If "
        "those were chosen at random, the 95% intervals allow for the model's mistakes. Topics are "
        "the model's reading alone." + marked * any(borrows(summary, group) for group in groups)
    )


def borrows(summary: Summary, group: Group) -> bool:
    """Whether a group has too few checked rows for a correction of its own."""
    return bool(summary.checked) and group.checked < min(ENOUGH, group.instances)
