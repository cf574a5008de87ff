"""What the results cannot show, what the checks found, and what was assumed in reading the data."""

import re
from collections.abc import Iterator

from sentikit._support.display import counted
from sentikit.experiment.evaluation import Check
from sentikit.experiment.report.context import Report
from sentikit.pages.blocks import Blocks, Bullets, Table, Text, listed, table
from sentikit.pages.paths import without_folders

_STATUSES = {"pass": "passed", "warn": "warning", "skip": "skipped"}
_MOST_NOTES = 12
# A later sentence or clause of a note that names an option. It is advice for the terminal.
_ADVICE = re.compile(r"[.;] (?:(?![.;] ).)*?(?<!\S)--[a-z].*")


def limitations(report: Report) -> Blocks:
    warnings = [_finding(report, c) for c in report.evaluation.checks if c.status == "warn"]
    yield Bullets([Text(text) for text in (*warnings, *_general(report))])


def _general(report: Report) -> Iterator[str]:
    evaluation = report.evaluation
    if any(model.varied for model in report.models):
        yield (
            "The best variant's score is optimistic, since it was picked on the instances that "
            "test it."
        )
    overlap = ", and the overlap of the folds' training parts" * (evaluation.split.n_folds > 1)
    yield (
        "The intervals and tests ignore the variation that other training data would "
        f"bring{overlap}."
    )
    yield "Data from other sources was not tested."
    if evaluation.corpus is None:
        yield (
            "The texts stayed on a cluster's workers, so this report leaves out the sections that "
            "need them: the χ² and MI rankings, the most confident mistakes, the worked naive "
            "Bayes decision, and the checks for near-duplicates and conflicting labels."
        )


def checks(report: Report) -> Blocks:
    rows = [
        [
            check.name.replace("-", " ").capitalize(),
            _STATUSES[check.status],
            _finding(report, check),
        ]
        for check in report.evaluation.checks
    ]
    caption = "Checks for the traps that make a result look better or worse than it is."
    yield Table("checks", caption, table(["Check", "Status", "Finding"], rows, 3))


def notes(report: Report) -> Blocks:
    found = [_ADVICE.sub(".", without_folders(note)) for note in report.evaluation.data.notes]
    if found:
        more = " The file results.json has the rest." * (len(found) > _MOST_NOTES)
        yield Text(f"These notes were made in reading and dividing the data.{more}")
        yield Bullets([Text(note) for note in found[:_MOST_NOTES]])


def _finding(report: Report, check: Check) -> str:
    if not check.models:
        return without_folders(check.finding)
    ids = [model.id for model in report.everything if model.id in check.models]
    names = [f"{report.names[id].phrase} {check.models[id]}".rstrip() for id in ids]
    if any(check.models.values()):
        others = f"; and {counted(len(names) - 2, 'other')} likewise" * (len(names) > 2)
        return f"{check.finding}: {'; '.join(names[:2])}{others}."
    return f"{check.finding}: {listed(names, 3)}."
