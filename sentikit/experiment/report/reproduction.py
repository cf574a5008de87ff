"""What it takes to get the same report again."""

import platform
from importlib.metadata import version

from sentikit._version import __version__
from sentikit.experiment.report.context import Report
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
    caption = "Each model's settings, and its id in results.json and predictions.csv."
    cells = table(["Model", "Settings", "Features", "Id"], rows, 4)
    yield Table("settings", caption, cells, len(report.tabled))


def command(report: Report) -> Blocks:
    evaluation = report.evaluation
    if report.command is None:
        yield Text("This report was written from Python, by sentikit.evaluate and write_report.")
    else:
        line = command_without_folders(report.command)
        shortened = ", with each file's folder left out" * (line != report.command)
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
