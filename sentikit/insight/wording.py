"""How a summary names its classes, groups and costs, and says what its shares rest on."""

from collections.abc import Sequence
from datetime import date

from sentikit._support.display import counted, shorten
from sentikit.insight.breakdown import Breakdown, Group
from sentikit.insight.checked import CHECKED_COLUMN, ROWS_TO_CHECK
from sentikit.insight.findings import Findings
from sentikit.insight.share_correction import ENOUGH
from sentikit.insight.shares import Share
from sentikit.insight.topics.topic import Topic

_IN_FULL = {"neg": "negative", "pos": "positive"}
_REASONS = {
    "copy": "repeating an earlier review",
    "no answer": "with a non-answer such as N/A",
    "other language": "in another language",
    "no known terms": "with no word that the model knows",
}
_LONGEST_NAME = 160  # Longer than this, a value is a text and not a name.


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


def group_name(breakdown: Breakdown, value: str) -> str:
    """Return a group's value as a reader would say it, such as "Jan 2025"."""
    if value and breakdown.period == "month":
        return f"{date.fromisoformat(f'{value}-01'):%b %Y}"
    return value_name(value)


def span_name(found: Findings, periods: Sequence[str]) -> str:
    """Name some successive periods, as in "Jan 2025 to Mar 2025"."""
    assert found.timeline is not None
    ends = dict.fromkeys([periods[0], periods[-1]])
    return " to ".join(group_name(found.timeline, each) for each in ends)


def breakdown_name(breakdown: Breakdown) -> str:
    """Return "month" or "Product", to follow "by"."""
    return breakdown.period or value_name(breakdown.column)


def with_interval(share: Share) -> str:
    """Format a share as "31% (27–35)", or as "31%" if it has no interval."""
    if share.low is None or share.high is None:
        return f"{share.share:.0%}"
    return f"{share.share:.0%} ({100 * share.low:.0f}–{100 * share.high:.0f})"


def apart(rates: tuple[float, float]) -> tuple[str, str]:
    """Format two rates, with a decimal if they are small or close.

    >>> apart((0.12, 0.19)), apart((0.144, 0.143))
    (('12%', '19%'), ('14.4%', '14.3%'))
    """
    places = 1 if max(rates) < 0.1 or abs(rates[0] - rates[1]) < 0.02 else 0
    return f"{rates[0]:.{places}%}", f"{rates[1]:.{places}%}"


def rate(found: Findings, topic: Topic) -> float:
    """Return the share of the written reviews that have `topic`."""
    return topic.mentions / (found.instances - found.unread)


def total_cost(found: Findings, topic: Topic) -> float | None:
    """Return what a complaint takes off the mean rating."""
    if topic.rating_cost is None:
        return None
    return topic.rating_cost * topic.mentions / found.instances


def by_cost(found: Findings) -> list[Topic]:
    """Order the complaints by what they cost in all; or with no ratings, by their count."""
    return sorted(found.complaints, key=lambda topic: -max(total_cost(found, topic) or 0, 0))


def size_and_cost(found: Findings, topic: Topic) -> str:
    """Say how many reviews have `topic`, and what that costs."""
    text = f"It is in {counted(topic.mentions, 'review')} ({rate(found, topic):.1%})."
    if topic.rating_cost is None or topic.rating_cost < 0.05:
        return text
    return (
        f"{text} Such a review gives {topic.rating_cost:.1f} {unit(found)} less, which takes "
        f"{total_cost(found, topic):.3f} off the mean rating."
    )


def unit(found: Findings) -> str:
    """Return what the ratings are counted in."""
    return "stars" if found.rated and found.rated.top == 5 else "points"


def trust(found: Findings) -> str:
    """Say what the shares rest on and which rows are in none, after any warnings."""
    parts = [f"{count:,} {_REASONS.get(why, why)}" for why, count in found.left_out.items()]
    rows = counted(sum(found.left_out.values()), "row")
    left_out = [f"Left out {rows}: {', '.join(parts)}."] if parts else []
    return " ".join([*found.warnings, *_basis(found), *left_out])


def _basis(found: Findings) -> list[str]:
    if found.basis == "model":
        return [
            "Nobody has checked these shares, so they have no margin of error. To get one, fill "
            f"in {CHECKED_COLUMN} for the {min(ROWS_TO_CHECK, found.instances)} marked rows of the "
            "workbook that -o writes, and summarise that workbook."
        ]
    if found.rated is None or found.checked:
        said = [
            f"The shares are corrected by {counted(found.checked, 'row')} that a person checked. "
            "If those were chosen at random, the 95% intervals allow for the model's mistakes."
        ]
        if any(is_thin(found, group) for each in found.breakdowns for group in each.groups):
            said.append(
                f"A group marked * has fewer than {ENOUGH} checked rows, so it keeps the model's "
                "shares unless those rows rule them out."
            )
        return said
    meaning = f": {found.rated.meaning}" if found.rated.meaning else ""
    said = [
        f"The shares come from the column “{value_name(found.rated.column)}”{meaning}.",
        "Brackets hold 95% intervals.",
    ]
    if found.filled_in:
        said.append(
            f"The model filled in for {counted(found.filled_in, 'review')} with no value there, "
            "and the intervals allow for its mistakes."
        )
    if found.unread:
        said.append(f"The shares include {counted(found.unread, 'row')} with no readable text.")
    return said


def is_thin(found: Findings, group: Group) -> bool:
    """Whether a group has too few checked rows for a full correction."""
    return bool(found.checked and group.by) and group.checked < min(ENOUGH, group.instances)
