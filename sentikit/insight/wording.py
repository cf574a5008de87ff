"""A summary in sentences: what a manager should know, and what the shares rest on."""

from collections.abc import Sequence
from math import comb, hypot
from statistics import NormalDist

from sentikit._support.display import counted, listed
from sentikit.insight import checked
from sentikit.insight.changes import Change, Shift
from sentikit.insight.findings import Findings
from sentikit.insight.shares import ENOUGH, Breakdown, Group
from sentikit.insight.tables import class_name, mark, span_name, value_name
from sentikit.insight.topics.listing import Topic
from sentikit.learners.metrics import Z_95, wilson

Point = tuple[str, str]  # A short sentence in bold, and the figures behind it.

_REASONS = {
    "copy": "repeating an earlier review",
    "no answer": "with a non-answer such as N/A",
    "other language": "in another language",
    "no known terms": "with no word that the model knows",
}


def headlines(found: Findings) -> list[Point]:
    """Return three points at most: how people feel, what to fix, and what changed."""
    points, complaints = [_feeling(found)], found.lists["complaints"]
    if complaints:
        first, rest = complaints[0], complaints[1:3]
        most = "costliest" if (first.rating_cost or 0) > 0 else "commonest"
        text = size_and_cost(found, first) + (f" Next {most}: {_named(rest)}." if rest else "")
        points.append((f"The {most} complaint is “{first.name}”.", text))
    if change := main_change(found):
        lead, text = described(found, change)
        if complaints and not (shift := change.complaints[first.name]).clear:
            text += f" “{first.name}” shows no clear change: {_from_to(shift.rates)} of reviews."
        points.append((lead, text))
    points += filter(None, (difference(found, each) for each in found.breakdowns))
    if found.praise:
        points.append(("People praise:", f"{_named(found.praise[:3])}."))
    return points[:3]


def _feeling(found: Findings) -> Point:
    ordered = sorted(found.shares.items(), key=lambda item: -item[1].share)
    shares = listed([f"{share.share:.0%} {class_name(found, label)}" for label, share in ordered])
    reviews = counted(found.instances, "review")
    if found.basis == "model":
        return f"The model reads {reviews} as {shares}.", "Nobody has checked this."
    if found.basis == "checked":
        basis = f"The model's reading is corrected by {counted(found.checked, 'checked row')}."
    else:
        basis = f"This comes from the file's own {found.basis}."
    if found.rated and found.mean_rating is not None:
        basis += f" The mean rating is {found.mean_rating:.2f} out of {found.rated.top}."
    return f"Of {reviews}, {shares.replace('% ', '% are ', 1)}.", basis


def size_and_cost(found: Findings, topic: Topic) -> str:
    """Say how many reviews have `topic`, and what that costs."""
    text = f"It is in {counted(topic.mentions, 'review')} ({topic.mentions / found.written:.1%})."
    if not found.rated or topic.rating_cost is None or topic.rating_cost < 0.05:
        return text
    return (
        f"{text} Such a review gives {topic.rating_cost:.1f} {found.rated.unit} less, which takes "
        f"{topic.cost_to_mean:.3f} off the mean rating."
    )


def main_change(found: Findings) -> Change | None:
    """Return the latest period if something clearly happened in it, and otherwise the trend."""
    return found.changes[-1] if found.changes and found.changes[-1].is_news else found.trend


def described(found: Findings, change: Change) -> Point:
    """Say how the negative share moved, whether that is real, and which complaints moved."""
    share, name = change.share, f"{class_name(found, found.watched)} share"
    before, after = span_name(found.dates, change.before), span_name(found.dates, change.after)
    strata, verb = listed(list(map(value_name, found.strata))), "rose" if share.rose else "fell"
    if share.mix and share.like_for_like is None:
        lead = f"The {name} {verb}, but no {strata} has reviews from both times to compare."
    elif share.mix:
        lead = f"The mix changed by {strata}, but opinions did not clearly change."
    elif not share.clear:
        lead = f"There is no clear change in the {name}."
    elif found.sides:
        lead = "Reviews got worse." if share.rose else "Reviews got better."
    else:
        lead = f"The {name} {verb}."
    if change != found.trend:
        lead = f"In {after}, {lead[0].lower()}{lead[1:]}"

    old, new = _apart(share.rates)
    text = f"Before correction, the {name}" if found.checked else f"The {name}"
    if old == new:
        text += f" was {old} both in {before} and in {after}."
    else:
        text += f" was {old} in {before}, and {new} in {after}."
    if share.like_for_like and strata and (share.mix or share.clear):
        text += f" Like for like by {strata}, it went {_from_to(share.like_for_like)}."
    for heading, up in (("Rising", True), ("Falling", False)):
        moved = [f"“{each}” ({_moved(change.complaints[each])})" for each in change.moved(up=up)]
        text += f" {heading}: {listed(moved)}." if moved else ""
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
    one, other = (value_name(group.by[breakdown.column]) for group in (higher, lower))
    high, low = _apart((most, least))
    return (
        f"Reviews differ by {value_name(breakdown.column)}.",
        f"They are {high} {class_name(found, label)} for {one}, and {low} for {other}.",
    )


def trust(found: Findings) -> str:
    """Say what the shares rest on and which rows are in none, after any warnings."""
    said = list(found.warnings)
    if found.checked:
        said.append(
            f"The shares are corrected by {counted(found.checked, 'row')} that a person checked. "
            "If those were chosen at random, the 95% intervals allow for the model's mistakes."
        )
    elif found.rated:
        meaning = f": {found.rated.meaning}" if found.rated.meaning else ""
        said.append(f"The shares come from the column “{value_name(found.rated.column)}”{meaning}.")
        said.append("Brackets hold 95% intervals.")
    else:
        said.append(
            "Nobody has checked these shares, so they have no margin of error. To get one, fill "
            f"in {checked.COLUMN} for the {min(checked.ROWS_TO_CHECK, found.instances)} marked "
            "rows of the workbook that -o writes, and summarise that workbook."
        )
    if any(mark(found, group) for each in found.breakdowns for group in each.groups):
        said.append(
            f"A group marked * has fewer than {ENOUGH} checked rows, so it keeps the model's "
            "shares unless those rows rule them out."
        )
    if found.filled_in:
        said.append(
            f"The model filled in for {counted(found.filled_in, 'review')} with no value there, "
            "and the intervals allow for its mistakes."
        )
    if unread := found.instances - found.written:
        said.append(f"The shares include {counted(unread, 'row')} with no readable text.")
    if left_out := found.left_out:
        reasons = [f"{count:,} {_REASONS.get(why, why)}" for why, count in left_out.items()]
        said.append(f"Left out {counted(sum(left_out.values()), 'row')}: {', '.join(reasons)}.")
    return " ".join(said)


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
    return "from {} to {}".format(*_apart(rates))


def _apart(rates: tuple[float, float]) -> tuple[str, str]:
    """Format two rates, with a decimal if they are small or close.

    >>> _apart((0.12, 0.19)), _apart((0.144, 0.143))
    (('12%', '19%'), ('14.4%', '14.3%'))
    """
    places = 1 if max(rates) < 0.1 or abs(rates[0] - rates[1]) < 0.02 else 0
    return f"{rates[0]:.{places}%}", f"{rates[1]:.{places}%}"


def _named(topics: Sequence[Topic]) -> str:
    return listed([f"“{topic.name}” ({counted(topic.mentions, 'review')})" for topic in topics])
