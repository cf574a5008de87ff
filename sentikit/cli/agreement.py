"""`sentikit agreement`."""

from typing import Annotated

import typer

from sentikit.cli import options as o
from sentikit.cli.command import Given, command, topic
from sentikit.cli.printing import print_json
from sentikit.cli.reading import READING

_COLUMNS = topic(
    "Reading",
    feature_columns=(list[str], "--feature-column NAME", "Use only these columns. Repeatable."),
)
_RATERS = "Whether each rater has a column or a row, or each column counts one label."
_SHARED = ("id_column", "ignore_columns", "relabel", "encoding", "delimiter", "sheet")


@command(_COLUMNS, [option for option in READING if option.name in _SHARED])
def agreement(
    options: Given,
    table: Annotated[
        str, typer.Argument(metavar="TABLE", help="The label that each rater gave each item.")
    ],
    raters: Annotated[str | None, typer.Option(metavar="columns|rows|counts", help=_RATERS)] = None,
    json: o.Json = False,
) -> None:
    """Measure how far annotators agree, by Fleiss' and Cohen's kappa.

    Example: sentikit agreement votes.csv
    """
    import sentikit

    result = sentikit.agreement(table, raters, **options)
    if json:
        print_json(result.to_dict())
    else:
        print(repr(result))
