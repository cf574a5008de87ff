"""The labelled workbook: each review's topics, the rows to check, and a sheet of figures."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from sentikit.data.dataset import Dataset
from sentikit.insight import checked, wording
from sentikit.insight.findings import Findings
from sentikit.insight.shares import Group
from sentikit.insight.tables import class_name, mark
from sentikit.output.labelled_workbook import write_workbook
from sentikit.output.new_workbook import BoldText, Percentage, Sheet, as_sheet

_Rows = Iterator[Sequence[object]]


def write_summary_workbook(path: Path, inputs: Dataset, found: Findings) -> None:
    """Write `inputs` with our columns, a sheet for the summary, and one to pivot by topic."""
    rows, mentions = found.single_rows()
    columns: dict[str, Any] = {"counted_as": rows["label"]}
    if found.dates:
        columns["period"] = rows["period"]
    topics = (own.items() for own in rows["topics"])
    columns["topics"] = ["; ".join(f"{name}: {said}" for name, said in own) for own in topics]
    if found.basis == "model":
        sample = set(np.random.default_rng(0).permutation(found.rows)[: checked.ROWS_TO_CHECK])
        columns["to_check"] = ["yes" if row in sample else None for row in range(len(inputs))]
        columns[checked.COLUMN] = [None] * len(inputs)
    sheets = [Sheet("Summary", list(_figures(found)))]
    if mentions["id"]:
        sheets.append(as_sheet("Topics", mentions))
    write_workbook(path, inputs, found.answers, extra=columns, sheets=sheets)


def _figures(found: Findings) -> _Rows:
    """Yield the tables one below another, each after an empty row."""
    yield from _groups(found, [found.whole])
    yield from ([f"Left out: {why}", count] for why, count in found.left_out.items())
    crossed = [found.groups] if found.groups and len(found.groups[0].by) > 1 else []
    for groups in (*(breakdown.groups for breakdown in found.breakdowns), *crossed):
        yield from ([], *_groups(found, groups))
    names = [class_name(found, label) for label in found.answers.classes]
    for kind, topics in found.lists.items():
        header = [kind.capitalize(), "Reviews", *names, "Cost each", "Words taken", "Quote"]
        yield from ([], list(map(BoldText, header))) if topics else ()
        for topic in topics:
            counts = [share.count for share in topic.shares.values()]
            words, quotes = ", ".join(topic.terms), [text for _, text in topic.quotes[:1]]
            yield [topic.name, topic.mentions, *counts, topic.rating_cost, words, *quotes]
    yield from ([], [wording.trust(found)])


def _groups(found: Findings, groups: Sequence[Group]) -> _Rows:
    endings = ("",) if found.basis == "model" else ("", ", low", ", high")
    header = [*(groups[0].by or [""]), "Reviews", *(["Checked"] if found.checked else [])]
    header += [class_name(found, label) + end for label in found.shares for end in endings]
    yield list(map(BoldText, header + ([] if found.mean_rating is None else ["Mean rating"])))
    for group in groups:
        values = [value or "(blank)" for value in group.by.values()] or ["All reviews"]
        sizes = [group.instances, group.checked] if found.checked else [group.instances]
        figures = [x for s in group.shares.values() for x in (s.share, s.low, s.high)]
        shares = [Percentage(x) for x in figures if x is not None]
        yield [*values, *sizes, *shares, group.mean_rating, mark(found, group).strip() or None]
