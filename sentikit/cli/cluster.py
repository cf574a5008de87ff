"""`sentikit cluster`."""

from pathlib import Path
from typing import Annotated

import typer

from sentikit._io.progress import note
from sentikit._io.tables import figure
from sentikit.cli import options as o
from sentikit.cli.command import Given, command
from sentikit.cli.printing import check_output, print_json, say
from sentikit.cli.reading import READING
from sentikit.cli.start_up import import_scikit_learn


@command(o.TEXT, o.SHAPING, READING, o.SEED, o.JOBS)
def cluster(
    options: Given,
    data: o.Data,
    clusters: Annotated[
        int | None,
        typer.Option(metavar="K", help="Default: one for each class, or the best silhouette."),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Write each instance's cluster."),
    ] = None,
    json: o.Json = False,
) -> None:
    """Group instances by k-means, without their labels.

    Example: sentikit cluster iris -o clusters.csv
    """
    import sentikit
    from sentikit._io.rows import check_format, write_rows

    if output is not None:
        check_format(output)
        check_output(output, data)
    import_scikit_learn()
    result = sentikit.cluster(data, clusters, **options)
    if output is not None:
        write_rows(output, [{"id": result.ids, "cluster": result.assignments}])
        note(f"Wrote {output}")
    if json:
        print_json(result.to_dict())
        return
    print(f"{result!r}\n")
    say("A cluster's top features are those in which it is furthest above the mean.")
    say(f"Silhouette: {figure(result.silhouette)}")
    for title, s in (
        ("Against the labels", result.agreement),
        ("On folds that were not clustered", result.held_out),
    ):
        if s is not None:
            say(f"{title}: ARI {s['ari']:.3f}, NMI {s['nmi']:.3f}, purity {s['purity']:.3f}")
