"""`sentikit predict`."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from math import isnan
from pathlib import Path
from shutil import get_terminal_size
from textwrap import indent
from typing import TYPE_CHECKING, Annotated, Any

import typer

import sentikit
from sentikit._io.escape import visible
from sentikit._io.progress import note
from sentikit._io.rows import check_format, print_rows, write_rows
from sentikit._io.tables import counted, shorten
from sentikit._settings import check_settings
from sentikit.cli import options as o
from sentikit.cli.command import Given, command
from sentikit.cli.printing import check_output
from sentikit.cli.reading import READING
from sentikit.errors import InputError, some
from sentikit.model.rows import as_rows, column_names

if TYPE_CHECKING:
    from sentikit import Answers, Dataset

_MODEL = "A saved model, or the built-in english (default) or english-large."
_OUTPUT = "Write a .xlsx, .csv, .tsv, .jsonl or .parquet file; with --scheduler, a folder."
_COLUMNS = "Write only these columns, such as id,label."
_NEUTRAL = "Whether a built-in model may answer neutral, as it does by default."
_ABSTAIN = "Also give no label below this confidence. 0 labels every row, even a blank one."
_KEEP_FORMAT = "Write a CSV file with the input's own separator, encoding and columns."


def _flag(name: str, help: str) -> Any:
    return typer.Option(name, metavar="", help=help)


@command(READING, o.JOBS, o.SCHEDULER)
def predict(
    options: Given,
    data: Annotated[
        str | None,
        typer.Argument(metavar="DATA", help="A file, folder or table; or - for standard input."),
    ] = None,
    texts: Annotated[
        list[str] | None, typer.Option("--text", "-t", metavar="TEXT", help="A text. Repeatable.")
    ] = None,
    model: Annotated[
        Path | None, typer.Option("--model", "-m", metavar="MODEL", help=_MODEL)
    ] = None,
    neutral: Annotated[bool | None, _flag("--neutral/--no-neutral", _NEUTRAL)] = None,
    explain: Annotated[bool, _flag("--explain", "Show the terms for and against.")] = False,
    probabilities: Annotated[bool, _flag("--probabilities", "Add one for each class.")] = False,
    abstain: Annotated[float | None, typer.Option(metavar="P", help=_ABSTAIN)] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help=_OUTPUT)
    ] = None,
    columns: Annotated[str | None, typer.Option(metavar="A,B", help=_COLUMNS)] = None,
    keep_format: Annotated[bool, _flag("--keep-format", _KEEP_FORMAT)] = False,
    json: o.Json = False,
) -> None:
    """Label new texts or rows.

    Example: sentikit predict -t "not bad at all" --explain
    """
    names = column_names(columns)
    asked: Given = {"neutral": neutral, "abstain": abstain, "explain": explain}
    shape: Given = {"probabilities": probabilities, "columns": names or None}
    from_file = data not in (None, "-")
    _check_source(data, texts, keep_format and not from_file)
    if "scheduler" in options:
        _predict_shards(data, model, output, json, keep_format, options | asked | shape)
        return
    if data is not None and from_file:
        asked |= {"output": output, "keep_format": keep_format, **(shape if output else {})}
        answered: Iterable[Answers] = [sentikit.predict(data, model, **asked, **options)]
    else:
        answered = _answer_lines(model, texts, options, **asked)

    blocks = (
        as_rows(_inputs(a), a, keep_input=bool(output), probabilities=probabilities, columns=names)
        for a in answered
    )
    if output is not None:
        if not from_file:
            check_format(output)
            check_output(output)
            write_rows(output, blocks)
        default = ", labelled by the built-in English model; -m names another."
        note(f"Wrote {output}{default if model is None else ''}")
    elif json or names or not sys.stdout.isatty():
        print_rows(blocks, as_json=json)
    else:
        _show(answered, probabilities)


def _check_source(data: str | None, texts: list[str] | None, needs_file: bool) -> None:
    if (data is not None and texts) or (data is None and not texts and sys.stdin.isatty()):
        raise InputError(
            "Both DATA and -t were given." if texts else "There is nothing to label.",
            fix='Give one of: a file or folder, -t "a text", or - to read standard input.',
        )
    if needs_file:
        raise InputError(
            "--keep-format is for a table, but here each line is a text.",
            fix="Give the table as a file.",
        )


def _predict_shards(
    data: str | None, model: Path | None, folder: Path | None, json: bool, keep_format: bool,
    options: Given,
) -> None:  # fmt: skip
    from sentikit.data.names import is_table_file

    if data is None or data == "-" or folder is None:
        raise InputError(
            "With --scheduler, predict reads shards and writes a folder of them.",
            fix="Give DATA and -o FOLDER, and neither -t nor standard input.",
        )
    ending = folder.suffix.lower()  # A folder that is named like a table holds such shards.
    if is_table_file(folder.name):
        check_format(folder)
    if keep_format or ending in (".xlsx", ".parquet"):
        raise InputError(
            f"{'--keep-format' if keep_format else f'Writing {ending}'} does not work with "
            "--scheduler, which writes shards of plain CSV, TSV or JSON Lines.",
            fix="Leave out one of the two.",
        )
    format = "jsonl" if json or "json" in ending else "tsv" if ending == ".tsv" else "csv"
    loaded = sentikit.load_model(model, neutral=options.pop("neutral"))
    with o.connected(options) as given:
        written = sentikit.predict_shards(data, loaded, folder, format=format, **given)
    note(f"Wrote {counted(len(written), 'shard')} in {folder}")


def _answer_lines(
    path: Path | None, texts: list[str] | None, options: Given, *, neutral: bool | None,
    abstain: float | None, explain: bool,
) -> Iterator["Answers"]:  # fmt: skip
    """Answer `texts`, or else the lines of standard input as they arrive."""
    check_settings(abstain=abstain or 0, jobs=(jobs := options.get("jobs")))
    model = sentikit.load_model(path, neutral=neutral)
    if [column.kind for column in model.columns] != ["text"]:
        raise InputError(
            f"This model takes the columns {some(c.name for c in model.columns)}, not a text.",
            fix="Give it a table with those columns.",
        )
    if unused := options.keys() - {"encoding", "lines", "jobs"}:
        raise InputError(
            f"--{min(unused).replace('_', '-')} is for a table, but here each line is a text.",
            fix="Give the table as a file.",
        )
    done = 0
    for lines in [texts] if texts else _standard_input(options.get("encoding")):
        ids = [str(done + line) for line in range(1, len(lines) + 1)]
        answers = model.answer(lines, abstain=abstain, explain=explain, jobs=jobs)
        yield replace(answers, inputs=sentikit.Dataset(lines, [""] * len(lines), ids))
        done += len(lines)


def _standard_input(encoding: str | None) -> Iterator[list[str]]:
    """Yield at least one batch of lines, so that even no input gets a header."""
    from sentikit.data.inputs import stream_lines

    batches = stream_lines(sys.stdin.buffer, encoding)
    yield next(batches, [])
    yield from batches


def _inputs(answers: "Answers") -> "Dataset":
    assert answers.inputs is not None
    return answers.inputs


def _show(answered: Iterable["Answers"], probabilities: bool) -> None:
    """Print a table a row at a time, so its columns are set before the rows are known."""
    for number, answers in enumerate(answered):
        inputs, width = _inputs(answers), max(len("(no known terms)"), *map(len, answers.classes))
        titles = ["Confidence", *(f"{label:>6}" for label in answers.classes if probabilities)]
        header = "  ".join([f"{'Label':{width}}", *titles, ""])
        room = max(get_terminal_size().columns - len(header) - 1, 20)
        if not number:
            print(visible(f"{header}Input"))
        for row, confidence in enumerate(answers.confidence):
            named, shares = answers.shown_label(row), (confidence, *answers.probabilities[row])
            cells = [
                " " * len(title) if isnan(confidence) else f"{p:{len(title)}.1%}"
                for title, p in zip(titles, shares, strict=False)
            ]
            text = inputs.samples[row] if isinstance(inputs.samples, list) else ""
            text = text if inputs.ids[row].isdecimal() and text else f"{inputs.ids[row]}: {text}"
            print(visible("  ".join([f"{named:{width}}", *cells, shorten(text, room)])), flush=True)
            if answers.explanations and answers.explanations[row]:
                print(indent(f"\n{answers.explanations[row]!r}\n", "    "))
