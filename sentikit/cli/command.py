"""Make a command of a function: shared options, and errors as messages."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any, TypeAlias

import typer

from sentikit._io import progress
from sentikit.cli.values import understood
from sentikit.errors import InputError

Given: TypeAlias = dict[str, Any]  # The options of a topic that were typed.
Command: TypeAlias = Callable[..., None]


def topic(title: str, **options: tuple[Any, str, str]) -> list[inspect.Parameter]:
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


def command(*topics: list[inspect.Parameter]) -> Callable[[Command], Command]:
    """Give a command the options of `topics`, of which the typed ones reach it as `options`."""
    shared = [parameter for topic in topics for parameter in topic]

    def decorate(run: Command) -> Command:
        @wraps(run)
        def with_options(**arguments: Any) -> None:
            typed = {parameter.name: arguments.pop(parameter.name) for parameter in shared}
            given = {name: value for name, value in typed.items() if value not in (None, [])}
            progress.switch_on()
            try:
                run(understood(given), **arguments)
            except InputError as error:
                progress.note(f"Error: {error.problem}")
                progress.note(error.fix)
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
