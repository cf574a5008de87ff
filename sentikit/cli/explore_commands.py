"""The commands that look at data: `inspect`, `rank`, `separable`, `cluster` and `corpora`."""

from pathlib import Path
from typing import Annotated

import typer

import sentikit
from sentikit._support.progress import note
from sentikit.cli import shared_options as o
from sentikit.cli.command import Given, command, show

_WORDS = "Count words, and fit Zipf's and Heaps' laws."
_WORDS_REPORT = "Write the word counts and their plots into this folder."
_MEASURE = "chi2 (chi-squared) or mi (mutual information)."
_TOP = "The number of terms to list for each class."
_SHOW = "Show the calculation for this term."
_CLUSTERS = (
    "The number of clusters. Default: one for each class or, without labels, the number with the "
    "best silhouette score."
)


@command([option for option in o.TEXT if option.name == "tokens"], o.READING)
def inspect(
    options: Given,
    data: Annotated[str, typer.Argument(metavar="DATA", help="Any data, or a model.")],
    words: Annotated[bool, o.flag("--words", _WORDS)] = False,
    report: Annotated[Path | None, o.report(_WORDS_REPORT)] = None,
    json: o.Json = False,
) -> None:
    """Show what was read and what was assumed, or what a model is.

    Example: sentikit inspect reviews.csv --label-column stars
    """
    inspection = sentikit.inspect(data, words=words or report is not None, **options)
    show(inspection, json)
    if report is not None:
        page = inspection.write_report(report)
        note(f"Wrote {page} and {page.with_suffix('.html')}")


@command(o.TEXT, o.READING, o.JOBS, o.SCHEDULER)
def rank(
    options: Given,
    data: o.Data,
    by: Annotated[str, typer.Option(metavar="MEASURE", help=_MEASURE)] = "chi2",
    top: Annotated[int, typer.Option(metavar="N", help=_TOP)] = 20,
    term: Annotated[str | None, typer.Option("--show", metavar="TERM", help=_SHOW)] = None,
    json: o.Json = False,
) -> None:
    """List the terms most associated with each class.

    Example: sentikit rank sample --by mi --top 10
    """
    with o.connected(options) as given:
        ranking = sentikit.rank(data, by, top=top, show=term, **given)
    if term is not None and not json:
        print(ranking[0].working())
        return
    key = (
        "Of the instances with the term, A are in the class and B are not. Of those without it, "
        "C are in the class and D are not."
    )
    show(ranking, json, key)


@command(o.SELECTION, o.SHAPING, o.TEXT, o.READING, o.JOBS)
def separable(
    options: Given,
    data: o.Data,
    pairs: Annotated[bool, o.flag("--pairs", "Also test each pair of classes.")] = False,
    json: o.Json = False,
) -> None:
    """Test which classes are linearly separable.

    Example: sentikit separable iris --pairs --map poly2
    """
    result = sentikit.separable(data, pairs=pairs, **options)
    show(result, json, *result.notes, "--json gives each hyperplane in full.")


@command(o.TEXT, o.SHAPING, o.READING, o.SEED, o.JOBS)
def cluster(
    options: Given,
    data: o.Data,
    clusters: Annotated[int | None, typer.Option(metavar="K", help=_CLUSTERS)] = None,
    output: Annotated[Path | None, o.output("Write each instance's cluster to this file.")] = None,
    json: o.Json = False,
) -> None:
    """Cluster the instances with k-means, ignoring their labels.

    Example: sentikit cluster iris -o clusters.csv
    """
    result = sentikit.cluster(data, clusters, output=output, **options)
    if output is not None:
        note(f"Wrote {output}")
    show(result, json)


@command()
def corpora(
    options: Given,
    name: Annotated[str | None, typer.Argument(metavar="NAME", help="One to download.")] = None,
    json: o.Json = False,
) -> None:
    """List the named corpora, or download one.

    Example: sentikit corpora movie-reviews
    """
    show(sentikit.corpora(name), json)
