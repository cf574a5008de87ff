"""`sentikit evaluate`."""

import shlex
import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from sentikit._io.progress import note
from sentikit.cli import options as o
from sentikit.cli.command import Given, command
from sentikit.cli.printing import print_json, say
from sentikit.cli.reading import READING
from sentikit.cli.start_up import import_scikit_learn
from sentikit.errors import InputError
from sentikit.training.names import MODEL_CLASSES

_MODELS = (
    "A model with its settings, as in svm:C=10, or a saved one. Repeatable. "
    f"The names: {', '.join(MODEL_CLASSES)}."
)


@command(
    o.EVALUATION, o.FITTING, o.TEXT, o.SELECTION, o.SHAPING, READING, o.SEED, o.JOBS, o.SCHEDULER
)
def evaluate(
    options: Given,
    data: o.Data,
    models: Annotated[
        list[str] | None,
        typer.Option("--model", "-m", metavar="MODEL", help=_MODELS, autocompletion=o.model_names),
    ] = None,
    report: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write a report into this folder.")
    ] = None,
    no_excerpts: Annotated[
        bool,
        typer.Option(
            "--no-excerpts", metavar="", help="Keep the documents' text out of the report."
        ),
    ] = False,
    json: o.Json = False,
) -> None:
    """Compare models, and write a report.

    Example: sentikit evaluate sample -m logistic -m nbsvm --report my-report
    """
    import sentikit

    if report is not None and "scheduler" in options:
        raise InputError(
            "--report needs the texts, which stay on the workers with --scheduler.",
            fix="Use --json for the scores, or report on a sample without --scheduler.",
        )
    if report is not None:
        from sentikit.report.folder import check_folder

        check_folder(report)
    import_scikit_learn()
    with o.connected(options) as given:
        evaluation = sentikit.evaluate(data, models, **given)
    from sentikit.evaluation import headline

    results = evaluation._results
    if report is not None:
        typed = shlex.join(["sentikit", *sys.argv[1:]])
        written = replace(evaluation, _command=typed).write_report(report, excerpts=not no_excerpts)
        note(f"Wrote {written}")
    if json:
        print_json(evaluation.to_dict())
        return
    size, classes = results.data.summary()["instances"], len(results.labels)
    say(f"{results.data.name}: {size:,} instances, {classes} classes; {results.split.describe()}.")
    print(f"\n{evaluation!r}\n")
    say(headline.verdict(results))
    for line in headline.closest_pair(results) + headline.choices(results):
        say(line, "  ")
    for check in results.checks:
        if check.status == "warn":
            say(f"Warning: {check.message}", "  ")
