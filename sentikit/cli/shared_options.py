"""The options that commands share, by topic. A command takes a topic as one dict."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

import sentikit
from sentikit.cli.command import Given, topic

SAVED_MODEL = "A saved model, or the built-in english (default), english-large or multilingual."
Data = Annotated[
    str,
    typer.Argument(
        metavar="DATA",
        help="A folder, table or archive; sample, customers, iris, digits, movie-reviews or imdb; "
        "or hf:ID.",
    ),
]
Json = Annotated[
    bool, typer.Option("--json", metavar="", help="Print JSON.", rich_help_panel="Running")
]


TEXT = topic(
    "Text features",
    tokens=(str, "--tokens KIND", "words (default), whitespace, treebank, tweet or characters."),
    ngrams=(str, "--ngrams RANGE", "Words in a term: 1 (default), 2, 1-2 or 1-3."),
    weight=(str, "--weight KIND", "A term's value: presence (default), count or tfidf."),
    min_df=(int, "--min-df N", "Drop terms found in fewer than N training texts."),
    min_count=(int, "--min-count N", "Drop terms that occur fewer than N times in training."),
    stem=(str, "--stem LANGUAGE", "Stem the words: english, porter, german ..."),
    negation=(bool, "--negation", "Mark the words after not, never and the like."),
    stop_words=(Path, "--stop-words FILE", "Drop the words that this file lists."),
)
SELECTION = topic(
    "Any features",
    select=(str, "--select MEASURE", "Rank by chi2 (default) or mi, for --keep."),
    keep=(int, "--keep K", "Keep the K best features."),
)
SHAPING = topic(
    "Any features",
    reduce=(int, "--reduce N", "Reduce the features to N components, by PCA or SVD."),
    map=(str, "--map poly2", "Add the products of all pairs of features."),
    scale=(bool, "--scale/--no-scale", "Standardise numbers. Default: if the model needs it."),
)
SEED = topic("Running", seed=(int, "--seed N", "The random seed. Default: 0."))
JOBS = topic(
    "Running", jobs=(int, "--jobs N", "How many threads, or local workers. Default: all cores.")
)
SCHEDULER = topic(
    "Running",
    scheduler=(str, "--scheduler local|ADDRESS", "Use Dask, for data that does not fit in memory."),
)
FITTING = topic(
    "Evaluation",
    labelled=(int, "--labelled N", "Hide all but N training labels."),
    tune=(list[str], "--tune NAME=A,B", "Choose a setting by inner cross-validation. Repeatable."),
    metric=(
        str,
        "--metric NAME",
        "What tuning, auto and the winner go by: accuracy (default), macro-f1 or mae.",
    ),
) + topic(
    "Few labels",
    start_from=(
        str,
        "--start-from MODEL",
        "Begin with english or a saved model, and let your labels correct it.",
    ),
    encoder=(
        str,
        "--encoder NAME",
        "Use a pretrained model's vectors: a Hub name, as in intfloat/e5-small-v2, or a folder.",
    ),
)
CONFIDENCE = topic(
    "Confidence",
    calibration=(
        bool,
        "--calibration/--no-calibration",
        "Calibrate confidence on held-out rows (default), or keep the model's own.",
    ),
    precision=(
        str,
        "--precision LABEL=P",
        "Set a threshold that gives LABEL this precision, as in neg=0.9.",
    ),
)
GROUPS = topic(
    "Evaluation",
    group_column=(str, "--group-column NAME", "Keep rows that share this value in one fold."),
)
EVALUATION = GROUPS + topic(
    "Evaluation",
    folds=(int, "--folds N", "The number of cross-validation folds. Default: 10."),
    split=(
        str,
        "--split KIND",
        "How to make the folds: stratified, shuffled, round-robin or published. Default: "
        "stratified, with copies of a text together.",
    ),
    hold_out=(
        float,
        "--hold-out FRACTION",
        "Test on this share of the data, such as 0.2, instead of on folds.",
    ),
    test=(str, "--test DATA", "Test on this data, instead of on folds."),
    positive=(
        str,
        "--positive LABEL",
        "The positive class. With more than two classes, test it against the rest.",
    ),
    vary=(list[str], "--vary NAME=A,B", "Compare several values of a setting. Repeatable."),
    significance=(str, "--significance TEST", "mcnemar (default), sign or permutation."),
    f_beta=(float, "--f-beta B", "Also report Fβ."),
    predictions=(
        list[Path],
        "--predictions FILE",
        "Also score a file of your own classifier's answers. Repeatable.",
    ),
)
READING = topic(
    "Reading",
    text_column=(
        list[str],
        "--text-column NAME",
        "The column of texts: its name, or its position from 1. Repeat to join title and body.",
    ),
    label_column=(str, "--label-column NAME", "The column of labels."),
    id_column=(str, "--id-column NAME", "The column that identifies each row."),
    feature_columns=(
        list[str],
        "--feature-column NAME",
        "Use this column as a feature. Repeatable.",
    ),
    ignore_columns=(list[str], "--ignore-column NAME", "Leave this column out. Repeatable."),
    label_file=(
        Path,
        "--label-file FILE",
        "A table of file names and labels, for a folder of texts.",
    ),
    lines=(bool, "--lines", "Read each line as a text. In a folder, each file is a class."),
    label_separator=(
        str,
        "--label-separator TEXT",
        "The separator between a row's labels, such as '|'.",
    ),
    relabel=(
        list[str],
        "--relabel OLD=NEW",
        "Merge labels (1..2=neg) or drop them (3=). Repeatable.",
    ),
    encoding=(str, "--encoding NAME", "The file's encoding, such as utf-8 or cp1251."),
    delimiter=(str, "--delimiter CHAR", "The column separator, such as ';' or tab."),
    sheet=(list[str], "--sheet NAME", "The workbook's sheet to read. Repeat to read several."),
)


def flag(name: str, help: str) -> Any:
    """Define an option that takes no value."""
    return typer.Option(name, metavar="", help=help)


def model(help: str, **more: Any) -> Any:
    """Define a command's -m."""
    return typer.Option("--model", "-m", metavar="MODEL", help=help, **more)


def output(help: str) -> Any:
    """Define a command's -o."""
    return typer.Option("--output", "-o", metavar="FILE", help=help)


def report(help: str) -> Any:
    """Define a command's --report."""
    return typer.Option(metavar="DIR", help=help)


def model_names(incomplete: str) -> list[str]:
    """Complete the name of a model, for the shell."""
    return [name for name in sentikit.model_names() if name.startswith(incomplete)]


@contextmanager
def connected(options: Given) -> Iterator[Given]:
    """Yield `options` with a Dask client in the place of --scheduler, if that was typed."""
    if "scheduler" not in options:
        yield options
        return
    rest = dict(options)
    with sentikit.connect(rest.pop("scheduler"), rest.pop("jobs", None)) as client:
        yield rest | {"client": client}
