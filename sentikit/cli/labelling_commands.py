"""The commands `train`, `weights`, `audit` and `agreement`."""

from pathlib import Path
from typing import Annotated

import typer

import sentikit
from sentikit._support.files import check_output
from sentikit._support.model_signature import looks_like_model
from sentikit._support.progress import note
from sentikit._support.protection import not_inputs
from sentikit.cli import shared_options as o
from sentikit.cli.command import Given, command, show, topic
from sentikit.errors import InputError

_TRAINED = "As for evaluate. Default: auto, which cross-validates several; with --scheduler, nbsvm."
_TOP_TERMS = "The number of terms to list for each class. Default: 10."
_TERM = "Show this word or phrase instead, for every class. Repeatable."
_TOP_SUSPECTS = "Keep the N most suspect. Default: all, of which the terminal shows 20."
_AUDITOR = "The model to train in each fold. Default: for text, a blend; otherwise auto."
_SUSPECTS = "Write the suspects to a .xlsx, .csv, .tsv, .jsonl or .parquet file, to correct."
_RATINGS = "The label that each rater gave each item."
_RATERS = "Whether each rater has a column or a row, or each column counts one label."
_COLUMNS = topic(
    "Reading",
    feature_columns=(list[str], "--feature-column NAME", "Use only these columns. Repeatable."),
)
_SHARED = ("id_column", "ignore_columns", "relabel", "encoding", "delimiter", "sheet")


@command(
    o.TEXT, o.SELECTION, o.SHAPING, o.FITTING, o.GROUPS, o.CONFIDENCE, o.READING, o.SEED, o.JOBS,
    o.SCHEDULER,
)  # fmt: skip
def train(
    options: Given,
    data: o.Data,
    output: Annotated[Path, o.output("Where to save the model.")],
    model: Annotated[str | None, o.model(_TRAINED, autocompletion=o.model_names)] = None,
    json: o.Json = False,
) -> None:
    """Train a model, and save it.

    Example: sentikit train sample -o reviews.sentikit
    """
    check_model_output(output)
    with o.connected(options) as given:
        trained = sentikit.train(data, model, **given)
    trained.save(output)
    note(f"Wrote {output}")
    show(sentikit.inspect(trained), json)


def check_model_output(path: Path) -> None:
    """Like `check_output`, but also refuse to replace anything except a model or an empty file."""
    check_output(path, editable=False)
    with not_inputs():
        if path.is_file() and path.stat().st_size and not looks_like_model(path):
            raise InputError(
                f"Cannot write {path}: it exists, and is not a sentikit model.",
                fix="Choose another name for the model, or remove that file first.",
            )


@command()
def weights(
    _: Given,
    model: Annotated[str, typer.Argument(metavar="MODEL", help="A saved or built-in model.")],
    top: Annotated[int | None, typer.Option(metavar="N", help=_TOP_TERMS)] = None,
    terms: Annotated[list[str] | None, typer.Option("--term", metavar="WORD", help=_TERM)] = None,
    json: o.Json = False,
) -> None:
    """List the terms that count most for each class of a model.

    Example: sentikit weights english --term dull --term "not bad"
    """
    result = sentikit.weights(model, top=top, terms=terms or ())
    key = "A weight is how much more the term counts for that class than for the others."
    show(result, json, key)


@command(o.READING, o.GROUPS, o.SEED, o.JOBS)
def audit(
    options: Given,
    data: o.Data,
    top: Annotated[int | None, typer.Option(metavar="N", help=_TOP_SUSPECTS)] = None,
    model: Annotated[str | None, o.model(_AUDITOR)] = None,
    output: Annotated[Path | None, o.output(_SUSPECTS)] = None,
    json: o.Json = False,
) -> None:
    """List the labels that are most likely to be wrong.

    Example: sentikit audit sample --top 5
    """
    result = sentikit.audit(data, top=top, model=model, output=output, **options)
    if output is not None:
        note(f"Wrote {output}")
    show(result, json)


@command(_COLUMNS, [option for option in o.READING if option.name in _SHARED])
def agreement(
    options: Given,
    table: Annotated[str, typer.Argument(metavar="TABLE", help=_RATINGS)],
    raters: Annotated[str | None, typer.Option(metavar="columns|rows|counts", help=_RATERS)] = None,
    json: o.Json = False,
) -> None:
    """Measure how far annotators agree, by Fleiss' and Cohen's kappa.

    Example: sentikit agreement votes.csv
    """
    show(sentikit.agreement(table, raters, **options), json)
