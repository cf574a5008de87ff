"""`sentikit predict`."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from shutil import get_terminal_size
from textwrap import indent
from typing import TYPE_CHECKING, Annotated

import typer

from sentikit._io.escape import visible
from sentikit._io.progress import note, tell
from sentikit._io.rows import check_format, print_rows, write_rows
from sentikit._io.tables import shorten
from sentikit._settings import check_settings
from sentikit.cli import options as o
from sentikit.cli.command import Given, command
from sentikit.cli.printing import check_output
from sentikit.cli.reading import READING
from sentikit.errors import InputError, some

if TYPE_CHECKING:
    from sentikit import Dataset, Model
    from sentikit.model.answers import Answers

_OUTPUT = "Write a .csv, .tsv or .jsonl file; with --scheduler, a folder of them."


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
        Path | None,
        typer.Option("--model", "-m", metavar="FILE", help="Default: the built-in English model."),
    ] = None,
    explain: Annotated[
        bool, typer.Option("--explain", metavar="", help="Show the terms for and against.")
    ] = False,
    abstain: Annotated[
        float, typer.Option(metavar="P", help="Withhold a label below this confidence.")
    ] = 0.0,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help=_OUTPUT),
    ] = None,
    json: o.Json = False,
) -> None:
    """Label new texts or rows.

    Example: sentikit predict -t "not bad at all" --explain
    """
    from sentikit import load_model, predict_shards
    from sentikit.model.rows import as_rows

    if "scheduler" in options:
        if data in (None, "-") or texts or output is None:
            raise InputError(
                "With --scheduler, predict reads shards and writes a folder of them.",
                fix="Give DATA and -o FOLDER, and neither -t nor standard input.",
            )
        loaded, format = load_model(model), _shard_format(output, json)
        with o.connected(options) as given:
            asked = {"format": format, "abstain": abstain, "explain": explain, **given}
            written = predict_shards(str(data), loaded, output, **asked)
        note(f"Wrote {len(written):,} shard{'s' * (len(written) > 1)} in {output}")
        return
    jobs = options.pop("jobs", None)
    check_settings(abstain=abstain, jobs=jobs)
    if output is not None:
        check_format(output)
        check_output(output, data, model)
    loaded = load_model(model)
    answered = (
        (inputs, loaded.answer(inputs.samples, abstain=abstain, explain=explain, jobs=jobs))
        for inputs in _inputs(loaded, data, texts or [], options)
    )
    if output is not None:
        write_rows(output, (as_rows(*pair, keep_input=True) for pair in answered))
        note(f"Wrote {output}")
    elif json or not sys.stdout.isatty():
        print_rows((as_rows(*pair, keep_input=False) for pair in answered), as_json=json)
    else:
        _show(answered, loaded.labels)


def _shard_format(folder: Path, json: bool) -> str:
    """A folder that is named like a table holds shards in that format."""
    from sentikit.data.names import is_table_file

    if is_table_file(folder.name):
        check_format(folder)
    ending = folder.suffix.lower()
    return "jsonl" if json or "json" in ending else "tsv" if ending == ".tsv" else "csv"


def _inputs(
    model: "Model", data: str | None, texts: list[str], options: Given
) -> Iterator["Dataset"]:
    """Yield what there is to label; standard input, as it arrives."""
    from sentikit import Dataset
    from sentikit.data.inputs import read_inputs, stream_lines

    columns = model.columns
    if (data is not None and texts) or (data is None and not texts and sys.stdin.isatty()):
        raise InputError(
            "Both DATA and -t were given." if texts else "There is nothing to label.",
            fix='Give one of: a file or folder, -t "a text", or - to read standard input.',
        )
    if data not in (None, "-"):
        inputs = read_inputs(data, columns, **options)
        tell(inputs.notes)
        yield inputs
        return
    if [column.kind for column in columns] != ["text"]:
        raise InputError(
            f"This model takes the columns {some(column.name for column in columns)}, not a text.",
            fix="Give it a table with those columns.",
        )
    if unused := options.keys() - {"encoding", "lines"}:
        raise InputError(
            f"--{min(unused).replace('_', '-')} is for a table, but here each line is a text.",
            fix="Give the table as a file.",
        )
    done = 0
    for lines in [texts] if texts else stream_lines(sys.stdin.buffer, options.get("encoding")):
        yield Dataset(
            lines, [""] * len(lines), [str(done + line) for line in range(1, len(lines) + 1)]
        )
        done += len(lines)
    if not done:
        yield Dataset([], [], [])


def _show(answered: Iterable[tuple["Dataset", "Answers"]], labels: Sequence[str]) -> None:
    """Print a table a row at a time, so its columns are set before the rows are known."""
    width = max(len("(abstain)"), *map(len, labels))
    room = max(get_terminal_size().columns - width - 15, 20)
    for number, (inputs, answers) in enumerate(answered):
        if not number:  # After any notes on reading.
            print(f"{'Label':{width}}  Confidence  Input")
        for row, label in enumerate(answers.labels):
            named = label if isinstance(label, str) else ", ".join(label or ()) or "(none)"
            text = inputs.samples[row] if isinstance(inputs.samples, list) else ""
            text = "(no known terms) " * answers.no_known_terms[row] + text
            text = text if inputs.ids[row].isdecimal() and text else f"{inputs.ids[row]}: {text}"
            named = "(abstain)" if label is None else named
            line = f"{named:{width}}  {answers.confidence[row]:10.1%}  {shorten(text, room)}"
            print(visible(line), flush=True)
            if answers.explanations:
                print(indent(f"\n{answers.explanations[row]!r}\n", "    "))
