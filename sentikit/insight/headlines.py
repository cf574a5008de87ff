"""What a manager should know, in sentences."""

from collections.abc import Iterator, Sequence
from math import comb, hypot
from statistics import NormalDist

from sentikit._support.display import counted, listed
from sentikit.insight import wording
from sentikit.insight.breakdown import Breakdown, Group
from sentikit.insight.changes import Change, Shift
from sentikit.insight.findings import Findings
from sentikit.insight.topics.topic import Topic
from sentikit.learners.metrics import Z_95, wilson

Point = tuple[str, str]  # A short sentence in bold, and the figures behind it.


def headlines(found: Findings) -> list[Point]:
    """Return three points at most: how people feel, what to fix, and what changed."""
    points = [_feeling(found), *_first_to_fix(found), *_direction(found)]
    points += filter(None, (difference(found, each) for each in found.breakdowns))
    if found.praise:
        points.append(("People praise:", f"{_with_counts(found.praise[:3])}."))
    return points[:3]


def _feeling(found: Findings) -> Point:
    ordered = sorted(found.shares.items(), key=lambda item: -item[1].share)
    shares = listed([f"{s.share:.0%} {wording.class_name(found, c)}" for c, s in ordered])
    reviews = counted(found.instances, "review")
    if found.basis == "model":
        return f"The model reads {reviews} as {shares}.", "Nobody has checked this."
    if found.rated is None or found.checked:
        basis = f"The model's reading is corrected by {counted(found.checked, 'checked row')}."
    else:
        basis = f"This comes from the file's own {found.basis}."
    if found.rated and found.mean_rating is not None:
        basis += f" The mean rating is {found.mean_rating:.2f} out of {found.rated.top}."
    return f"Of {reviews}, {shares.replace('% ', '% are ', 1)}.", basis


def _first_to_fix(found: Findings) -> Iterator[Point]:
    ranked = wording.by_cost(found)
    if not ranked:
        return
    first, rest = ranked[0], ranked[1:3]
    text = wording.size_and_cost(found, first)
    most = "costliest" if (first.rating_cost or 0) > 0 else "commonest"
    text += f" Next {most}: {_with_counts(rest)}." if rest else ""
    yield f"The {most} complaint is “{first.name}”.", text


def _direction(found: Findings) -> Iterator[Point]:
    """Give the latest period if something clearly happened in it, and otherwise the trend."""
    if found.trend is None:
        return
    latest = found.changes[-1]
    news = latest.share.clear or latest.moved(up=True) or latest.share.mix
    change = latest if news else found.trend
    lead, text = described(found, change)
    for first in wording.by_cost(found)[:1]:
        if not (shift := change.complaints[first.name]).clear:
            text += f" “{first.name}” shows no clear change: {_from_to(shift.rates)} of reviews."
    yield lead, text


def described(found: Findings, change: Change) -> Point:
    """Say how the negative share moved, whether that is real, and which complaints moved."""
    share, name = change.share, wording.class_name(found, found.watched)
    before, after = (wording.span_name(found, each) for each in (change.before, change.after))
    old, new = wording.apart(share.rates)
    text = f"The {name} share was {old} in {before}, and {new} in {after}."
    if old == new:
        text = f"The {name} share was {old} both in {before} and in {after}."
    same = listed([wording.value_name(column) for column in found.strata])
    if share.like_for_like and found.strata and (share.mix or share.clear):
        text += f" Like for like by {same}, it went {_from_to(share.like_for_like)}."
    if share.mix:
        lead = f"The mix changed by {same}, but opinions did not clearly change."
    elif not share.clear:
        lead = f"There is no clear change in the {name} share."
    elif found.sides:
        lead = "Reviews got worse." if share.rose else "Reviews got better."
    else:
        lead = f"The {name} share {'rose' if share.rose else 'fell'}."
    if change != found.trend:
        lead = f"In {after}, {lead[0].lower()}{lead[1:]}"
    for verb, up in (("Rising", True), ("Falling", False)):
        moved = [f"“{n}” ({_moved(change.complaints[n])})" for n in change.moved(up=up)]
        text += f" {verb}: {listed(moved)}." if moved else ""
    return lead, text


def difference(found: Findings, breakdown: Breakdown) -> Point | None:
    """Compare the two groups whose intervals are furthest apart, if that is beyond chance."""
    groups, label = [g for g in breakdown.groups if g.by[breakdown.column]], found.watched
    if breakdown.period or len(groups) < 2:
        return None
    higher = max(groups, key=lambda group: _bounds(group, label)[0])
    lower = min(groups, key=lambda group: _bounds(group, label)[1])
    most, least = higher.shares[label].share, lower.shares[label].share
    # Newcombe's (1998) interval for a difference, widened for the number of pairs.
    margin = hypot(most - _bounds(higher, label)[0], _bounds(lower, label)[1] - least)
    if most - least <= margin * NormalDist().inv_cdf(1 - 0.025 / comb(len(groups), 2)) / Z_95:
        return None
    one, other = (wording.value_name(group.by[breakdown.column]) for group in (higher, lower))
    high, low = wording.apart((most, least))
    return (
        f"Reviews differ by {wording.breakdown_name(breakdown)}.",
        f"They are {high} {wording.class_name(found, label)} for {one}, and {low} for {other}.",
    )


def _bounds(group: Group, label: str) -> tuple[float, float]:
    """Return a share's interval; or, to compare the model's counts, one for sampling alone."""
    share = group.shares[label]
    if share.low is not None and share.high is not None:
        return share.low, share.high
    low, high = wilson(share.share, group.instances)
    return float(low), float(high)


def _moved(shift: Shift) -> str:
    """Give the plain rates, unless only the like-for-like ones show the change."""
    if shift.like_for_like and (shift.rates[1] > shift.rates[0]) != shift.rose:
        return f"{_from_to(shift.like_for_like)}, like for like"
    return _from_to(shift.rates)


def _from_to(rates: tuple[float, float]) -> str:
    return "from {} to {}".format(*wording.apart(rates))


def _with_counts(topics: Sequence[Topic]) -> str:
    return listed([f"“{topic.name}” ({counted(topic.mentions, 'review')})" for topic in topics])
