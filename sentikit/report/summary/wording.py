"""What a summary says in words."""

from collections.abc import Iterator, Sequence
from datetime import date
from math import comb, hypot
from statistics import NormalDist

from sentikit._io.tables import counted, shorten
from sentikit.explore.breakdown import Breakdown, Group
from sentikit.explore.correction import ENOUGH
from sentikit.explore.shares import Share, Shares, Z
from sentikit.explore.summary import Summary
from sentikit.explore.topics.listing import Topic

_IN_FULL = {"neg": "negative", "pos": "positive"}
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
    """Format a share as "31% (27–35)"."""
    return f"{share.share:.0%} ({100 * share.low:.0f}–{100 * share.high:.0f})"


def on_side(summary: Summary, shares: Shares, side: int) -> int:
    """Count the reviews of the negative (−1) or positive (1) classes."""
    return sum(share.count for label, share in shares.items() if summary._sides[label] == side)


def watched_label(summary: Summary) -> str:
    """Return the class by which groups are compared: the most negative, or else the commonest."""
    return min(summary.shares, key=lambda c: summary._sides.get(c, -summary.shares[c].share))


def extent(summary: Summary) -> str:
    """Say how many reviews there are."""
    blank = f", and {counted(summary.blank, 'blank row')} left out" if summary.blank else ""
    return counted(summary.instances, "review") + blank


def trust(summary: Summary) -> str:
    """Say what the shares rest on."""
    if not summary.checked:
        return (
            "These shares are the model's reading, and nobody has checked them. The 95% intervals "
            "allow for the number of reviews, but not for the model's mistakes, which can be "
            "larger. To check them, label about 200 rows, chosen at random, in a new column, and "
            "name it with --checked-column."
        )
    groups = [*summary.groups, *(group for each in summary.breakdowns for group in each.groups)]
    marked = (
        f" A group marked * has fewer than {ENOUGH} checked rows: its shares take the correction "
        "of all the rows, and its intervals are wide."
    )
    return (
        f"The shares are corrected by {counted(summary.checked, 'row')} that a person checked. If "
        "those were chosen at random, the 95% intervals allow for the model's mistakes. Topics are "
        "the model's reading alone." + marked * any(borrows(summary, group) for group in groups)
    )


def borrows(summary: Summary, group: Group) -> bool:
    """Whether a group has too few checked rows for a correction of its own."""
    return bool(summary.checked) and group.checked < min(ENOUGH, group.instances)


def findings(summary: Summary) -> Iterator[tuple[str, str]]:
    """Yield the main points, each with a word or two to lead it."""
    for lead, topics, side in (
        ("Complaints", summary.complaints, -1),
        ("Praise", summary.praise, 1),
    ):
        if topics:
            yield f"{lead}:", _leading(summary, topics, side)
    for breakdown in summary.breakdowns:
        if len(groups := [g for g in breakdown.groups if g.by[breakdown.column]]) > 1:
            yield f"By {breakdown_name(breakdown)}:", _standing_out(summary, breakdown, groups)


def _leading(summary: Summary, topics: Sequence[Topic], side: int) -> str:
    counts = [on_side(summary, topic.shares, side) for topic in topics[:3]]
    numbers = [counted(counts[0], "review"), *(f"{count:,}" for count in counts[1:])]
    return ", ".join(f"{t.name} ({n})" for t, n in zip(topics, numbers, strict=False)) + "."


def _standing_out(summary: Summary, breakdown: Breakdown, groups: list[Group]) -> str:
    """Compare the groups whose intervals are furthest apart, and the last two periods."""
    label = watched_label(summary)
    highest = max(groups, key=lambda group: group.shares[label].low)
    lowest = min(groups, key=lambda group: group.shares[label].high)

    def compare(*pair: Group) -> str:
        one, other = (group.shares[label] for group in pair)
        names = [group_name(breakdown, group.by[breakdown.column]) for group in pair]
        place = "in" if breakdown.period else "for"
        doubt = ", which may be chance" * (not _differ(one, other, 1))
        return (
            f"{one.share:.0%} {class_name(summary, label)} {place} {names[0]}, "
            f"against {other.share:.0%} {place} {names[1]}{doubt}."
        )

    clear = _differ(highest.shares[label], lowest.shares[label], comb(len(groups), 2))
    if not breakdown.period:
        return compare(highest, lowest) if clear else "no clear difference."
    latest = compare(groups[-1], groups[-2])
    if clear and not (highest in groups[-2:] and lowest in groups[-2:]):
        return f"{latest} The clearest difference is {compare(highest, lowest)}"
    return latest


def _differ(one: Share, other: Share, pairs: int) -> bool:
    """Test a difference from its two intervals (Newcombe 1998), as the largest of `pairs`."""
    lower, higher = sorted((one, other), key=lambda each: each.share)
    margin = hypot(higher.share - higher.low, lower.high - lower.share)
    return higher.share - lower.share > margin * NormalDist().inv_cdf(1 - 0.025 / pairs) / Z
