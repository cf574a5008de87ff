"""`sentikit weights`."""

from typing import Annotated

import typer

import sentikit
from sentikit.cli import options as o
from sentikit.cli.command import Given, command
from sentikit.cli.printing import print_json, say

_TOP = "The number of terms to list for each class. Default: 10."
_TERM = "Show this word or phrase instead, for every class. Repeatable."


@command()
def weights(
    _: Given,
    model: Annotated[str, typer.Argument(metavar="MODEL", help="A saved or built-in model.")],
    top: Annotated[int | None, typer.Option(metavar="N", help=_TOP)] = None,
    terms: Annotated[list[str] | None, typer.Option("--term", metavar="WORD", help=_TERM)] = None,
    json: o.Json = False,
) -> None:
    """List the terms that count most for each class of a model.

    Example: sentikit weights english --term dull --term "not bad"
    """
    result = sentikit.weights(model, top=top, terms=terms or ())
    if json:
        print_json(result.to_dict())
    else:
        print(f"{result!r}\n")
        say("A weight is how much more the term counts for that class than for the others.")
