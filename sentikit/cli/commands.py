"""The list of commands, grouped as `sentikit --help` shows them."""

from typing import Annotated

import typer

from sentikit._version import __version__
from sentikit.cli.command import NotingCommand
from sentikit.cli.evaluate import evaluate
from sentikit.cli.explore_commands import cluster, corpora, inspect, rank, separable
from sentikit.cli.labelling_commands import agreement, audit, train, weights
from sentikit.cli.predict import predict
from sentikit.cli.summarise import summarise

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
        app.command(cls=NotingCommand, rich_help_panel=_topic)(_command)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"sentikit {__version__}")
        raise typer.Exit


@app.callback()
def _sentikit(
    version: Annotated[
        bool,
        typer.Option("--version", metavar="", callback=_show_version, help="Show the version."),
    ] = False,
) -> None:
    """From a folder of reviews to an explained experiment, and a model to use."""
