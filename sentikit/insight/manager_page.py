"""The page for a manager: the findings and charts, then the quotes, the figures and the method."""

import json
from collections.abc import Sequence
from pathlib import Path

from sentikit._support.display import counted
from sentikit.insight import charts, summary_tables, wording
from sentikit.insight.breakdown import Breakdown
from sentikit.insight.findings import findings
from sentikit.insight.summary import Summary
from sentikit.insight.topics.listing import Topic
from sentikit.pages.blocks import Blocks, Bullets, Figure, Heading, Quote, Table, Text, listed
from sentikit.pages.page import write_page

_QUOTED_TOPICS = 5


def write_summary(summary: Summary, folder: Path, title: str | None) -> Path:
    """Write the page to `folder`; return the path of report.md."""
    results = json.dumps(summary.to_dict(), indent=2, allow_nan=False) + "\n"
    title = title or "What customers say"
    return write_page(folder, title, _blocks(summary), files={"results.json": results.encode()})


def _blocks(summary: Summary) -> Blocks:
    yield from _overview(summary)
    for number, breakdown in enumerate(summary.breakdowns, 1):
        yield from _breakdown(summary, breakdown, f"by-{number}")
    yield from _side(summary, "What people complain about", "complaints", summary.complaints, -1)
    yield from _side(summary, "What people praise", "praise", summary.praise, 1)
    yield from _tracked(summary)
    yield from _figures(summary)
    yield from _method(summary)


def _overview(summary: Summary) -> Blocks:
    ordered = sorted(summary.shares.items(), key=lambda item: -item[1].share)
    shares = listed([f"{s.share:.0%} {wording.class_name(summary, c)}" for c, s in ordered])
    source = f"From {counted(summary.instances, 'review')} in {Path(summary.name).name}."
    lead = f"Reviews are {shares}." if summary.checked else f"The model reads reviews as {shares}."
    yield Text(source + wording.left_out(summary), lead=lead)
    for warning in summary._warnings:
        yield Text(warning, lead="Warning:")
    basis = (
        f"corrected by {counted(summary.checked, 'checked row')}"
        if summary.checked
        else "as the model reads them. Nobody has checked these shares"
    )
    bar = charts.share_bars(summary, [("All reviews", summary.shares)])
    yield Figure("shares", f"All reviews, {basis}.", f"One bar: {shares}.", bar)
    if points := [Text(text, lead=lead) for lead, text in findings(summary)]:
        yield Bullets(points)
    if summary.complaints or summary.praise:
        caption = "The number of reviews that blame or praise each topic."
        yield Figure("topics", caption, "A bar for each topic.", charts.topic_bars(summary))


def _breakdown(summary: Summary, breakdown: Breakdown, name: str) -> Blocks:
    by = wording.breakdown_name(breakdown)
    yield Heading(f"By {by}")
    if len(breakdown.steps) > 1:
        watched = wording.class_name(summary, wording.watched_label(summary))
        band = f" The band is the 95% interval for {watched}." if summary.checked else ""
        caption = f"Shares in each {by}.{band}"
        yield Figure(name, caption, "A line for each class.", charts.trend(summary, breakdown))
    else:
        yield _bars(summary, breakdown, name)
    if (complaints := summary_tables.complaints_table(breakdown)).rows:
        caption = f"The main complaints by {by}, with the number of reviews that make each."
        yield Table(f"{name}-complaints", caption, complaints)


def _bars(summary: Summary, breakdown: Breakdown, name: str) -> Figure:
    by = wording.breakdown_name(breakdown)
    groups = summary_tables.shown_groups(breakdown)
    bars = [
        (
            f"{wording.value_name(group.by[breakdown.column])} ({group.instances:,})"
            + " *" * wording.borrows(summary, group),
            group.shares,
        )
        for group in groups
    ]
    caption = f"Shares by {by}, with the number of reviews in brackets."
    if any(wording.borrows(summary, group) for group in groups):
        caption += " A group marked * has few checked rows."
    if len(groups) < len(breakdown.groups):
        caption += f" These are the largest {len(groups)} of {len(breakdown.groups):,} groups."
    return Figure(name, caption, "A divided bar for each group.", charts.share_bars(summary, bars))


def _side(summary: Summary, heading: str, name: str, topics: Sequence[Topic], side: int) -> Blocks:
    if not summary._sides:
        return
    yield Heading(heading)
    if not topics:
        yield Text("No topic stands out. Topics are found only in English, and in several reviews.")
        return
    kind = "negative" if side < 0 else "positive"
    for topic in topics[:_QUOTED_TOPICS]:
        count = wording.on_side(summary, topic.shares, side)
        called = f" Often called {listed(topic.words)}." if topic.words else ""
        terms = " or ".join(topic.terms)
        said = f"Of {counted(topic.mentions, 'review')} that mention {terms}, {count:,} are {kind}"
        yield from _quoted(topic, f"{said} about it.{called}")
    caption = f"The reviews that mention each topic, and how many are {kind} about it."
    yield Table(name, caption, summary_tables.side_table(summary, topics, side))


def _tracked(summary: Summary) -> Blocks:
    if not summary.topics:
        return
    yield Heading("Tracked topics")
    bars = [(f"{topic.name} ({topic.mentions:,})", topic.shares) for topic in summary.topics]
    chart = charts.share_bars(summary, bars[: summary_tables.MOST_GROUPS])
    caption = "What is said of each topic, with the number of reviews that mention it."
    yield Figure("tracked", caption, "A divided bar for each topic.", chart)
    for topic in summary.topics:
        yield from _quoted(
            topic, f"Found in {counted(topic.mentions, 'review')}, as {listed(topic.terms)}."
        )
    yield Table(
        "tracked", "Tracked topics, as the model reads them.", summary_tables.topics_table(summary)
    )


def _quoted(topic: Topic, said: str) -> Blocks:
    yield Heading(topic.name[:1].upper() + topic.name[1:], 3)
    yield Text(said)
    for id, text in topic.quotes:
        yield Quote(text, source=f"review {wording.value_name(id)}")


def _figures(summary: Summary) -> Blocks:
    yield Heading("How sure are these figures?")
    yield Text(wording.trust(summary))
    basis = "with 95% intervals in brackets" if summary.checked else "as the model reads them"
    caption = f"Shares{{}}, {basis}."
    yield Table(
        "shares", caption.format(""), summary_tables.shares_table(summary, [], overall=True)
    )
    for number, breakdown in enumerate(summary.breakdowns, 1):
        by = caption.format(f" by {wording.breakdown_name(breakdown)}")
        yield Table(f"by-{number}", by, summary_tables.shares_table(summary, breakdown.groups))
    if len(summary.breakdowns) > 1:
        by = caption.format(f" by {listed(list(map(wording.breakdown_name, summary.breakdowns)))}")
        yield Table("groups", by, summary_tables.shares_table(summary, summary.groups))


def _method(summary: Summary) -> Blocks:
    intervals = (
        " Shares are corrected by prediction-powered inference (Angelopoulos et al. 2023, PPI++)."
        if summary.checked
        else ""
    )
    yield Heading("Method")
    yield Text(
        f"Each review was labelled by {summary.model}. A topic is judged by the clauses that "
        "mention it, so one review can praise one thing and blame another. It counts once for "
        f"each topic. Quotes are the clearest clauses, not a random sample.{intervals}"
    )
