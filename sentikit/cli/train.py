"""`sentikit train`."""

from pathlib import Path
from typing import Annotated

import typer

from sentikit._support.progress import note
from sentikit.cli import options as o
from sentikit.cli.command import Given, command
from sentikit.cli.inspect import show_model
from sentikit.cli.printing import check_model_output
from sentikit.cli.reading import READING


@command(
    o.TEXT, o.SELECTION, o.SHAPING, o.FITTING, o.GROUPS, o.CONFIDENCE, READING, o.SEED, o.JOBS,
    o.SCHEDULER,
)  # fmt: skip
def train(
    options: Given,
    data: o.Data,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="Where to save the model.")
    ],
    model: Annotated[
        str | None,
        typer.Option(
            "--model", "-m", metavar="MODEL", autocompletion=o.model_names,
            help="As for evaluate. The default, auto, chooses by cross-validation; "
            "with --scheduler it is nbsvm.",
        ),
    ] = None,
    json: o.Json = False,
) -> None:  # fmt: skip
    """Train a model, and save it.

    Example: sentikit train sample -o reviews.sentikit
    """
    import sentikit

    check_model_output(output)
    with o.connected(options) as given:
        trained = sentikit.train(data, model, **given)
    trained.save(output)
    note(f"Wrote {output}")
    show_model(trained, json=json)
