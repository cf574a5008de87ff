"""What a reader needs to check a report: the command, the settings, and the results as data."""

import json
import platform
from collections.abc import Iterator, Mapping
from importlib.metadata import version
from typing import Any

from sentikit._support.types import Block as Rows
from sentikit._version import __version__
from sentikit.experiment.predictions import Predictions
from sentikit.experiment.report.context import Report
from sentikit.features.settings import FEATURE_OPTIONS, TEXT_OPTIONS
from sentikit.learners.spec import worded
from sentikit.output.text_rows import csv_file
from sentikit.pages.blocks import Blocks, Bullets, Command, Table, Text, table
from sentikit.pages.paths import command_without_folders, without_folders

_LIBRARIES = ("numpy", "scipy", "scikit-learn", "numba", "nltk", "matplotlib")
_FILES = (
    "predictions.csv has each model's answer and scores for each instance, and results.json every "
    "score unrounded. tables/ has each table as CSV and LaTeX, and figures/ each figure as PNG and "
    "PDF."
)
# The settings that each kernel ignores.
_IDLE = {
    "linear": ("gamma", "degree", "coef0"),
    "rbf": ("degree", "coef0", "loss"),
    "poly": ("loss",),
}


def command(report: Report) -> Blocks:
    if report.command is None:
        yield Text("This report was written from Python, by sentikit.evaluate and write_report.")
    else:
        line = command_without_folders(report.command)
        shortened = ", with each file's folder left out" if line != report.command else ""
        yield Text(f"This command wrote the report{shortened}:")
        yield Command(line)
    versions = [f"sentikit {__version__}", f"Python {platform.python_version()}"]
    versions += [f"{library} {version(library)}" for library in _LIBRARIES]
    items = [Text(f"{', '.join(versions)}.", "Versions."), Text(f"{report.plan.seed}.", "Seed.")]
    if report.data.fingerprint:
        items.append(Text(report.data.fingerprint(), "Data (SHA-256)."))
    yield Bullets([*items, Text(_FILES, "Files.")])


def settings(report: Report) -> Blocks:
    rows = []
    for model in report.everything:
        words = {k: without_folders(worded({k: v})) for k, v in _in_use(report, model).items()}
        own = ", ".join(word for name, word in words.items() if name not in FEATURE_OPTIONS)
        features = ", ".join(word for name, word in words.items() if name in FEATURE_OPTIONS)
        rows.append([report.title(model), own or "–", features or "–", report.ids[model.id]])
    yield Text("A model's id names it in results.json, predictions.csv and my-text.md.")
    cells = table(["Model", "Settings", "Features", "Id"], rows, 4)
    yield Table("settings", "Each model's settings and id.", cells, len(report.tabled))


def _in_use(report: Report, model: Predictions) -> dict[str, Any]:
    """Return a model's settings, but for those that had no effect."""
    kinds = {column.kind for column in report.data.columns}
    idle = list(_IDLE.get(model.settings.get("kernel", ""), ()))
    idle += [] if "text" in kinds else TEXT_OPTIONS
    idle += [] if "number" in kinds else ["scale"]
    idle += [] if model.settings.get("keep") else ["select"]
    return {k: v for k, v in model.settings.items() if v not in (None, []) and k not in idle}


def data_files(report: Report) -> dict[str, bytes]:
    """Return results.json and predictions.csv."""
    kept = {label: label for label in report.labels}  # A label may only look like a path.
    results = _without_paths(report.result.to_dict(), report.ids | kept)
    return {
        "results.json": (json.dumps(results, indent=2, allow_nan=False) + "\n").encode(),
        "predictions.csv": csv_file(_predictions(report), header=True),
    }


def _without_paths(value: Any, known: Mapping[str, str]) -> Any:
    """Shorten the paths in a JSON value. `known` says what some strings become."""
    if isinstance(value, dict):
        return {key: _without_paths(item, known) for key, item in value.items()}
    if isinstance(value, list):
        return [_without_paths(item, known) for item in value]
    return known.get(value, without_folders(value)) if isinstance(value, str) else value


def _predictions(report: Report) -> Iterator[Rows]:
    result, size, folds = report.result, len(report.truth), (report.split.fold + 1).tolist()
    shared = {"id": result.ids, "fold": folds, "truth": result._named(report.truth)}
    for id, model in result.models.items():
        columns = {"model": [report.ids[id]] * size, "prediction": result._named(model.predicted)}
        for c, label in enumerate(report.labels):
            own = [None] * size if model.scores is None else model.scores[:, c].tolist()
            columns[f"score:{label}"] = own
        yield {**shared, **columns}
