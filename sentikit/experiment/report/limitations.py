"""What the results cannot show, what the checks found, and how to get the same report again."""

import platform
import re
from collections.abc import Iterator
from importlib.metadata import version

from sentikit._support.display import counted, listed
from sentikit._version import __version__
from sentikit.experiment.report.context import Report
from sentikit.experiment.results import Check
from sentikit.features.settings import FEATURE_OPTIONS, TEXT_OPTIONS
from sentikit.learners.spec import worded
from sentikit.pages.blocks import Blocks, Bullets, Command, Table, Text, table
from sentikit.pages.paths import command_without_folders, without_folders

_LIBRARIES = ("numpy", "scipy", "scikit-learn", "numba", "nltk", "matplotlib")
_FILES = (
    "predictions.csv has each model's answer and scores for each instance, and results.json every "
    "score unrounded. tables/ has each table as CSV and LaTeX, and figures/ each figure as PNG and "
    "PDF."
)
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
    overlap = ", and that folds share training data" if evaluation.split.n_folds > 1 else ""
    if evaluation._can_leak:
        yield f"Intervals and tests ignore how other training data would change a model{overlap}."
    yield "The scores hold for data like this test data, and may be lower on any other."
    if evaluation.corpus is None:
        yield (
            "The texts stayed on a cluster's workers, so this report leaves out the sections that "
            "need them: the χ² and MI rankings, quoted excerpts, the worked naive "
            "Bayes decision, and the checks for near-duplicates and conflicting labels."
        )


def checks(report: Report) -> Blocks:
    """List the checks that passed. The warnings are among the limitations."""
    if passed := [check for check in report.evaluation.checks if check.status == "pass"]:
        yield Text("These checks passed:")
        yield Bullets([Text(_finding(report, check)) for check in passed])


def notes(report: Report) -> Blocks:
    found = [_ADVICE.sub(".", without_folders(note)) for note in report.evaluation.data.notes]
    if found:
        more = " The file results.json has the rest." if found[_MOST_NOTES:] else ""
        yield Text(f"These notes were made in reading and dividing the data.{more}")
        yield Bullets([Text(note) for note in found[:_MOST_NOTES]])


def _finding(report: Report, check: Check) -> str:
    if not check.models:
        return without_folders(check.finding)
    ids = [model.id for model in report.everything if model.id in check.models]
    names = [f"{report.names[id].phrase} {check.models[id]}".rstrip() for id in ids]
    if any(check.models.values()):
        others = f"; and {counted(len(names) - 3, 'other')}" if names[3:] else ""
        return f"{check.finding}: {'; '.join(names[:3])}{others}."
    return f"{check.finding}: {listed(names, 3)}."


def settings(report: Report) -> Blocks:
    kinds = {column.kind for column in report.evaluation.data.columns}
    idle = {*(() if "text" in kinds else TEXT_OPTIONS), *(() if "number" in kinds else ["scale"])}
    rows = []
    for model in report.everything:
        used = {k: v for k, v in model.settings.items() if v not in (None, []) and k not in idle}
        if not used.get("keep"):
            used.pop("select", None)
        if used.get("kernel") == "linear":
            used = {k: v for k, v in used.items() if k not in ("gamma", "degree", "coef0")}
        words = {name: without_folders(worded({name: value})) for name, value in used.items()}
        own = ", ".join(word for name, word in words.items() if name not in FEATURE_OPTIONS)
        features = ", ".join(word for name, word in words.items() if name in FEATURE_OPTIONS)
        rows.append([report.title(model), own or "–", features or "–", report.ids[model.id]])
    yield Text("A model's id names it in results.json, predictions.csv and my-text.md.")
    caption = "Each model's settings and id."
    cells = table(["Model", "Settings", "Features", "Id"], rows, 4)
    yield Table("settings", caption, cells, len(report.tabled))


def command(report: Report) -> Blocks:
    evaluation = report.evaluation
    if report.command is None:
        yield Text("This report was written from Python, by sentikit.evaluate and write_report.")
    else:
        line = command_without_folders(report.command)
        shortened = ", with each file's folder left out" if line != report.command else ""
        yield Text(f"This command wrote the report{shortened}:")
        yield Command(line)
    versions = [f"sentikit {__version__}", f"Python {platform.python_version()}"]
    versions += [f"{library} {version(library)}" for library in _LIBRARIES]
    items = [
        Text(f"{', '.join(versions)}.", "Versions."),
        Text(f"{evaluation.plan.seed}.", "Seed."),
    ]
    if evaluation.data.fingerprint:
        items.append(Text(evaluation.data.fingerprint(), "Data (SHA-256)."))
    yield Bullets([*items, Text(_FILES, "Files.")])
