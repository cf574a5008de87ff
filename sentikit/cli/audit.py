"""`sentikit audit`."""

from pathlib import Path
from typing import Annotated

import typer

import sentikit
from sentikit._support.display import counted
from sentikit._support.progress import note
from sentikit.cli import options as o
from sentikit.cli.command import Given, command
from sentikit.cli.printing import print_json, say
from sentikit.cli.reading import READING

_TOP = "Keep the N most suspect. Default: all, of which the terminal shows 20."
_MODEL = "The model to train in each fold. Default: for text, a blend; otherwise auto."
_OUTPUT = "Write the suspects to a .xlsx, .csv, .tsv, .jsonl or .parquet file, to correct."


@command(READING, o.GROUPS, o.SEED, o.JOBS)
def audit(
    options: Given,
    data: o.Data,
    top: Annotated[int | None, typer.Option(metavar="N", help=_TOP)] = None,
    model: Annotated[
        str | None, typer.Option("--model", "-m", metavar="MODEL", help=_MODEL)
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help=_OUTPUT)
    ] = None,
    json: o.Json = False,
) -> None:
    """List the labels that are most likely to be wrong.

    Example: sentikit audit sample --top 5
    """
    result = sentikit.audit(data, top=top, model=model, output=output, **options)
    if output is not None:
        note(f"Wrote {output}")
    if json:
        print_json(result.to_dict())
        return
    if result.suspects:
        print(f"{result!r}\n")
    say(
        f"Trained on the other rows, the model disagrees with {result.disagreements:,} of "
        f"{counted(result.instances, 'label')}."
    )
    if result.suspects:
        say("Confidence is the estimated chance that the given label is wrong.")
