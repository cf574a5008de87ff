"""The page for a manager: three things to know, the charts, the quotes, and then the method."""

import json
from pathlib import Path

from sentikit._support.display import listed
from sentikit.insight import charts, tables, wording
from sentikit.insight.findings import Findings
from sentikit.insight.shares import Breakdown
from sentikit.insight.tables import class_name, mark, value_name
from sentikit.pages.blocks import Blocks, Bullets, Figure, Heading, Quote, Table, Text
from sentikit.pages.page import write_page

_QUOTED = {"complaints": 5, "praise": 3, "requests": 3, "topics": 24}
_HEADINGS = {
    "complaints": "What people complain about",
    "praise": "What people praise",
    "requests": "What people ask for",
    "topics": "Tracked topics",
}
_CHANGES_LISTED, _TERMS = 4, 12


def write_summary(found: Findings, folder: Path, title: str | None) -> Path:
    """Write the page to `folder`; return the path of report.md."""
    results = json.dumps(found.figures(), indent=2, allow_nan=False) + "\n"
    title = title or "What customers say"
    return write_page(folder, title, _blocks(found), files={"results.json": results.encode()})


def _blocks(found: Findings) -> Blocks:
    yield Bullets([Text(text, lead=lead) for lead, text in wording.headlines(found)])
    for warning in found.warnings:
        yield Text(warning, lead="Warning:")
    bar = charts.share_bars(found, [("All reviews", found.shares)])
    yield Figure(
        "shares", f"The reviews in {Path(found.inputs.name).name}.", "One divided bar.", bar
    )
    if found.complaints or found.praise:
        caption = "The number of reviews that make each complaint, and that give each praise."
        yield Figure("topics", caption, "A bar for each topic.", charts.topic_bars(found))
    for number, breakdown in enumerate(found.breakdowns, 1):
        over_time = breakdown.period and len(charts.drawn_periods(breakdown)) > 1
        section = _over_time if over_time else _by_group
        yield from section(found, breakdown, f"by-{number}")
    for kind in found.lists:
        yield from _topics(found, kind)
    yield from _figures(found)
    yield Heading("Method")
    yield Text(_method(found))


def _over_time(found: Findings, breakdown: Breakdown, name: str) -> Blocks:
    compared = found.trend if breakdown is found.dates else None
    yield Heading("What changed" if compared else f"By {breakdown.period}")
    if compared:
        news = [change for change in found.changes[::-1] if change.is_news and change != compared]
        for change in (compared, *news[:_CHANGES_LISTED]):
            if change != wording.main_change(found):  # That one opens the page.
                lead, text = wording.described(found, change)
                yield Text(text, lead=lead)
    steps = charts.drawn_periods(breakdown)
    caption = f"The {class_name(found, found.watched)} share in each {breakdown.period}"
    caption += "." if found.basis == "model" else ", with its 95% interval."
    if len(steps) < sum(bool(group.by[breakdown.column]) for group in breakdown.groups):
        caption += f" Those with fewer than {charts.FEWEST_DRAWN} reviews are left out."
    yield Figure(name, caption, "A line over time.", charts.trend(found, breakdown))
    if compared and found.complaints:
        caption = f"The share of each {breakdown.period}'s reviews that make each main complaint."
        lines = charts.complaint_trends(found, breakdown)
        yield Figure("complaint-trends", caption, "A line for each complaint.", lines)
        caption = "The share of reviews that make each complaint, earlier and recently."
        yield Table("complaint-trends", caption, tables.trend_table(found, compared))


def _by_group(found: Findings, breakdown: Breakdown, name: str) -> Blocks:
    by, groups = breakdown.period or value_name(breakdown.column), tables.shown_groups(breakdown)
    yield Heading(f"By {by}")
    if point := wording.difference(found, breakdown):
        yield Text(point[1], lead=point[0])
    elif len(groups) > 1:
        yield Text("No difference between these groups is clearly more than chance.")
    bars = [
        (f"{value_name(g.by[breakdown.column])} ({g.instances:,}){mark(found, g)}", g.shares)
        for g in groups
    ]
    caption = f"Shares by {by}, with the number of reviews in brackets."
    if any(mark(found, group) for group in groups):
        caption += " A group marked * has few checked rows."
    if len(groups) < len(breakdown.groups):
        caption += f" These are the largest {len(groups)} of {len(breakdown.groups):,} groups."
    yield Figure(name, caption, "A divided bar for each group.", charts.share_bars(found, bars))
    if (complaints := tables.complaints_table(breakdown)).rows:
        caption = f"The main complaints by {by}, with the number of reviews that make each."
        yield Table(f"{name}-complaints", caption, complaints)


def _topics(found: Findings, kind: str) -> Blocks:
    if not (topics := found.lists[kind]):
        return
    yield Heading(_HEADINGS[kind])
    caption = "The reviews that mention each, and their share of all written reviews."
    if kind == "topics":
        caption = "The reviews that mention each topic, and what they say of it."
    elif found.rated and any(topic.rating_cost is not None for topic in topics):
        caption += (
            f" “Cost each” is how many {found.rated.unit} lower such a review's rating is, "
            "allowing for its other complaints. “Cost to the mean” is what that takes off the "
            "mean rating. The costliest is first."
        )
    yield Table(kind, caption, tables.topics_table(found, kind))
    for topic in topics[: _QUOTED[kind]]:
        yield Heading(tables.capitalised(topic.name), 3)
        words = listed([f"“{term}”" for term in topic.terms], _TERMS)
        yield Text(f"{wording.size_and_cost(found, topic)} Found by {words}.")
        for id, text in topic.quotes:
            yield Quote(text, source=f"review {value_name(id)}")


def _figures(found: Findings) -> Blocks:
    yield Heading("The figures")
    yield Text(wording.trust(found))
    yield Table("shares", "All reviews.", tables.shares_table(found, [found.whole]))
    for number, breakdown in enumerate(found.breakdowns, 1):
        cells = tables.shares_table(found, breakdown.groups)
        yield Table(
            f"by-{number}", f"By {breakdown.period or value_name(breakdown.column)}.", cells
        )
    if found.groups and len(columns := list(found.groups[0].by)) > 1:
        cells = tables.shares_table(found, found.groups)
        yield Table("groups", f"By {listed(list(map(value_name, columns)))}.", cells)


def _method(found: Findings) -> str:
    said = [f"The texts were read by {found.model}."]
    if any(found.lists.values()):
        said.append(
            "A topic is judged by the clauses that mention it, so one review can praise one thing "
            "and blame another. A review that puts a complaint in unusual words is not counted. "
            "Quotes are the clearest clauses, not a random sample."
        )
    if found.trend:
        if found.strata:
            said.append(f"Periods are compared within each {listed(list(found.strata))}.")
        said.append("A change is clear if it holds at 5%, allowing for the number of comparisons.")
    if found.checked:
        said.append("The correction is prediction-powered inference (Angelopoulos et al. 2023).")
    return " ".join(said)
