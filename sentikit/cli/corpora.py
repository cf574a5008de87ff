"""`sentikit corpora`."""

from typing import Annotated

import typer

import sentikit
from sentikit.cli import options as o
from sentikit.cli.command import Given, command
from sentikit.cli.printing import show


@command()
def corpora(
    options: Given,
    name: Annotated[
        str | None, typer.Argument(metavar="NAME", help="A corpus to download.")
    ] = None,
    json: o.Json = False,
) -> None:
    """List the named corpora, or download one.

    Example: sentikit corpora movie-reviews
    """
    show(sentikit.corpora(name), json=json)
