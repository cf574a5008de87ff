"""`sentikit predict`."""

import sys
from collections.abc import Iterable
from inspect import signature
from math import isnan
from pathlib import Path
from shutil import get_terminal_size
from textwrap import indent
from typing import TYPE_CHECKING, Annotated

import typer

import sentikit
from sentikit._support.display import counted, shorten, visible
from sentikit._support.progress import note
from sentikit.cli import shared_options as o
from sentikit.cli.command import Given, command
from sentikit.errors import InputError

if TYPE_CHECKING:
    from sentikit import Answers

_DATA = "A file, folder or table; or - for standard input."
_OUTPUT = "Write a .xlsx, .csv, .tsv, .jsonl or .parquet file; with --scheduler, a folder."
_COLUMNS = "Write only these columns, such as id,label. NEW=OLD renames one: Sentiment=label."
_NEUTRAL = "Whether a built-in model may answer neutral, as it does by default."
_ABSTAIN = "Also give no label below this confidence. 0 labels every row, even a blank one."
_KEEP_FORMAT = "Write a CSV file with the input's own separator, encoding and columns."


@command(o.READING, o.JOBS, o.SCHEDULER)
def predict(
    options: Given,
    data: Annotated[str | None, typer.Argument(metavar="DATA", help=_DATA)] = None,
    texts: Annotated[
        list[str] | None, typer.Option("--text", "-t", metavar="TEXT", help="A text. Repeatable.")
    ] = None,
    model: Annotated[Path | None, o.model(o.SAVED_MODEL)] = None,
    neutral: Annotated[bool | None, o.flag("--neutral/--no-neutral", _NEUTRAL)] = None,
    explain: Annotated[bool, o.flag("--explain", "Show the terms for and against.")] = False,
    probabilities: Annotated[bool, o.flag("--probabilities", "Add one for each class.")] = False,
    abstain: Annotated[float | None, typer.Option(metavar="P", help=_ABSTAIN)] = None,
    output: Annotated[Path | None, o.output(_OUTPUT)] = None,
    columns: Annotated[str | None, typer.Option(metavar="A,B", help=_COLUMNS)] = None,
    keep_format: Annotated[bool, o.flag("--keep-format", _KEEP_FORMAT)] = False,
    json: o.Json = False,
) -> None:
    """Label new texts or rows.

    Example: sentikit predict -t "not bad at all" --explain
    """
    if (data is not None and texts) or (data is None and not texts and sys.stdin.isatty()):
        raise InputError(
            "Both DATA and -t were given." if texts else "There is nothing to label.",
            fix='Give one of: a file or folder, -t "a text", or - to read standard input.',
        )
    shape: Given = {"probabilities": probabilities, "columns": columns}
    options |= {"neutral": neutral, "abstain": abstain, "explain": explain}
    if output is not None:
        options |= {"output": output, **shape}
    if keep_format:
        options["keep_format"] = True
    if "scheduler" in options:
        _predict_shards(data, model, json, options)
        return
    if data is None or data == "-":
        answered = _predict_lines(texts, model, options)
    else:
        answered = [sentikit.predict(data, model, **options)]

    if output is not None:
        default = ", labelled by the built-in English model; -m names another."
        note(f"Wrote {output}{default if model is None else ''}")
    elif json or columns is not None or not sys.stdout.isatty():
        sentikit.print_rows((answers.to_columns(**shape) for answers in answered), as_json=json)
    else:
        _show(answered, probabilities)


def _predict_lines(
    texts: list[str] | None, model: Path | None, options: Given
) -> Iterable["Answers"]:
    options.pop("lines", None)
    if unused := options.keys() - signature(sentikit.predict_lines).parameters:
        raise InputError(
            f"--{min(unused).replace('_', '-')} is for a table, but here each line is a text.",
            fix="Give the table as a file.",
        )
    return sentikit.predict_lines(texts or sys.stdin.buffer, model, **options)


def _predict_shards(data: str | None, model: Path | None, json: bool, options: Given) -> None:
    if data is None or data == "-" or "output" not in options:
        raise InputError(
            "With --scheduler, predict reads shards and writes a folder of them.",
            fix="Give DATA and -o FOLDER, and neither -t nor standard input.",
        )
    if "keep_format" in options:
        raise InputError(
            "--keep-format does not work with --scheduler, which writes shards of plain CSV, TSV "
            "or JSON Lines.",
            fix="Leave out one of the two.",
        )
    loaded = sentikit.load_model(model, neutral=options.pop("neutral"))
    with o.connected(options) as given:
        written = sentikit.predict_shards(data, loaded, format="jsonl" if json else None, **given)
    note(f"Wrote {counted(len(written), 'shard')} in {options['output']}")


def _show(answered: Iterable["Answers"], probabilities: bool) -> None:
    """Print a table a row at a time, so its columns are set before the rows are known."""
    for number, answers in enumerate(answered):
        inputs, classes = answers.inputs, list(map(str, answers.classes))
        assert inputs is not None
        width = max(len("(no known terms)"), *map(len, classes))
        titles = ["Confidence", *(f"{label:>6}" for label in classes if probabilities)]
        header = "  ".join([f"{'Label':{width}}", *titles, ""])
        room = max(get_terminal_size().columns - len(header) - 1, 20)
        if not number:
            print(visible(f"{header}Input"))
        for row, confidence in enumerate(answers.confidence):
            shares = zip(titles, (confidence, *answers.probabilities[row]), strict=False)
            cells = [" " * len(t) if isnan(confidence) else f"{p:{len(t)}.1%}" for t, p in shares]
            text = inputs.samples[row] if isinstance(inputs.samples, list) else ""
            if not text or not inputs.ids[row].isdecimal():  # A row's number would say nothing.
                text = f"{inputs.ids[row]}: {text}"
            line = "  ".join([f"{answers.shown_label(row):{width}}", *cells, shorten(text, room)])
            print(visible(line), flush=True)
            if answers.explanations and (explanation := answers.explanations[row]):
                print(indent(f"\n{explanation!r}\n", "    "))
