"""Write the report of an evaluation: a short paper, an appendix, and the results as data."""

import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

from sentikit._support.report_folder import check_folder
from sentikit._support.types import Block as Rows
from sentikit.experiment.evaluation import Evaluation
from sentikit.experiment.report import (
    abstract,
    classifiers,
    confidence,
    confusion,
    convergence,
    curves,
    data,
    features,
    grid,
    heaviest_terms,
    hyperplanes,
    limitations,
    mistakes,
    naive_bayes,
    reproduction,
    results,
    scatter,
    score_tables,
    testing,
)
from sentikit.experiment.report.context import Report
from sentikit.learners.learner import reproducibly
from sentikit.output.text_rows import csv_file
from sentikit.pages.blocks import Blocks, Heading
from sentikit.pages.page import write_page
from sentikit.pages.paths import without_folders
from sentikit.text.masking import mask_ids

Sections: TypeAlias = dict[str, list[Callable[[Report], Blocks]]]

PAPER: Sections = {
    "Summary": [abstract.summary],
    "Data": [data.description, data.top_terms, hyperplanes.verdicts, scatter.scatter],
    "Method": [features.features, classifiers.models, testing.protocol],
    "Results": [
        results.headline,
        results.folds,
        grid.grids,
        curves.overall,
        heaviest_terms.heaviest,
    ],
    "Error analysis": [confusion.matrices, mistakes.examples, mistakes.departures],
    "Limitations": [limitations.limitations],
    "References": [testing.references],
}
APPENDIX: Sections = {
    "Significance tests": [score_tables.comparisons],
    "Scores in full": [score_tables.averages, score_tables.by_class],
    "Confusion in full": [confusion.in_full],
    "Curves for each class": [curves.by_class],
    "Thresholds and confidence": [
        confidence.thresholds,
        confidence.abstention,
        confidence.reliability,
    ],
    "Training": [convergence.choices, convergence.epochs],
    "Rankings and weights": [data.rankings, heaviest_terms.in_full],
    "Mistakes in full": [mistakes.in_full, mistakes.hardest, mistakes.texts],
    "One naive Bayes decision": [naive_bayes.decision],
    "Checks and notes": [limitations.checks, limitations.notes],
    "Reproduction": [reproduction.settings, reproduction.command],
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
        return write_page(folder, title, _blocks(report), author=author or "", files=files)


def _with_masked_ids(report: Report) -> Report:
    """Hide e-mail addresses and the like in the ids, unless the user named their column."""
    evaluation = report.evaluation
    ids = mask_ids(evaluation.ids, evaluation.split.tested.tolist())
    if ids == evaluation.ids or "id_column" in evaluation.data.reading:
        return report
    return replace(report, evaluation=replace(evaluation, ids=ids))


def _blocks(report: Report) -> Blocks:
    yield from _sections(report, PAPER, level=2)
    yield Heading("Appendix")
    yield from _sections(report, APPENDIX, level=3)


def _sections(report: Report, sections: Sections, level: int) -> Blocks:
    for heading, parts in sections.items():
        if blocks := [block for part in parts for block in part(report)]:
            yield Heading(heading, level)
            yield from blocks


def _without_paths(value: Any, known: Mapping[str, str]) -> Any:
    """Shorten the paths in a JSON value. `known` says what some strings become."""
    if isinstance(value, dict):
        return {key: _without_paths(item, known) for key, item in value.items()}
    if isinstance(value, list):
        return [_without_paths(item, known) for item in value]
    return known.get(value, without_folders(value)) if isinstance(value, str) else value


def _predictions(evaluation: Evaluation, ids: Mapping[str, str]) -> Iterator[Rows]:
    size, folds = len(evaluation.ids), (evaluation.split.fold + 1).tolist()
    shared = {"id": evaluation.ids, "fold": folds, "truth": evaluation._named(evaluation.truth)}
    for id, model in evaluation.models.items():
        columns = {"model": [ids[id]] * size, "prediction": evaluation._named(model.predicted)}
        for c, label in enumerate(evaluation.labels):
            own = [None] * size if model.scores is None else model.scores[:, c].tolist()
            columns[f"score:{label}"] = own
        yield {**shared, **columns}
