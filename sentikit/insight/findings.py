"""The main points of a summary, and whether a difference between groups is more than chance."""

from collections.abc import Iterator, Sequence
from math import comb, hypot
from statistics import NormalDist

import numpy as np

from sentikit._support.display import counted
from sentikit._support.wilson import Z_95, wilson
from sentikit.insight.breakdown import Breakdown, Group
from sentikit.insight.summary import Summary
from sentikit.insight.topics.listing import Topic
from sentikit.insight.wording import (
    breakdown_name,
    class_name,
    group_name,
    on_side,
    watched_label,
)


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
    highest = max(groups, key=lambda group: _bounds(group, label)[0])
    lowest = min(groups, key=lambda group: _bounds(group, label)[1])

    def compare(*pair: Group) -> str:
        one, other = (group.shares[label] for group in pair)
        names = [group_name(breakdown, group.by[breakdown.column]) for group in pair]
        place = "in" if breakdown.period else "for"
        doubt = "" if _differ(pair, label, 1) else ", which may be chance"
        return (
            f"{one.share:.0%} {class_name(summary, label)} {place} {names[0]}, "
            f"against {other.share:.0%} {place} {names[1]}{doubt}."
        )

    clear = _differ((highest, lowest), label, comb(len(groups), 2))
    if not breakdown.period:
        return compare(highest, lowest) if clear else "no clear difference."
    before, last = groups[-2:]
    latest = compare(last, before)
    if last.instances < before.instances / 2:  # An export often ends early in a period.
        name = group_name(breakdown, last.by[breakdown.column])
        latest += f" {name} has only {counted(last.instances, 'review')}."
    if clear and not (highest in groups[-2:] and lowest in groups[-2:]):
        return f"{latest} The clearest difference is {compare(highest, lowest)}"
    return latest


def _bounds(group: Group, label: str) -> tuple[float, float]:
    """Return a share's interval; or, to compare the model's counts, one for sampling alone."""
    share = group.shares[label]
    if share.low is not None and share.high is not None:
        return share.low, share.high
    low, high = wilson(np.array(share.share), group.instances)
    return float(low), float(high)


def _differ(pair: Sequence[Group], label: str, pairs: int) -> bool:
    """Test a difference from its two intervals (Newcombe 1998), as the largest of `pairs`."""
    lower, higher = sorted(pair, key=lambda group: group.shares[label].share)
    least, most = lower.shares[label].share, higher.shares[label].share
    margin = hypot(most - _bounds(higher, label)[0], _bounds(lower, label)[1] - least)
    return most - least > margin * NormalDist().inv_cdf(1 - 0.025 / pairs) / Z_95
