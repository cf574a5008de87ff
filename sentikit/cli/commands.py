"""The commands that only call a function and print, and the list that `sentikit --help` shows."""

from pathlib import Path
from typing import Annotated, Any

import typer

import sentikit
from sentikit._support.progress import note
from sentikit.cli import shared_options as o
from sentikit.cli.command import NotingCommand, command, connected, option, print_result, topic
from sentikit.cli.fitting_commands import evaluate, train
from sentikit.cli.predict import predict


@command(
    o.DATA,
    option("--by MEASURE", str, "chi2 (chi-squared, the default) or mi (mutual information)."),
    option("--top N", int, "The number of terms to list for each class. Default: 20."),
    option("--show TERM", str, "Show the calculation for this term."),
    shared=o.TEXT + o.READING + o.JOBS + o.SCHEDULER,
)
def rank(json: bool, **options: Any) -> None:
    """List the terms most associated with each class.

    Example: sentikit rank sample --by mi --top 10
    """
    with connected(options) as given:
        ranking = sentikit.rank(**given)
    if "show" in options and not json:
        print(ranking[0].working())
        return
    key = (
        "Of the instances with the term, A are in the class and B are not. Of those without it, "
        "C are in the class and D are not."
    )
    print_result(ranking, json, key)


@command(
    o.DATA,
    option("--pairs", bool, "Also test each pair of classes."),
    shared=o.SELECTION + o.SHAPING + o.TEXT + o.READING + o.JOBS,
)
def separable(json: bool, **options: Any) -> None:
    """Test which classes are linearly separable.

    Example: sentikit separable iris --pairs --map poly2
    """
    result = sentikit.separable(**options)
    print_result(result, json, *result.notes, "--json gives each hyperplane in full.")


@command(
    o.DATA,
    option(
        "--clusters K",
        int,
        "The number of clusters. Default: one for each class or, without labels, the number with "
        "the best silhouette score.",
    ),
    option("--output -o FILE", Path, "Write each instance's cluster to this file."),
    shared=o.TEXT + o.SHAPING + o.READING + o.SEED + o.JOBS,
)
def cluster(json: bool, **options: Any) -> None:
    """Cluster the instances with k-means, ignoring their labels.

    Example: sentikit cluster iris -o clusters.csv
    """
    print_result(sentikit.cluster(**options), json)


_QUESTIONS = topic(
    "What to report",
    (
        "--by COLUMN",
        list[str],
        "Give shares for each value. Date:month groups dates; also day, week, quarter and year. "
        "Repeatable.",
    ),
    ("--date-order ORDER", str, "dmy, mdy or ymd, for dates such as 03/01/25."),
    ("--topic NAME[=WORD,WORD]", list[str], "Follow a topic by its meaning. Repeatable."),
    ("--ignore-topic WORD", list[str], "Do not list this as a topic. Repeatable."),
    (
        "--rating-column NAME|none",
        str,
        "Stars or sentiment labels, which give the shares. Default: any that the file has.",
    ),
    (
        "--checked-column NAME",
        str,
        "Labels that a person gave to a random sample of rows. They correct the shares.",
    ),
)


@command(
    option("DATA", str, "Reviews. They need no labels.", required=True),
    o.SAVED_MODEL,
    option("--report DIR", Path, "Write a page for a manager in this folder."),
    option("--title TEXT", str, "The page's title."),
    option("--output -o FILE", Path, "Write a labelled .xlsx with a summary sheet."),
    shared=_QUESTIONS + o.READING + o.JOBS,
)
def summarise(
    json: bool, report: Path | None = None, title: str | None = None, **options: Any
) -> None:
    """Say how customers feel, about what, and what changed.

    Example: sentikit summarise customers --by Product --by Date:month --report page
    """
    summary = sentikit.summarise(**options)
    if report is not None:
        note(f"Wrote {summary.write_report(report, title=title).with_suffix('.html')}")
    print_result(summary, json)


@command(
    option("MODEL", str, "A saved or built-in model.", required=True),
    option("--top N", int, "The number of terms to list for each class. Default: 10."),
    option("--term WORD", list[str], "Show this word or phrase instead. Repeatable."),
)
def weights(json: bool, **options: Any) -> None:
    """List the terms that count most for each class of a model.

    Example: sentikit weights english --term dull --term "not bad"
    """
    key = "A weight is how much more the term counts for that class than for the others."
    print_result(sentikit.weights(**options), json, key)


@command(
    option("DATA", str, "Any data, or a model.", required=True),
    option("--words", bool, "Count words, and fit Zipf's and Heaps' laws."),
    option("--report DIR", Path, "Write the word counts and their plots into this folder."),
    shared=[each for each in o.TEXT if each.name == "tokens"] + o.READING,
)
def inspect(json: bool, words: bool = False, report: Path | None = None, **options: Any) -> None:
    """Show what was read and what was assumed, or what a model is.

    Example: sentikit inspect reviews.csv --label-column stars
    """
    inspection = sentikit.inspect(words=words or report is not None, **options)
    print_result(inspection, json)
    if report is not None:
        page = inspection.write_report(report)
        note(f"Wrote {page} and {page.with_suffix('.html')}")


@command(
    o.DATA,
    option("--top N", int, "Keep the N most suspect. Default: all; the terminal shows 20."),
    option(
        "--model -m MODEL",
        str,
        "The model to train in each fold. Default: for text, a blend; otherwise auto.",
    ),
    option(
        "--output -o FILE",
        Path,
        "Write the suspects to a .xlsx, .csv, .tsv, .jsonl or .parquet file, to correct.",
    ),
    shared=o.READING + o.GROUPS + o.SEED + o.JOBS,
)
def audit(json: bool, **options: Any) -> None:
    """List the labels that are most likely to be wrong.

    Example: sentikit audit sample --top 5
    """
    print_result(sentikit.audit(**options), json)


_FOR_ANY_TABLE = ("id_column", "ignore_columns", "relabel", "encoding", "delimiter", "sheet")


@command(
    option("TABLE", str, "The label that each rater gave each item.", required=True),
    option(
        "--raters columns|rows|counts",
        str,
        "Whether each rater has a column or a row, or each column counts one label.",
    ),
    *topic("Reading", ("--feature-column NAME", list[str], "Use only these columns. Repeatable.")),
    shared=[each for each in o.READING if each.name in _FOR_ANY_TABLE],
)
def agreement(json: bool, table: str, **options: Any) -> None:
    """Measure how far annotators agree, by Fleiss' and Cohen's kappa.

    Example: sentikit agreement votes.csv
    """
    print_result(sentikit.agreement(table, **options), json)


@command(option("NAME", str, "One to download."))
def corpora(json: bool, name: str | None = None) -> None:
    """List the named corpora, or download one.

    Example: sentikit corpora movie-reviews
    """
    print_result(sentikit.corpora(name), json)


app = typer.Typer(
    name="sentikit",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode="rich",
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="Example: sentikit evaluate sample --report my-report",
)
for _topic, _commands in {
    "Experiment": (evaluate, rank, separable, cluster),
    "Use a model": (train, predict, summarise, weights),
    "Data": (inspect, audit, agreement, corpora),
}.items():
    for _command in _commands:
        app.command(_command.__name__, cls=NotingCommand, rich_help_panel=_topic)(_command)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"sentikit {sentikit.__version__}")
        raise typer.Exit


@app.callback()
def _sentikit(
    version: Annotated[
        bool,
        typer.Option("--version", metavar="", callback=_show_version, help="Show the version."),
    ] = False,
) -> None:
    """From a folder of reviews to an explained experiment, and a model to use."""
