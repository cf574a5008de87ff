"""`sentikit inspect`."""

from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING, Annotated

import typer

from sentikit._io.tables import TextTable, percent, shorten
from sentikit.cli import options as o
from sentikit.cli.command import Given, command
from sentikit.cli.printing import print_json, say
from sentikit.cli.reading import READING
from sentikit.errors import some

if TYPE_CHECKING:
    from sentikit import Dataset, Model

_EXAMPLES, _CLASSES = 4, 30


@command(READING)
def inspect(
    options: Given,
    data: Annotated[str, typer.Argument(metavar="DATA", help="Any data, or a saved model.")],
    json: o.Json = False,
) -> None:
    """Show what was read and what was assumed, or what a model is.

    Example: sentikit inspect reviews.csv --label-column stars
    """
    import sentikit
    from sentikit.model.signature import looks_like_model

    if data.endswith(".sentikit") or looks_like_model(Path(data)):
        show_model(sentikit.load_model(data), json=json)
    elif json:
        print_json(sentikit.load(data, **options).summary())
    else:
        _show_data(sentikit.load(data, **options))


def show_model(model: "Model", *, json: bool) -> None:
    """Print what `model` is, and what it was trained on."""
    if json:
        print_json({"kind": "model", "labels": model.labels, **model.about})
    else:
        print(repr(model))


def _show_data(data: "Dataset") -> None:
    summary = data.summary()
    say(f"{data.name}: {data.layout}; {data.kind} data")
    tested = f" ({len(data.test):,} of them for testing)" if data.test is not None else ""
    say(
        f"Instances: {summary['instances']:,} labelled{tested}, "
        f"{data.unlabelled.count:,} unlabelled"
    )
    for kind in dict.fromkeys(column.kind for column in data.columns):
        say(f"{kind.title()} columns: {some(c.name for c in data.columns if c.kind == kind)}", "  ")

    samples, ids = (data.samples, data.ids) if len(data) else data.unlabelled.read()
    if data.kind == "text" and ids:
        lengths = list(map(len, samples))
        say(
            f"Characters in a text: {min(lengths):,} to {max(lengths):,}, "
            f"median {median(lengths):,.0f}"
        )
    counts = list(summary["classes"].items())
    if counts:
        rows = [[label, f"{n:,}", percent(n / summary["instances"])] for label, n in counts]
        more = [[f"and {len(rows) - _CLASSES} more", "", ""]] * (len(rows) > _CLASSES)
        print(
            "\n" + TextTable(["Class", "Instances", "Share"], rows[:_CLASSES] + more, "lrr").text()
        )

    rows = []
    for row in range(0, len(ids), max(-(-len(ids) // _EXAMPLES), 1)):
        sample = samples[[row]].toarray()[0] if hasattr(samples, "toarray") else samples[row]
        text = sample if isinstance(sample, str) else ", ".join(map(str, sample[:40]))
        label = data.labels[row] if len(data) else ""
        rows.append(
            [ids[row], label if isinstance(label, str) else ", ".join(label), shorten(text, 100)]
        )
    print("\n" + TextTable(["Id", "Label", "Instance"], rows, "lll").text())
    if data.notes or data.citation:
        print()
    for note in data.notes:
        say(f"Note: {note}", "  ")
    if data.citation:
        say(f"Source: {data.citation}", "  ")
