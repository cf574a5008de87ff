"""`sentikit separable`."""

from typing import Annotated

import typer

from sentikit.cli import options as o
from sentikit.cli.command import Given, command
from sentikit.cli.printing import print_json, say
from sentikit.cli.reading import READING


@command(o.SELECTION, o.SHAPING, o.TEXT, READING, o.JOBS)
def separable(
    options: Given,
    data: o.Data,
    pairs: Annotated[
        bool, typer.Option("--pairs", metavar="", help="Also test each pair of classes.")
    ] = False,
    json: o.Json = False,
) -> None:
    """Test which classes are linearly separable.

    Example: sentikit separable iris --pairs --map poly2
    """
    import sentikit

    result = sentikit.separable(data, pairs=pairs, **options)
    if json:
        print_json(result.to_dict())
        return
    print(f"{result!r}\n")
    for line in result.notes:
        say(line)
    say("--json gives each hyperplane in full.")
