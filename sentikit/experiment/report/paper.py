"""Lay out the report of an evaluation: a short paper, and an appendix."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

from sentikit._support.display import listed
from sentikit._support.report_folder import MY_TEXT, check_folder
from sentikit.experiment.report import (
    claims,
    confidence,
    curves,
    data,
    error_counts,
    grid,
    images,
    learning,
    method,
    mistakes,
    my_text,
    naive_bayes,
    reproduction,
    scatter,
    score_tables,
)
from sentikit.experiment.report.context import Report
from sentikit.learners.learner import reproducibly
from sentikit.pages.blocks import Block, Blocks, Figure, Heading, Markdown, Table, Text, numbered
from sentikit.pages.page import write_page
from sentikit.pages.paths import without_folders

Sections: TypeAlias = dict[str, list[Callable[[Report], Blocks]]]

PAPER: Sections = {
    "Summary": [claims.summary],
    "Introduction": [],  # This and the other empty ones come from my-text.md.
    "Data": [data.description, images.examples, data.top_terms, scatter.pairs, data.separable],
    "Method": [method.features, method.models, method.protocol],
    "Results": [
        score_tables.headline, score_tables.folds, grid.grids, curves.overall, learning.heaviest,
        images.weights, scatter.regions,
    ],
    "Error analysis": [
        error_counts.confusion, error_counts.by_factor, mistakes.examples, images.mistakes,
        mistakes.departures,
    ],
    "Discussion": [],
    "Limitations": [claims.limitations],
    "Conclusion": [],
    "References": [method.references],
}  # fmt: skip
BRIEF: Sections = PAPER | {
    "Data": [data.description, images.examples],
    "Method": [method.in_brief, method.protocol],
    "Results": [score_tables.headline, grid.grids],
    "Error analysis": [error_counts.confusion, error_counts.by_factor, mistakes.examples],
}
APPENDIX: Sections = {
    "Significance tests": [score_tables.comparisons],
    "Scores in full": [score_tables.averages, score_tables.by_class],
    "Errors by class": [error_counts.errors_alone],
    "Curves for each class": [curves.by_class],
    "Confidence": [confidence.thresholds, confidence.abstention, confidence.reliability],
    "Training": [learning.choices, learning.epochs],
    "Rankings and weights": [data.rankings, learning.weights],
    "Mistakes in full": [mistakes.in_full, mistakes.hardest],
    "One naive Bayes decision": [naive_bayes.decision],
    "Checks and notes": [claims.checks_and_notes],
    "Reproduction": [reproduction.command, reproduction.settings],
}


def write_report(report: Report, folder: Path, title: str | None, author: str) -> Path:
    """Write every file of `report` into `folder`. Return the path of report.md."""
    check_folder(folder)
    opening = "Comparing classifiers" if len(report.models) > 1 else "Evaluating a classifier"
    title = title or f"{opening} on {without_folders(report.data.name)}"
    blocks, files = _blocks(report, folder / MY_TEXT), reproduction.data_files(report)
    with reproducibly():
        page = write_page(folder, title, blocks, author=author, files=files, compact=report.brief)
    my_text.write_if_missing(folder / MY_TEXT, report)
    return page


def _blocks(report: Report, path: Path) -> Blocks:
    """Lay out the whole report, with the student's sections from `path`."""
    written = my_text.read_sections(path)
    blocks = list(_sections(report, BRIEF if report.brief else PAPER, 2, written))
    if not report.brief:
        blocks += [Heading("Appendix"), *_sections(report, APPENDIX, 3, {})]
    values, paragraph, mentions = my_text.placeholders(report), 0, defaultdict(list)
    for place, (block, number) in enumerate(numbered(blocks)):
        if isinstance(block, Text):
            paragraph = place
        elif isinstance(block, Table | Figure):  # The paragraph before it names it.
            kind = type(block).__name__
            mentions[paragraph].append(f"{kind} {number}")
            values[f"{kind.lower()}.{block.name}"] = f"{kind} {number}"
    for place, block in enumerate(blocks):
        if isinstance(block, Markdown):
            yield Markdown(my_text.fill(block.source, values, path))
        elif isinstance(block, Text) and place in mentions:
            yield replace(block, text=f"{block.text} See {listed(mentions[place])}.")
        else:
            yield block


def _sections(report: Report, sections: Sections, level: int, written: Mapping[str, str]) -> Blocks:
    for heading, parts in sections.items():
        blocks: list[Block] = [Markdown(written[heading])] if heading in written else []
        if blocks := blocks + [block for part in parts for block in part(report)]:
            yield Heading(heading, level)
            yield from blocks
