"""The commands `evaluate` and `train`, which share the options that shape a model."""

import re
import shlex
import sys
from pathlib import Path
from typing import Any

import sentikit
from sentikit._support.files import check_output
from sentikit._support.model_signature import looks_like_model
from sentikit._support.progress import note
from sentikit._support.protection import not_inputs
from sentikit.cli import shared_options as o
from sentikit.cli.command import command, connected, option, print_result, topic
from sentikit.errors import InputError

_EVALUATION = topic(
    "Evaluation",
    ("--folds N", int, "The number of cross-validation folds. Default: 10."),
    (
        "--split KIND",
        str,
        "How to make the folds: stratified, shuffled, round-robin or published. Default: "
        "stratified, with copies of a text together.",
    ),
    ("--hold-out FRACTION", float, "Test on this share of the data, such as 0.2, not on folds."),
    ("--test DATA", str, "Test on this data, not on folds."),
    ("--positive LABEL", str, "The positive class. Of three or more, test it against the rest."),
    ("--vary NAME=A,B", list[str], "Compare several values of a setting. Repeatable."),
    ("--significance TEST", str, "mcnemar (default), sign or permutation."),
    ("--f-beta B", float, "Also report Fβ."),
    ("--predictions FILE", list[Path], "Also score your own classifier's answers. Repeatable."),
)
_CHOOSING = topic(
    "Evaluation",
    ("--labelled N", int, "Hide all but N training labels."),
    ("--tune NAME=A,B", list[str], "Choose a setting by inner cross-validation. Repeatable."),
    (
        "--metric NAME",
        str,
        "What tuning, auto and the winner go by: accuracy (default), macro-f1 or mae.",
    ),
)
_FEW_LABELS = topic(
    "Few labels",
    ("--start-from MODEL", str, "Begin with english or a saved model; your labels correct it."),
    (
        "--encoder NAME",
        str,
        "Use a pretrained model's vectors: a Hub name, as in intfloat/e5-small-v2, or a folder.",
    ),
)
_CONFIDENCE = topic(
    "Confidence",
    (
        "--calibration/--no-calibration",
        bool,
        "Calibrate confidence on held-out rows (default), or keep the model's own.",
    ),
    ("--precision LABEL=P", str, "Set a threshold that gives LABEL this precision, as in neg=0.9."),
)
_FITTING = o.GROUPS + _CHOOSING + _FEW_LABELS + o.TEXT + o.SELECTION + o.SHAPING
_RUNNING = o.SEED + o.JOBS + o.SCHEDULER


def _complete_model(incomplete: str) -> list[str]:
    return [name for name in sentikit.model_names() if name.startswith(incomplete)]


@command(
    o.DATA,
    option(
        "--model -m MODEL",
        list[str],
        "A model with its settings, as in svm:C=10, or a saved one. Repeatable. "
        f"The names: {', '.join(sentikit.model_names())}.",
        autocompletion=_complete_model,
    ),
    option("--report DIR", Path, "Write a report into this folder."),
    option("--title TEXT", str, "The report's title."),
    option("--author TEXT", str, "The report's author."),
    option("--brief", bool, "Keep the report to two printed pages."),
    option("--no-excerpts", bool, "Keep the documents' text out of the report."),
    shared=_EVALUATION + _FITTING + o.READING + _RUNNING,
)
def evaluate(
    json: bool, model: list[str] | None = None, report: Path | None = None, **options: Any
) -> None:
    """Compare models, and write a report.

    Example: sentikit evaluate sample -m logistic -m nbsvm --report my-report
    """
    layout = {name: options.pop(name) for name in ("title", "author", "brief") if name in options}
    excerpts = not options.pop("no_excerpts", False)
    if report is not None:
        from sentikit._support.report_folder import check_folder

        check_folder(report)
    elif layout:
        raise InputError(
            "--title, --author and --brief are for the report.", fix="Add --report DIR."
        )
    if re.fullmatch(r"0?\.\d+", test := str(options.get("test"))) and not Path(test).exists():
        raise InputError(
            "--test takes a file or folder.", fix=f"To test on that share, use --hold-out {test}."
        )
    with connected(options) as given:
        evaluation = sentikit.evaluate(models=model, report_folder=report, **given)
    if report is not None:
        typed = shlex.join(["sentikit", *sys.argv[1:]])
        page = evaluation.write_report(report, excerpts=excerpts, command=typed, **layout)
        note(f"Wrote {page} and {page.with_suffix('.html')}")
        note(f"Write your own sections in {report / 'my-text.md'}; the next run includes them.")
    if json:
        print_result(evaluation, json)
    else:
        print(evaluation.summary())


@command(
    o.DATA,
    option("--output -o FILE", Path, "Where to save the model.", required=True),
    option(
        "--model -m MODEL",
        str,
        "As for evaluate. Default: auto, which cross-validates several; with --scheduler, nbsvm.",
        autocompletion=_complete_model,
    ),
    shared=_FITTING + _CONFIDENCE + o.READING + _RUNNING,
)
def train(json: bool, output: Path, **options: Any) -> None:
    """Train a model, and save it.

    Example: sentikit train sample -o reviews.sentikit
    """
    check_model_output(output)
    with connected(options) as given:
        trained = sentikit.train(**given)
    trained.save(output)
    print_result(sentikit.inspect(trained), json)


def check_model_output(path: Path) -> None:
    """Like `check_output`, but also refuse to replace anything except a model or an empty file."""
    check_output(path, editable=False)
    with not_inputs():
        if path.is_file() and path.stat().st_size and not looks_like_model(path):
            raise InputError(
                f"Cannot write {path}: it exists, and is not a sentikit model.",
                fix="Choose another name for the model, or remove that file first.",
            )
