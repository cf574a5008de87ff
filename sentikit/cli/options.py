"""The options that commands share, by topic. A command takes a topic as one dict."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from sentikit.cli.command import Given, topic
from sentikit.training.names import MODEL_CLASSES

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


TEXT = topic(
    "Text features",
    tokens=(str, "--tokens KIND", "words (default), whitespace, treebank, tweet or characters."),
    ngrams=(str, "--ngrams RANGE", "1 (default), 2, 1-2 or 1-3."),
    weight=(str, "--weight KIND", "presence (default), count or tfidf."),
    min_df=(int, "--min-df N", "Keep terms that stand in N training texts or more."),
    stem=(str, "--stem LANGUAGE", "Stem the words: english, porter, german ..."),
    negation=(bool, "--negation", "Mark the words after a negator."),
    stop_words=(Path, "--stop-words FILE", "Drop the words that this file lists."),
)
SELECTION = topic(
    "Any features",
    select=(str, "--select MEASURE", "Rank by chi2 (default) or mi, for --keep."),
    keep=(int, "--keep K", "Keep the K best features."),
)
SHAPING = topic(
    "Any features",
    reduce=(int, "--reduce N", "Combine the features into N, by PCA or SVD."),
    map=(str, "--map poly2", "Add the products of all pairs of features."),
    scale=(bool, "--scale/--no-scale", "Standardise numbers. Default: if the model needs it."),
)
SEED = topic("Running", seed=(int, "--seed N", "For folds, samples and shuffles. Default: 0."))
JOBS = topic(
    "Running", jobs=(int, "--jobs N", "How many threads, or local workers. Default: all cores.")
)
SCHEDULER = topic(
    "Running",
    scheduler=(str, "--scheduler local|ADDRESS", "Work through shards with Dask, in parts."),
)
FITTING = topic(
    "Evaluation",
    labelled=(int, "--labelled N", "Hide all but N training labels."),
    tune=(list[str], "--tune NAME=A,B", "Choose a setting by inner cross-validation. Repeatable."),
)
EVALUATION = topic(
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
