"""`sentikit summarise`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sentikit._support.display import counted
from sentikit._support.progress import note
from sentikit.cli import options as o
from sentikit.cli.command import Given, command, topic
from sentikit.cli.printing import print_json, say
from sentikit.cli.reading import READING

if TYPE_CHECKING:
    from sentikit.insight.summary import Summary

_QUESTIONS = topic(
    "What to report",
    by=(
        list[str],
        "--by COLUMN",
        "Give shares for each value. Date:month groups dates; also day, week, quarter and year. "
        "Repeatable.",
    ),
    date_order=(str, "--date-order ORDER", "dmy, mdy or ymd, for dates such as 03/01/25."),
    topics=(list[str], "--topic NAME=WORD,WORD", "Track a topic of your own. Repeatable."),
    ignore_topics=(list[str], "--ignore-topic WORD", "Do not list this as a topic. Repeatable."),
    checked_column=(
        str,
        "--checked-column NAME",
        "Labels that a person gave to a random sample of rows. They correct the shares.",
    ),
)
_QUOTED_TOPICS = 3


@command(_QUESTIONS, READING, o.JOBS)
def summarise(
    options: Given,
    data: Annotated[str, typer.Argument(metavar="DATA", help="Reviews. They need no labels.")],
    model: Annotated[
        Path | None,
        typer.Option(
            "--model",
            "-m",
            metavar="MODEL",
            help="A saved model, english (default) or english-large.",
        ),
    ] = None,
    report: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write a page for a manager in this folder.")
    ] = None,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="The page's title.")] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="Write a labelled .xlsx with a summary sheet."
        ),
    ] = None,
    json: o.Json = False,
) -> None:
    """Say how customers feel, about what, and how sure that is.

    Example: sentikit summarise customers --by Product --by Date:month --report page
    """
    from sentikit.insight.summarising import summarise

    summary = summarise(data, model, output=output, **options)
    if output is not None:
        note(f"Wrote {output}")
    if report is not None:
        note(f"Wrote {summary.write_report(report, title=title).with_suffix('.html')}")
    if json:
        print_json(summary.to_dict())
    else:
        _show(summary)


def _show(summary: "Summary") -> None:
    from sentikit.insight import summary_tables, wording

    intervals = " Brackets hold 95% intervals." if summary.checked else ""
    say(f"{counted(summary.instances, 'review')}.{wording.left_out(summary)}{intervals}")
    if not summary.breakdowns:
        print(f"\n{summary!r}")
    for number, breakdown in enumerate(summary.breakdowns):
        groups = summary_tables.shown_groups(breakdown)
        print(f"\n{summary_tables.shares_table(summary, groups, overall=not number).text()}")
        if len(groups) < len(breakdown.groups):
            which = "latest" if breakdown.period else "largest"
            say(f"These are the {which} of {len(breakdown.groups):,} groups; --json has them all.")
    for topics, side in ((summary.complaints, -1), (summary.praise, 1)):
        if topics:
            print(f"\n{summary_tables.side_table(summary, topics, side).text()}\n")
        for each in topics[:_QUOTED_TOPICS]:
            for _, text in each.quotes[:1]:
                say(f'{each.name}: "{text}"', indent="  ")
    if summary.topics:
        print(f"\n{summary_tables.topics_table(summary).text()}")
    print()
    say(wording.trust(summary))
