"""What is released stays. Run this file to record additions; it never drops a line."""

import inspect
import json
import tempfile
from pathlib import Path

import typer
from typer.testing import CliRunner

import sentikit
from sentikit.cli import app

RECORD = Path(__file__).with_name("public_surface.txt")


def parameters(name, function):
    """A line for each parameter: its place if it can be positional, and its default."""
    for place, p in enumerate(inspect.signature(function).parameters.values()):
        where = place if p.kind is p.POSITIONAL_OR_KEYWORD else p.kind.name.lower()
        default = "" if p.default is p.empty else f" = {p.default!r}"
        if not p.name.startswith("_") and p.name != "self" and " at 0x" not in default:
            yield f"python {name}({where}: {p.name}{default})"


def members(name, kind):
    for owner in kind.__mro__:
        if owner.__module__.startswith("sentikit"):
            for member in {*vars(owner), *vars(owner).get("__annotations__", ())}:
                if not member.startswith(("_", "set_")):
                    yield f"python {name}.{member}"
                    if inspect.isfunction(method := getattr(kind, member, None)):
                        yield from parameters(f"{name}.{member}", method)


def python_names():
    for name in sentikit.__all__:
        yield f"python {name}"
        if callable(thing := getattr(sentikit, name)):
            yield from parameters(name, thing)
        if inspect.isclass(thing):
            yield from members(name, thing)
    ranking = sentikit.rank("iris")
    separable, model = sentikit.separable("iris"), sentikit.load_model()
    for result in (ranking, ranking[0], separable, sentikit.cluster("iris"), model.explain("ok")):
        yield from members(type(result).__name__, type(result))


def options():
    for name, command in typer.main.get_command(app).commands.items():
        for parameter in command.params:
            for flag in (*parameter.opts, *parameter.secondary_opts):
                yield f"command {name} {flag}"


def paths(value, path):
    yield path
    if isinstance(value, dict) and not path.endswith(".complaints"):  # Those keys are topics.
        for key, item in value.items():
            yield from paths(item, f"{path}.{key}")
    elif isinstance(value, list):
        for item in value:
            yield from paths(item, path)


def json_fields():
    with tempfile.TemporaryDirectory() as folder:
        votes = Path(folder, "votes.csv")
        votes.write_text("ann,bob\npos,pos\nneg,pos\nneg,neg\n", "utf-8")
        for words in (
            ["inspect", "sample"],
            ["evaluate", "sample", "--folds", "2", "--f-beta", "2", "-m", "logistic"],
            ["rank", "sample"],
            ["separable", "iris", "--pairs"],
            ["cluster", "iris"],
            ["train", "sample", "-m", "nbsvm", "-o", str(Path(folder, "model"))],
            ["predict", "-t", "fine", "--explain"],
            ["corpora"],
            ["inspect", "sample", "--words"],
            ["summarise", "customers", "--by", "Product"],
            ["audit", "sample"],
            ["agreement", str(votes)],
        ):
            printed = CliRunner().invoke(app, [*words, "--json"]).stdout
            yield from paths(json.loads(printed), f"json {words[0]}")


def surface():
    return {*python_names(), *options(), *json_fields()}


def recorded():
    return set(RECORD.read_text("utf-8").splitlines())


def test_nothing_public_is_removed_and_every_addition_is_recorded():
    now = surface()

    assert sorted(recorded() - now) == []
    assert sorted(now - recorded()) == []


if __name__ == "__main__":
    RECORD.touch()
    RECORD.write_text("\n".join(sorted(recorded() | surface())) + "\n", "utf-8")
