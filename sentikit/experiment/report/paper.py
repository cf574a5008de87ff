"""Write the report of an evaluation: a short paper, an appendix, and the results as data."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

from sentikit._support.display import listed
from sentikit._support.report_folder import MY_TEXT, check_folder
from sentikit._support.types import Block as Rows
from sentikit.experiment.report import (
    abstract,
    confidence,
    confusion,
    convergence,
    curves,
    data,
    error_rates,
    grid,
    headline,
    heaviest_terms,
    images,
    limitations,
    method,
    mistakes,
    my_text,
    naive_bayes,
    scatter,
    score_tables,
    testing,
)
from sentikit.experiment.report.context import Report
from sentikit.experiment.results import Results
from sentikit.learners.learner import reproducibly
from sentikit.output.text_rows import csv_file
from sentikit.pages.blocks import Block, Blocks, Figure, Heading, Markdown, Table, Text, numbered
from sentikit.pages.page import write_page
from sentikit.pages.paths import without_folders
from sentikit.text.masking import mask_ids

Sections: TypeAlias = dict[str, list[Callable[[Report], Blocks]]]

PAPER: Sections = {
    "Summary": [abstract.summary],
    "Introduction": [],  # This and the other empty ones come from my-text.md.
    "Data": [
        data.description, images.examples, data.top_terms, scatter.pairs, data.separable,
    ],
    "Method": [method.features, method.models, testing.protocol],
    "Results": [
        headline.headline, headline.folds, grid.grids, curves.overall, heaviest_terms.heaviest,
        images.weights, scatter.regions,
    ],
    "Error analysis": [
        confusion.matrices, error_rates.by_factor, mistakes.examples, images.mistakes,
        mistakes.departures,
    ],
    "Discussion": [],
    "Limitations": [limitations.limitations],
    "Conclusion": [],
    "References": [testing.references],
}  # fmt: skip
BRIEF: Sections = PAPER | {
    "Data": [data.description, images.examples],
    "Method": [method.in_brief, testing.protocol],
    "Results": [headline.headline, grid.grids],
    "Error analysis": [confusion.matrices, error_rates.by_factor, mistakes.examples],
}
APPENDIX: Sections = {
    "Significance tests": [score_tables.comparisons],
    "Scores in full": [score_tables.averages, score_tables.by_class],
    "Confusion in full": [confusion.in_full],
    "Curves for each class": [curves.by_class],
    "Confidence": [confidence.thresholds, confidence.abstention, confidence.reliability],
    "Training": [convergence.choices, convergence.epochs],
    "Rankings and weights": [data.rankings, heaviest_terms.in_full],
    "Mistakes in full": [mistakes.in_full, mistakes.hardest],
    "One naive Bayes decision": [naive_bayes.decision],
    "Checks and notes": [limitations.checks, limitations.notes],
    "Reproduction": [limitations.command, limitations.settings],
}


def write_report(report: Report, folder: Path, title: str | None, author: str | None) -> Path:
    """Write every file of `report` into `folder`. Return the path of report.md."""
    check_folder(folder)
    report = _with_masked_ids(report)
    evaluation = report.evaluation
    kept = {label: label for label in evaluation.labels}  # A label may only look like a path.
    as_json = _without_paths(evaluation.to_dict(), report.ids | kept)
    files = {
        "results.json": (json.dumps(as_json, indent=2, allow_nan=False) + "\n").encode(),
        "predictions.csv": csv_file(_predictions(evaluation, report.ids), header=True),
    }
    title = title or abstract.default_title(report)
    with reproducibly():
        blocks = _blocks(report, folder / MY_TEXT)
        page = write_page(
            folder, title, blocks, author=author or "", files=files, compact=report.brief
        )
    my_text.write_if_missing(folder / MY_TEXT, report)
    return page


def _with_masked_ids(report: Report) -> Report:
    """Hide e-mail addresses and the like in the ids, unless the user named their column."""
    evaluation = report.evaluation
    ids = mask_ids(evaluation.ids, evaluation.split.tested.tolist())
    if ids == evaluation.ids or "id_column" in evaluation.data.reading:
        return report
    return replace(report, evaluation=replace(evaluation, ids=ids))


def _blocks(report: Report, path: Path) -> Blocks:
    """Lay out the whole report, with the student's sections from `path`."""
    written = my_text.read_sections(path)
    blocks = list(_sections(report, BRIEF if report.brief else PAPER, 2, written))
    if not report.brief:
        blocks += [Heading("Appendix"), *_sections(report, APPENDIX, 3, {})]
    values, said, names = my_text.placeholders(report), 0, defaultdict(list)
    for place, (block, number) in enumerate(numbered(blocks)):
        if isinstance(block, Text):
            said = place
        elif isinstance(block, Table | Figure):  # The paragraph before it names it.
            kind = type(block).__name__
            names[said].append(f"{kind} {number}")
            values[f"{kind.lower()}.{block.name}"] = f"{kind} {number}"
    for place, block in enumerate(blocks):
        if isinstance(block, Markdown):
            yield Markdown(my_text.fill(block.source, values, path))
        elif isinstance(block, Text) and place in names:
            yield replace(block, text=f"{block.text} See {listed(names[place])}.".lstrip())
        else:
            yield block


def _sections(report: Report, sections: Sections, level: int, written: Mapping[str, str]) -> Blocks:
    for heading, parts in sections.items():
        blocks: list[Block] = [Markdown(written[heading])] if heading in written else []
        if blocks := blocks + [block for part in parts for block in part(report)]:
            yield Heading(heading, level)
            if isinstance(blocks[0], Table | Figure):
                yield Text("")
            yield from blocks


def _without_paths(value: Any, known: Mapping[str, str]) -> Any:
    """Shorten the paths in a JSON value. `known` says what some strings become."""
    if isinstance(value, dict):
        return {key: _without_paths(item, known) for key, item in value.items()}
    if isinstance(value, list):
        return [_without_paths(item, known) for item in value]
    return known.get(value, without_folders(value)) if isinstance(value, str) else value


def _predictions(evaluation: Results, ids: Mapping[str, str]) -> Iterator[Rows]:
    size, folds = len(evaluation.ids), (evaluation.split.fold + 1).tolist()
    shared = {"id": evaluation.ids, "fold": folds, "truth": evaluation._named(evaluation.truth)}
    for id, model in evaluation.models.items():
        columns = {"model": [ids[id]] * size, "prediction": evaluation._named(model.predicted)}
        for c, label in enumerate(evaluation.labels):
            own = [None] * size if model.scores is None else model.scores[:, c].tolist()
            columns[f"score:{label}"] = own
        yield {**shared, **columns}
