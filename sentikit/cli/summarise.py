"""`sentikit summarise`."""

from pathlib import Path
from typing import Annotated

import typer

import sentikit
from sentikit._support.progress import note
from sentikit.cli import shared_options as o
from sentikit.cli.command import Given, command, show, topic

_QUESTIONS = topic(
    "What to report",
    by=(
        list[str],
        "--by COLUMN",
        "Give shares for each value. Date:month groups dates; also day, week, quarter and year. "
        "Repeatable.",
    ),
    date_order=(str, "--date-order ORDER", "dmy, mdy or ymd, for dates such as 03/01/25."),
    topics=(list[str], "--topic NAME[=WORD,WORD]", "Follow a topic by its meaning. Repeatable."),
    ignore_topics=(list[str], "--ignore-topic WORD", "Do not list this as a topic. Repeatable."),
    rating_column=(
        str,
        "--rating-column NAME|none",
        "Stars or sentiment labels, which give the shares. Default: any that the file has.",
    ),
    checked_column=(
        str,
        "--checked-column NAME",
        "Labels that a person gave to a random sample of rows. They correct the shares.",
    ),
)


@command(_QUESTIONS, o.READING, o.JOBS)
def summarise(
    options: Given,
    data: Annotated[str, typer.Argument(metavar="DATA", help="Reviews. They need no labels.")],
    model: Annotated[Path | None, o.model(o.SAVED_MODEL)] = None,
    report: Annotated[Path | None, o.report("Write a page for a manager in this folder.")] = None,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="The page's title.")] = None,
    output: Annotated[Path | None, o.output("Write a labelled .xlsx with a summary sheet.")] = None,
    json: o.Json = False,
) -> None:
    """Say how customers feel, about what, and what changed.

    Example: sentikit summarise customers --by Product --by Date:month --report page
    """
    summary = sentikit.summarise(data, model, output=output, **options)
    if output is not None:
        note(f"Wrote {output}")
    if report is not None:
        note(f"Wrote {summary.write_report(report, title=title).with_suffix('.html')}")
    show(summary, json)
