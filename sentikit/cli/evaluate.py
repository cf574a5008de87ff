"""`sentikit evaluate`."""

import re
import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

import sentikit
from sentikit._support.progress import note
from sentikit.cli import shared_options as o
from sentikit.cli.command import Given, command, print_json
from sentikit.errors import InputError

_BRIEF = "Keep the report to two printed pages."
_NO_EXCERPTS = "Keep the documents' text out of the report."
_MODELS = (
    "A model with its settings, as in svm:C=10, or a saved one. Repeatable. "
    f"The names: {', '.join(sentikit.model_names())}."
)


@command(
    o.EVALUATION, o.FITTING, o.TEXT, o.SELECTION, o.SHAPING, o.READING, o.SEED, o.JOBS, o.SCHEDULER
)
def evaluate(
    options: Given,
    data: o.Data,
    models: Annotated[list[str] | None, o.model(_MODELS, autocompletion=o.model_names)] = None,
    report: Annotated[Path | None, o.report("Write a report into this folder.")] = None,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="The report's title.")] = None,
    author: Annotated[str | None, typer.Option(metavar="TEXT", help="The report's author.")] = None,
    brief: Annotated[bool, o.flag("--brief", _BRIEF)] = False,
    no_excerpts: Annotated[bool, o.flag("--no-excerpts", _NO_EXCERPTS)] = False,
    json: o.Json = False,
) -> None:
    """Compare models, and write a report.

    Example: sentikit evaluate sample -m logistic -m nbsvm --report my-report
    """
    if report is not None:
        from sentikit._support.report_folder import check_folder

        check_folder(report)
    elif title or author or brief:
        raise InputError(
            "--title, --author and --brief are for the report.", fix="Add --report DIR."
        )
    if re.fullmatch(r"0?\.\d+", test := str(options.get("test"))) and not Path(test).exists():
        raise InputError(
            "--test takes a file or folder.", fix=f"To test on that share, use --hold-out {test}."
        )
    with o.connected(options) as given:
        evaluation = sentikit.evaluate(data, models, report_folder=report, **given)
    if report is not None:
        typed = shlex.join(["sentikit", *sys.argv[1:]])
        page = evaluation.write_report(
            report, excerpts=not no_excerpts, title=title, author=author, command=typed, brief=brief
        )
        note(f"Wrote {page} and {page.with_suffix('.html')}")
        note(f"Write your own sections in {report / 'my-text.md'}; the next run includes them.")
    if json:
        print_json(evaluation.to_dict())
    else:
        print(evaluation.summary())
