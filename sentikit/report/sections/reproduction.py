"""What it takes to get the same report again."""

import platform
from importlib.metadata import version

from sentikit._version import __version__
from sentikit.features.settings import FEATURE_OPTIONS, TEXT_OPTIONS
from sentikit.report.blocks import Blocks, Bullets, Command, Table, Text, table
from sentikit.report.subject import Subject
from sentikit.training.spec import worded

_LIBRARIES = ("numpy", "scipy", "scikit-learn", "numba", "nltk", "matplotlib")


def settings(subject: Subject) -> Blocks:
    kinds = {column.kind for column in subject.results.data.columns}
    idle = {*(() if "text" in kinds else TEXT_OPTIONS), *(() if "number" in kinds else ["scale"])}
    rows = []
    for outcome in subject.featured_first:
        used = {k: v for k, v in outcome.settings.items() if v not in (None, []) and k not in idle}
        if not used.get("keep"):
            used.pop("select", None)
        if used.get("kernel") == "linear":
            used = {k: v for k, v in used.items() if k not in ("gamma", "degree", "coef0")}
        words = {name: worded({name: value}) for name, value in used.items()}
        own = ", ".join(word for name, word in words.items() if name not in FEATURE_OPTIONS)
        features = ", ".join(word for name, word in words.items() if name in FEATURE_OPTIONS)
        if words:
            rows.append([outcome.id, own, features])
    if rows:
        shown = sum(bool(outcome.settings) for outcome in subject.featured)
        header = ["Model", "Its settings", "Its features"]
        yield Table("settings", "The settings in force.", table(header, rows, 3), shown)


def section(subject: Subject) -> Blocks:
    results = subject.results
    if subject.command is None:
        yield Text("This report was written from Python, by sentikit.evaluate and write_report.")
    else:
        yield Command(subject.command)
    versions = [f"sentikit {__version__}", f"Python {platform.python_version()}"]
    versions += [f"{library} {version(library)}" for library in _LIBRARIES]
    files = (
        "predictions.csv has each model's answer and scores for each instance, and results.json "
        "every score unrounded. tables/ has each table as CSV and LaTeX, and figures/ each figure "
        "as PNG and PDF."
    )
    yield Bullets([
        Text(f"{', '.join(versions)}.", "Versions."),
        Text(f"{results.plan.seed}.", "Seed."),
        Text(results.data.fingerprint() if results.data.fingerprint else "", "Data (SHA-256)."),
        Text(files, "Files."),
    ])  # fmt: skip
