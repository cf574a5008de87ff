"""`sentikit predict`."""

import sys
from collections.abc import Iterable
from inspect import signature
from math import isnan
from pathlib import Path
from shutil import get_terminal_size
from textwrap import indent
from typing import TYPE_CHECKING, Any

import sentikit
from sentikit._support.display import shorten, visible
from sentikit._support.progress import tell
from sentikit.cli import shared_options as o
from sentikit.cli.command import command, connected, option
from sentikit.errors import InputError

if TYPE_CHECKING:
    from sentikit import Answers


@command(
    option("DATA", str, "A file, folder or table; or - for standard input."),
    option("--text -t TEXT", list[str], "A text. Repeatable."),
    o.SAVED_MODEL,
    option(
        "--neutral/--no-neutral", bool, "Let a built-in model answer neutral (default), or not."
    ),
    option("--explain", bool, "Show the terms for and against."),
    option("--probabilities", bool, "Add one for each class."),
    option(
        "--abstain P",
        float,
        "Also give no label below this confidence. 0 labels every row, even a blank one.",
    ),
    option(
        "--output -o FILE",
        Path,
        "Write a .xlsx, .csv, .tsv, .jsonl or .parquet file; with --scheduler, a folder.",
    ),
    option(
        "--columns A,B",
        str,
        "Write only these columns, such as id,label. NEW=OLD renames one: Sentiment=label.",
    ),
    option("--keep-format", bool, "Keep the separator, encoding and columns of a CSV file."),
    shared=o.READING + o.JOBS + o.SCHEDULER,
)
def predict(
    json: bool, data: str | None = None, text: list[str] | None = None, **options: Any
) -> None:
    """Label new texts or rows.

    Example: sentikit predict -t "not bad at all" --explain
    """
    if (data is not None and text) or (data is None and not text and sys.stdin.isatty()):
        raise InputError(
            "Both DATA and -t were given." if text else "There is nothing to label.",
            fix='Give one of: a file or folder, -t "a text", or - to read standard input.',
        )
    data = None if data == "-" else data
    if "scheduler" in options:
        _predict_shards(data, json, options)
    elif "output" in options:
        _answer(data, text, options)
        if "model" not in options:
            tell(["The labels are from the built-in English model; -m names another."])
    else:
        columns, probabilities = options.pop("columns", None), options.pop("probabilities", False)
        answered = _answer(data, text, options)
        if json or columns is not None or not sys.stdout.isatty():
            blocks = (each.to_columns(columns, probabilities=probabilities) for each in answered)
            sentikit.print_rows(blocks, as_json=json)
        else:
            _show(answered, probabilities)


def _answer(
    data: str | None, texts: list[str] | None, options: dict[str, Any]
) -> Iterable["Answers"]:
    """Label DATA; or else the `texts`; or else standard input, a batch at a time."""
    if data is not None:
        return [sentikit.predict(data, **options)]
    options.pop("lines", None)
    if unused := options.keys() - signature(sentikit.predict_lines).parameters:
        raise InputError(
            f"--{min(unused).replace('_', '-')} is for a table, but here each line is a text.",
            fix="Give the table as a file.",
        )
    return sentikit.predict_lines(texts or sys.stdin.buffer, **options)


def _predict_shards(data: str | None, json: bool, options: dict[str, Any]) -> None:
    if data is None or "output" not in options:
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
    loaded = sentikit.load_model(options.pop("model", None), neutral=options.pop("neutral", None))
    with connected(options) as given:
        sentikit.predict_shards(data, loaded, format="jsonl" if json else None, **given)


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
