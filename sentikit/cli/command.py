"""Make a command of a function: parse shared options, protect inputs, and print results."""

import inspect
import json
import os
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, TypeAlias

import typer
from typer.core import TyperCommand, TyperOption

import sentikit
from sentikit._support import progress
from sentikit._support.display import wrapped
from sentikit._support.files import is_closed_pipe
from sentikit._support.model_signature import looks_like_model
from sentikit._support.protection import mark_input, mark_outputs, protecting_inputs
from sentikit.errors import InputError, quoted, some

Given: TypeAlias = dict[str, Any]  # The shared options that the user typed.
Command: TypeAlias = Callable[..., None]
_EXTRA_ARGUMENTS_SHOWN = 5


class NotingCommand(TyperCommand):
    """Notes an option that takes one value and was given several. Typer keeps the last."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if ctx.resilient_parsing:  # The shell is asking for completions.
            return super().parse_args(ctx, args)
        values, extra, typed = self.make_parser(ctx).parse_args(list(args))
        if extra and not values.get("help"):  # Typer would quote every match of a glob.
            listed, advice = some(extra, _EXTRA_ARGUMENTS_SHOWN), _advice(values.get("data"), extra)
            ctx.fail(f"Got unexpected extra arguments: {listed}. {advice}".strip())
        progress.switch_on()
        progress.tell(
            f"{option.opts[0]} takes one value but was given {times}. "
            f"Using the last, {quoted(values[option.name or ''])}."
            for option, times in Counter(typed).items()
            if times > 1
            and isinstance(option, TyperOption)
            and not (option.multiple or option.is_flag)
        )
        return super().parse_args(ctx, args)


def _advice(data: object, extra: list[str]) -> str:
    """Say what was probably meant by several arguments in the place of DATA."""
    if not isinstance(data, str):
        return ""
    paths = [Path(each) for each in (data, *extra)]
    if models := [str(path) for path in paths if looks_like_model(path)]:
        return f"A model goes after -m: -m {quoted(models[0])}."
    if all(map(os.path.exists, paths)) and len({path.parent for path in paths}) == 1:
        return f"To read them together, name their folder: {quoted(str(paths[0].parent))}."
    return "DATA is one file or folder. Put quotes around a name or text that has spaces."


def topic(title: str, **options: tuple[Any, str, str]) -> list[inspect.Parameter]:
    """Define shared options under one heading of --help. Each is (type, "--flag VALUE", help)."""
    parameters = []
    for name, (kind, usage, help) in options.items():
        flag, _, metavar = usage.partition(" ")
        option = typer.Option(flag, metavar=metavar, help=help, rich_help_panel=title)
        parameters.append(
            inspect.Parameter(
                name, inspect.Parameter.KEYWORD_ONLY, default=None,
                annotation=Annotated[kind | None, option],
            )
        )  # fmt: skip
    return parameters


def command(*topics: list[inspect.Parameter]) -> Callable[[Command], Command]:
    """Add the options of `topics` to a command. Those typed reach it as its first argument."""
    shared = [parameter for topic in topics for parameter in topic]

    def decorate(run: Command) -> Command:
        @wraps(run)
        def with_options(**arguments: Any) -> None:
            typed = {parameter.name: arguments.pop(parameter.name) for parameter in shared}
            given = {name: value for name, value in typed.items() if value not in (None, [])}
            with _errors_as_messages(), protecting_inputs():
                _mark_files(given | arguments)
                run(_parsed(given), **arguments)

        own = list(inspect.signature(run).parameters.values())[1:]
        own = [parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY) for parameter in own]
        last = [parameter for parameter in own if parameter.name == "json"]
        parameters = [parameter for parameter in own if parameter not in last] + shared + last
        with_options.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        with_options.__annotations__ = {each.name: each.annotation for each in parameters}
        return with_options

    return decorate


def _mark_files(arguments: dict[str, Any]) -> None:
    """Mark the files that the arguments name, so that a clash is refused before any work."""
    output, report = arguments.pop("output", None), arguments.pop("report", None)
    for name, values in arguments.items():
        for value in values if isinstance(values, list) else [values]:
            if isinstance(value, Path) or (value and name in ("data", "test")):
                mark_input(value)
    if output is not None:
        mark_outputs([output])
    if report is not None:
        from sentikit._support.report_folder import PAGES, check_folder

        check_folder(report, PAGES)


@contextmanager
def _errors_as_messages() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        progress.note(f"Error: {error.problem}")
        progress.note(error.fix)
        raise typer.Exit(2) from None
    except OSError as error:
        if is_closed_pipe(error):  # The reader of our output, such as `head`, has seen enough.
            raise typer.Exit from None
        raise


def _parsed(given: dict[str, Any]) -> dict[str, Any]:
    """Turn what was typed into what the Python API takes."""
    if "stop_words" in given:
        given["stop_words"] = sentikit.parse_setting("stop_words", str(given["stop_words"]))
    if "precision" in given:
        given["precision"] = _precision(given["precision"])
    for option in given.keys() & {"vary", "tune"}:
        given[option] = _grid(given[option], option)
    return given


def _precision(typed: str) -> dict[str, float]:
    label, _, share = typed.strip().rpartition("=")
    try:
        return {label: float(share[:-1]) / 100 if share.endswith("%") else float(share)}
    except ValueError:
        raise InputError(
            f"Cannot read --precision {quoted(typed)}.",
            fix="Give a label and a share, as in --precision neg=0.9.",
        ) from None


def _grid(typed: list[str], option: str) -> dict[str, list[Any]]:
    grid: dict[str, list[Any]] = {}
    for each in typed:
        name, _, listed = each.partition("=")
        name = name.strip().lstrip("-").replace("-", "_")
        values = [sentikit.parse_setting(name, v) for v in listed.split(",") if v.strip()]
        if not values:
            raise InputError(
                f"Cannot read --{option} {quoted(each)}.",
                fix=f"Give a setting and its values, as in --{option} keep=10,100,1000.",
            )
        grid.setdefault(name, []).extend(values)
    return grid


def print_json(result: Any) -> None:
    """Print valid JSON, whatever the terminal's encoding."""
    print(json.dumps(result, indent=2, allow_nan=False))


def show(result: Any, json: bool, *below: str) -> None:
    """Print a result as JSON; or as text, with some lines `below` it."""
    if json:
        print_json(result.to_dict())
        return
    print(repr(result))
    if below:
        print("", *map(wrapped, below), sep="\n")
