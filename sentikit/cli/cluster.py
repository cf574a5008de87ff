"""`sentikit cluster`."""

from pathlib import Path
from typing import Annotated

import typer

from sentikit._support.display import figure
from sentikit._support.progress import note
from sentikit.cli import options as o
from sentikit.cli.command import Given, command
from sentikit.cli.printing import print_json, say
from sentikit.cli.reading import READING


@command(o.TEXT, o.SHAPING, READING, o.SEED, o.JOBS)
def cluster(
    options: Given,
    data: o.Data,
    clusters: Annotated[
        int | None,
        typer.Option(
            metavar="K",
            help="The number of clusters. Default: one for each class or, without labels, "
            "the number with the best silhouette score.",
        ),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="Write each instance's cluster to this file."
        ),
    ] = None,
    json: o.Json = False,
) -> None:
    """Cluster the instances with k-means, ignoring their labels.

    Example: sentikit cluster iris -o clusters.csv
    """
    import sentikit

    result = sentikit.cluster(data, clusters, output=output, **options)
    if output is not None:
        note(f"Wrote {output}")
    if json:
        print_json(result.to_dict())
        return
    print(f"{result!r}\n")
    say("A cluster's top features are those in which it is furthest above the mean.")
    say(f"Silhouette: {figure(result.silhouette)}")
    for title, scores in (
        ("Against the labels", result.agreement),
        ("On folds that were not clustered", result.held_out),
    ):
        if scores is not None:
            ari, nmi, purity = (figure(scores[name]) for name in ("ari", "nmi", "purity"))
            say(f"{title}: ARI {ari}, NMI {nmi}, purity {purity}")
