"""The options that commands share, by topic. A command takes a topic as one dict."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, TypeAlias

import typer

from sentikit import _progress
from sentikit._escape import visible
from sentikit.errors import InputError
from sentikit.recipes.names import MODEL_CLASSES

Given: TypeAlias = dict[str, Any]  # The options of a topic that were typed.
Command: TypeAlias = Callable[..., None]

Data = Annotated[
    str,
    typer.Argument(
        metavar="DATA",
        help="A folder, table or archive; sample, iris, digits, movie-reviews or imdb; or hf:ID.",
    ),
]
Json = Annotated[
    bool, typer.Option("--json", metavar="", help="Print JSON.", rich_help_panel="Running")
]


def _topic(title: str, **options: tuple[Any, str, str]) -> list[inspect.Parameter]:
    """Each option is (type, its flag and the word for its value, help)."""
    parameters = []
    for name, (kind, usage, help) in options.items():
        flag, _, word = usage.partition(" ")
        option = typer.Option(flag, metavar=word, help=help, rich_help_panel=title)
        parameters.append(
            inspect.Parameter(
                name, inspect.Parameter.KEYWORD_ONLY, default=None,
                annotation=Annotated[kind | None, option],
            )
        )  # fmt: skip
    return parameters


READING = _topic(
    "Reading",
    text_column=(
        list[str],
        "--text-column NAME",
        "The text's column: a name, or a position from 1.",
    ),
    label_column=(str, "--label-column NAME", "The label's column."),
    feature_columns=(list[str], "--feature-column NAME", "A column to use. Repeatable."),
    ignore_columns=(list[str], "--ignore-column NAME", "A column to leave out. Repeatable."),
    label_file=(Path, "--label-file FILE", "The labels of a folder of texts."),
    lines=(bool, "--lines", "Each line is a text, and each file a class."),
    label_separator=(str, "--label-separator TEXT", "What parts an instance's several labels."),
    relabel=(list[str], "--relabel OLD=NEW", "Merge or drop labels: 1..2=neg, 3=. Repeatable."),
    encoding=(str, "--encoding NAME", "Such as utf-8 or cp1251."),
    delimiter=(str, "--delimiter CHAR", "What parts the cells of a row."),
    sheet=(str, "--sheet NAME", "A workbook's sheet."),
)
TEXT = _topic(
    "Text features",
    tokens=(str, "--tokens KIND", "words (default), whitespace, treebank, tweet or characters."),
    ngrams=(str, "--ngrams RANGE", "1 (default), 2, 1-2 or 1-3."),
    weight=(str, "--weight KIND", "presence (default), count or tfidf."),
    min_df=(int, "--min-df N", "Keep terms that stand in N training texts or more."),
    stem=(str, "--stem LANGUAGE", "Stem the words: english, porter, german ..."),
    negation=(bool, "--negation", "Mark the words after a negator."),
    stop_words=(Path, "--stop-words FILE", "Drop the words that this file lists."),
)
SELECTION = _topic(
    "Any features",
    select=(str, "--select MEASURE", "Rank by chi2 (default) or mi, for --keep."),
    keep=(int, "--keep K", "Keep the K best features."),
)
SHAPING = _topic(
    "Any features",
    reduce=(int, "--reduce N", "Combine the features into N, by PCA or SVD."),
    map=(str, "--map poly2", "Add the products of all pairs of features."),
    scale=(bool, "--scale/--no-scale", "Standardise numbers. Default: if the model needs it."),
)
SEED = _topic("Running", seed=(int, "--seed N", "For folds, samples and shuffles. Default: 0."))
JOBS = _topic(
    "Running", jobs=(int, "--jobs N", "How many threads, or local workers. Default: all cores.")
)
SCHEDULER = _topic(
    "Running",
    scheduler=(str, "--scheduler local|ADDRESS", "Work through shards with Dask, in parts."),
)
FITTING = _topic(
    "Evaluation",
    labelled=(int, "--labelled N", "Hide all but N training labels."),
    tune=(list[str], "--tune NAME=A,B", "Choose a setting by inner cross-validation. Repeatable."),
)
EVALUATION = _topic(
    "Evaluation",
    folds=(int, "--folds N", "Default: 10."),
    split=(str, "--split KIND", "stratified (default), round-robin or published."),
    test=(str, "--test DATA", "Test on this, instead of by folds."),
    positive=(str, "--positive LABEL", "The positive class; of many, that class against the rest."),
    vary=(list[str], "--vary NAME=A,B", "Report each value of a setting. Repeatable."),
    significance=(str, "--significance TEST", "mcnemar (default), sign or permutation."),
    f_beta=(float, "--f-beta B", "Also report Fβ."),
    predictions=(list[Path], "--predictions FILE", "Your own classifier's answers. Repeatable."),
)


def model_names(incomplete: str) -> list[str]:
    """Complete the name of a model, for the shell."""
    return [name for name in MODEL_CLASSES if name.startswith(incomplete)]


def command(*topics: list[inspect.Parameter]) -> Callable[[Command], Command]:
    """Give a command the options of `topics`, of which the typed ones reach it as `options`."""
    shared = [parameter for topic in topics for parameter in topic]

    def decorate(run: Command) -> Command:
        @wraps(run)
        def with_options(**arguments: Any) -> None:
            typed = {parameter.name: arguments.pop(parameter.name) for parameter in shared}
            given = {name: value for name, value in typed.items() if value not in (None, [])}
            _progress.switch_on()
            try:
                run(_understood(given), **arguments)
            except InputError as error:
                _progress.note(f"Error: {error.problem}")
                _progress.note(error.fix)
                raise typer.Exit(2) from None
            except BrokenPipeError:  # Whoever was reading has seen enough.
                raise typer.Exit from None

        own = list(inspect.signature(run).parameters.values())[1:]
        own = [parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY) for parameter in own]
        last = [parameter for parameter in own if parameter.name == "json"]
        parameters = [parameter for parameter in own if parameter not in last] + shared + last
        with_options.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        with_options.__annotations__ = {each.name: each.annotation for each in parameters}
        return with_options

    return decorate


@contextmanager
def connected(options: Given) -> Iterator[Given]:
    """Yield `options` with a Dask client in the place of --scheduler, if that was typed."""
    if "scheduler" not in options:
        yield options
        return
    from sentikit._settings import check_settings
    from sentikit.distributed.connecting import connect

    rest = dict(options)
    check_settings(jobs=(jobs := rest.pop("jobs", None)))
    with connect(rest.pop("scheduler"), jobs) as client:
        yield rest | {"client": client}


def _understood(given: Given) -> Given:
    """Turn what was typed into what the Python API takes."""
    if "text_column" in given:
        given["text_column"], *others = given["text_column"]
        if others:
            raise InputError(
                "--text-column takes one column.", fix="Add each other with --feature-column."
            )
    if "stop_words" in given:
        given["stop_words"] = _stop_words(given["stop_words"])
    for option in given.keys() & {"vary", "tune"}:
        given[option] = _grid(given[option], option)
    return given


def _grid(typed: list[str], option: str) -> dict[str, list[Any]]:
    from sentikit._settings import parse_value

    grid: dict[str, list[Any]] = {}
    for each in typed:
        name, _, listed = each.partition("=")
        name = name.strip().lstrip("-").replace("-", "_")
        values = [parse_value(value) for value in listed.split(",") if value.strip()]
        if not values:
            raise InputError(
                f"Cannot read --{option} {visible(each)}.",
                fix=f"Give a setting and its values, as in --{option} keep=10,100,1000.",
            )
        if name == "stop_words":
            values = [None if file is None else _stop_words(Path(str(file))) for file in values]
        grid.setdefault(name, []).extend(values)
    return grid


def _stop_words(path: Path) -> list[str]:
    from sentikit.cli.stop_words import read_stop_words

    return read_stop_words(path)
