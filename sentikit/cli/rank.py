"""`sentikit rank`."""

from typing import Annotated

import typer

from sentikit.cli import options as o
from sentikit.cli.command import Given, command
from sentikit.cli.printing import print_json, say
from sentikit.cli.reading import READING


@command(o.TEXT, READING, o.JOBS, o.SCHEDULER)
def rank(
    options: Given,
    data: o.Data,
    by: Annotated[
        str, typer.Option(metavar="MEASURE", help="chi2 (chi-squared) or mi (mutual information).")
    ] = "chi2",
    top: Annotated[
        int, typer.Option(metavar="N", help="The number of terms to list for each class.")
    ] = 20,
    show: Annotated[
        str | None, typer.Option(metavar="TERM", help="Show the calculation for this term.")
    ] = None,
    json: o.Json = False,
) -> None:
    """List the terms most associated with each class.

    Example: sentikit rank sample --by mi --top 10
    """
    import sentikit

    with o.connected(options) as given:
        ranking = sentikit.rank(data, by, top=top, show=show, **given)
    if json:
        print_json(ranking.to_dict())
    elif show is not None:
        print(ranking[0].working())
    else:
        print(f"{ranking!r}\n")
        say(
            "Of the instances with the term, A are in the class and B are not. Of those without "
            "it, C are in the class and D are not."
        )
