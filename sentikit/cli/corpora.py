"""`sentikit corpora`."""

from typing import Annotated

import typer

from sentikit._support.display import TextTable
from sentikit.cli import options as o
from sentikit.cli.command import Given, command
from sentikit.cli.printing import print_json, say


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
    from sentikit.data.sources.catalogue import entries, fetch

    if name is not None:
        fetch(name)
    listed = [corpus for corpus in entries() if name in (None, corpus.name)]
    if json:
        facts = ("name", "description", "size", "terms", "citation")
        rows = [
            {k: getattr(c, k) for k in facts} | {"path": c.path and str(c.path)} for c in listed
        ]
        print_json({"corpora": rows})
    elif name is None:
        cells = [[c.name, c.description, c.size, "yes" if c.path else "no"] for c in listed]
        print(TextTable(["Name", "What it is", "Size", "Here"], cells, "llll").text())
    else:
        print(f"{name} is at {listed[0].path}")
        say(f"Layout: {listed[0].layout}", "  ")
        if listed[0].folds:
            say(f"Folds: {listed[0].folds}", "  ")
        say(f"Terms: {listed[0].terms}", "  ")
        say(f"Cite: {listed[0].citation}", "  ")
