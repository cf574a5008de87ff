"""The labelled workbook: each review's topics, the rows to check, and a sheet of figures."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from sentikit._support.types import Block
from sentikit.data.dataset import Dataset
from sentikit.insight import wording
from sentikit.insight.breakdown import Group
from sentikit.insight.checked import columns_to_check
from sentikit.insight.findings import Findings
from sentikit.insight.topics.topic import Topic
from sentikit.output.labelled_workbook import write_workbook
from sentikit.output.new_workbook import BoldText, Percentage, Sheet, as_sheet

_Rows = Iterator[list[object]]


def write_summary_workbook(path: Path, inputs: Dataset, found: Findings) -> None:
    """Write `inputs` with our columns, a sheet for the summary, and one to pivot by topic."""
    sheets = [_summary_sheet(found)]
    if found.mentions["id"]:
        sheets.append(as_sheet("Topics", found.mentions))
    write_workbook(path, inputs, found.answers, extra=_columns(found), sheets=sheets)


def _columns(found: Findings) -> Block:
    columns: dict[str, Any] = {"counted_as": found.rows["label"]}
    if found.timeline:
        columns["period"] = found.rows["period"]
    topics = (own.items() for own in found.rows["topics"])
    columns["topics"] = ["; ".join(f"{name}: {said}" for name, said in own) for own in topics]
    if found.basis == "model":
        columns |= columns_to_check(found.rows["label"])
    return columns


def _summary_sheet(found: Findings) -> Sheet:
    rows: list[list[object]] = [*_groups(found, [found.whole])]
    rows += [*([f"Left out: {why}", count] for why, count in found.left_out.items()), []]
    crossed = [found.groups] if found.groups and len(found.groups[0].by) > 1 else []
    for groups in (*(breakdown.groups for breakdown in found.breakdowns), *crossed):
        rows += [*_groups(found, groups), []]
    for title, topics in found.lists.items():
        rows += [*_topics(found, title.capitalize(), topics), []] if topics else []
    return Sheet("Summary", [*rows, [wording.trust(found)]])


def _groups(found: Findings, groups: Sequence[Group]) -> _Rows:
    endings = ("",) if found.basis == "model" else ("", ", low", ", high")
    header = [*(groups[0].by or [""]), "Reviews", *(["Checked"] if found.checked else [])]
    header += [wording.class_name(found, label) + end for label in found.shares for end in endings]
    yield list(map(BoldText, header + ([] if found.mean_rating is None else ["Mean rating"])))
    for group in groups:
        values = [value or "(blank)" for value in group.by.values()] or ["All reviews"]
        sizes = [group.instances, group.checked] if found.checked else [group.instances]
        figures = [x for s in group.shares.values() for x in (s.share, s.low, s.high)]
        shares = [Percentage(x) for x in figures if x is not None]
        mark = "*" if wording.is_thin(found, group) else None
        yield [*values, *sizes, *shares, group.mean_rating, mark]


def _topics(found: Findings, title: str, topics: Sequence[Topic]) -> _Rows:
    names = [wording.class_name(found, label) for label in topics[0].shares]
    yield list(map(BoldText, [title, "Reviews", *names, "Cost each", "Words taken", "Quote"]))
    for topic in topics:
        counts = [share.count for share in topic.shares.values()]
        words, quotes = ", ".join(topic.terms), [text for _, text in topic.quotes[:1]]
        yield [topic.name, topic.mentions, *counts, topic.rating_cost, words, *quotes]
