"""`sentikit inspect`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sentikit._support.progress import note
from sentikit.cli import options as o
from sentikit.cli.command import Given, command
from sentikit.cli.printing import print_json
from sentikit.cli.reading import READING

if TYPE_CHECKING:
    from sentikit import Model


@command([option for option in o.TEXT if option.name == "tokens"], READING)
def inspect(
    options: Given,
    data: Annotated[str, typer.Argument(metavar="DATA", help="Any data, or a model.")],
    words: Annotated[
        bool,
        typer.Option("--words", metavar="", help="Count words, and fit Zipf's and Heaps' laws."),
    ] = False,
    report: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write the word counts and their plots into this folder."),
    ] = None,
    json: o.Json = False,
) -> None:
    """Show what was read and what was assumed, or what a model is.

    Example: sentikit inspect reviews.csv --label-column stars
    """
    import sentikit

    inspection = sentikit.inspect(data, words=words or report is not None, **options)
    if json:
        print_json(inspection.to_dict())
    else:
        print(repr(inspection))
    if report is not None:
        page = inspection.write_report(report)
        note(f"Wrote {page} and {page.with_suffix('.html')}")


def show_model(model: "Model", *, json: bool) -> None:
    """Print what `model` is, and what it was trained on."""
    import sentikit

    if json:
        print_json(sentikit.inspect(model).to_dict())
    else:
        print(repr(model))
