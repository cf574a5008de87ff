"""Make a command of a function: declare its options, protect its inputs, and print its result."""

import json
import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import wraps
from inspect import Parameter, Signature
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
from sentikit.errors import InputError, keyword_of, quoted, some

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


def option(usage: str, kind: Any, help: str, required: bool = False, **more: Any) -> Parameter:
    """Declare an option, such as "--output -o FILE"; or an argument, such as "DATA".

    It reaches the command under its keyword in Python. `more` is for Typer.
    """
    words = usage.split()
    if flags := [word for word in words if word.startswith("-")]:
        name = keyword_of(flags[0].partition("/")[0])
        declared = typer.Option(*flags, metavar=" ".join(words[len(flags) :]), help=help, **more)
    else:
        name, declared = usage.lower(), typer.Argument(metavar=usage, help=help)
    default, annotation = Parameter.empty if required else None, Annotated[kind | None, declared]
    return Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


def topic(title: str, *options: tuple[str, Any, str]) -> list[Parameter]:
    """Declare options under one heading of --help."""
    return [option(*each, rich_help_panel=title) for each in options]


def command(*own: Parameter, shared: Sequence[Parameter] = ()) -> Callable[[Command], Command]:
    """Give a function its options, and --json. It is called with only those that were typed."""
    parameters = [*own, *shared, *topic("Running", ("--json", bool, "Print JSON."))]

    def decorate(run: Command) -> Command:
        @wraps(run)
        def with_options(json: bool | None, **arguments: Any) -> None:
            given = {name: value for name, value in arguments.items() if value not in (None, [])}
            with _errors_as_messages(), protecting_inputs():
                _mark_files(**given)
                run(json=bool(json), **_parsed(given))
                if "output" in given:
                    progress.note(f"Wrote {given['output']}")

        # Typer reads a command's options from its signature.
        with_options.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
        with_options.__annotations__ = {each.name: each.annotation for each in parameters}
        return with_options

    return decorate


def _mark_files(output: Path | None = None, report: Path | None = None, **arguments: Any) -> None:
    """Mark the files that the arguments name, so that a clash is refused before any work."""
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
    for verb in given.keys() & {"vary", "tune"}:
        given[verb] = _grid(given[verb], verb)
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


def _grid(typed: list[str], verb: str) -> dict[str, list[Any]]:
    grid: dict[str, list[Any]] = {}
    for each in typed:
        name, _, listed = each.partition("=")
        name = name.strip().lstrip("-").replace("-", "_")
        values = [sentikit.parse_setting(name, v) for v in listed.split(",") if v.strip()]
        if not values:
            raise InputError(
                f"Cannot read --{verb} {quoted(each)}.",
                fix=f"Give a setting and its values, as in --{verb} keep=10,100,1000.",
            )
        grid.setdefault(name, []).extend(values)
    return grid


@contextmanager
def connected(options: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Yield `options` with a Dask client in the place of --scheduler, if that was typed."""
    if "scheduler" not in options:
        yield options
        return
    rest = dict(options)
    with sentikit.connect(rest.pop("scheduler"), rest.pop("jobs", None)) as client:
        yield rest | {"client": client}


def print_result(result: Any, as_json: bool, *below: str) -> None:
    """Print a result as JSON, which suits any encoding; or as text, with some lines `below` it."""
    if as_json:
        print(json.dumps(result.to_dict(), indent=2, allow_nan=False))
        return
    print(repr(result))
    if below:
        print("", *map(wrapped, below), sep="\n")
