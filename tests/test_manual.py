"""Run the manual's examples, and compare what they print with what the manual shows.

A ```text block straight after a ```sh or ```python block is that block's output. Spacing is
ignored, and "..." stands for whatever is left out.
"""

import inspect
import json
import os
import re
import shlex
import shutil
import sys
import types
from importlib.util import find_spec
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

import sentikit
from sentikit._support import progress
from sentikit.cli.commands import app
from sentikit.features.encoder import ENCODERS
from sentikit.learners import MODELS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
NEEDS_A_CLUSTER = "dask.md"  # Dask has its own tests.
FENCE = re.compile(
    r'^```(\w+)(?: title="([\w./-]+)")?\n(.*?)^```\n(?:\n```text\n(.*?)^```)?', re.M | re.S
)
RUNNABLE = [
    page
    for page in PAGES
    if page.name != NEEDS_A_CLUSTER
    and re.search(r"^(sentikit |```python)", page.read_text("utf-8"), re.M)
]


def squeezed(text):
    return " ".join(re.sub("─+", "", text).split())


def assert_shows(printed, shown):
    rest = squeezed(printed)
    for piece in map(squeezed, re.split(r"(?m)^\s*\.\.\.$", shown)):
        assert piece in rest, f"The manual shows:\n{shown}\nbut this was printed:\n{printed}"
        rest = rest[rest.index(piece) + len(piece) :]


def run_commands(block):
    printed = ""
    for line in block.replace("\\\n", " ").splitlines():
        if line.startswith("sentikit "):
            result = CliRunner().invoke(app, shlex.split(line, comments=True)[1:])
            assert result.exit_code == 0, (line, result.output, result.exception)
            printed += result.output
    return printed


@pytest.fixture
def desk(tmp_path, monkeypatch):
    """An empty folder but for the repository's example files, with a terminal 80 columns wide."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setattr(progress, "_on", False)  # Commands switch it on; this puts it back.
    for folder in ("corpora", "tests/data/exports"):
        shutil.copytree(ROOT / folder, folder)


@pytest.mark.parametrize("page", RUNNABLE, ids=lambda page: page.name)
def test_the_examples_run_and_print_what_is_shown(page, desk, request, capsys):
    text, names, missing = page.read_text("utf-8"), {}, set()
    if re.search(r"^sentikit .*movie-reviews", text, re.M) and os.environ.get("SENTIKIT_SHARED"):
        shutil.copytree(request.getfixturevalue("polarity_folder"), "movie-reviews")

    for language, file, body, shown in FENCE.findall(text):
        needs_encoder = re.search("--encoder|english-large|multilingual", body)
        if needs_encoder and not (os.environ.get("SENTIKIT_ENCODER") and find_spec("torch")):
            missing.add("the encoder extra and SENTIKIT_ENCODER=1")
            continue
        if "movie-reviews" in body and not Path("movie-reviews").exists():
            missing.add("the polarity corpus, in SENTIKIT_SHARED")
            # Later examples may use what this one writes, so run it on the sample, unchecked.
            body = body.replace("movie-reviews", "sample").replace("published", "stratified")
            shown = ""
        if file:
            Path(file).parent.mkdir(exist_ok=True)
            Path(file).write_text(body, encoding="utf-8")
        elif language == "sh":
            assert_shows(run_commands(body), shown)
        elif language == "python":
            progress._on = False
            exec(body, names)
            assert_shows(capsys.readouterr().out, shown)
    if missing:
        pytest.skip(f"some examples need {' and '.join(sorted(missing))}; the others ran")


def test_the_manual_and_the_commands_have_the_same_options():
    commands = typer.main.get_command(app).commands.values()
    flags = [{*p.opts, *p.secondary_opts} for command in commands for p in command.params]
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    ours = re.findall(r"(?m)`(?:sentikit |-)[^`]*`|^sentikit .*", manual)
    shown = set(re.findall(r"(?<![\w-])--?[a-z][\w-]*", " ".join(ours)))

    assert shown - set().union(*flags) <= {"--help", "--version", "--install-completion"}
    assert [each for each in flags if min(each).startswith("-") and not each & shown] == []


def test_the_python_reference_and_the_package_have_the_same_names():
    page = (ROOT / "docs" / "api.md").read_text("utf-8")
    sections = dict(re.findall(r"(?ms)^## ([^\n]*)\n(.*?)(?=^## |\Z)", page))

    def listed(section):
        cells = " ".join(re.findall(r"(?m)^\| (`.*?) \|", sections[section]))
        return re.findall(r"`(\w+)(?:\((.*?)\))?[^`]*`", cells)

    for owner in ("Dataset", "Model", "Evaluation"):
        kind = getattr(sentikit, owner)
        members = {*dir(kind), *getattr(kind, "__dataclass_fields__", ())}
        assert {name for name, _ in listed(owner)} <= members
    for name, arguments in listed("Functions"):
        keywords = set(re.findall(r"(\w+)=", arguments))
        assert keywords <= set(inspect.signature(getattr(sentikit, name)).parameters)
    assert set(sentikit.__all__) - set(re.findall(r"\w+", page)) == {"__version__"}


JSON_COMMANDS = {
    "evaluate": [
        "evaluate stars.csv -m multinomial-nb --split stratified --folds 2 --f-beta 2",
        "evaluate tags.csv -m multinomial-nb --label-separator + --folds 2",
    ],
    "predict": ["predict -t good --explain"],
    "summarise": ["summarise customers --by Date:month --topic power=battery"],
    "train": [
        "train sample -m multinomial-nb --precision neg=0.7 -o a.sentikit",
        "train tags.csv -m multinomial-nb --label-separator + -o b.sentikit",
    ],
    "inspect": ["inspect sample --words"],
    "rank": ["rank iris"],
    "separable": ["separable iris --pairs"],
    "cluster": ["cluster iris"],
    "weights": ["train sample -m multinomial-nb -o a.sentikit", "weights a.sentikit"],
    "audit": ["audit sample -m multinomial-nb"],
    "agreement": ["agreement votes.csv"],
    "corpora": ["corpora"],
}
# Values, commands and patterns of names, which the page also sets as code.
NOT_FIELDS = {
    *("null", "auto", "pass", "warn", "skip", "blank", "unsure", "ratings", "model", "labels"),
    *("text", "numeric", "mixed", "inspect", "probability_LABEL", "_before"),
}


def keys_in(value):
    if isinstance(value, dict):
        return set(value) | keys_in(list(value.values()))
    return set().union(*map(keys_in, value)) if isinstance(value, list) else set()


@pytest.mark.parametrize("command", JSON_COMMANDS)
def test_the_fields_of_the_json_page_exist(command, desk):
    page = (ROOT / "docs" / "json.md").read_text("utf-8")
    section = re.search(rf"(?s)\n## {command}\n(.*?)\n## ", page)
    text = (section or re.search(rf"(?m)^\| `{command}` \|(.*)", page))[1]
    first_cells = " ".join(re.findall(r"(?m)^\| (`.*?) \|", text))
    named = set(re.findall(r"`(\w+)`", text)) - NOT_FIELDS
    named |= set(re.findall(r"`([a-z_\d]+)`", first_cells))
    rows = ["it was a very dull film,{0}", "it was a fairly good film,{1}", "I loved it a lot,{2}"]
    table = "\n".join(["text,label", *rows * 20])
    Path("stars.csv").write_text(table.format(1, 2, 3), "utf-8")
    Path("tags.csv").write_text(table.format("a", "b", "a+b"), "utf-8")
    Path("votes.csv").write_text("item,ann,bob\n1,pos,pos\n2,neg,pos\n3,neg,neg", "utf-8")

    printed = [CliRunner().invoke(app, [*c.split(), "--json"]) for c in JSON_COMMANDS[command]]

    assert [run.stderr for run in printed if run.exit_code] == []
    assert named
    assert named - keys_in([json.loads(run.stdout) for run in printed]) == set()


def test_the_encoder_and_the_learner_of_the_architecture_page_work(monkeypatch, tmp_path):
    page = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    for file, code in re.findall(r"`(sentikit/[\w/]+)\.py`:\n\n```py\n(.*?)```", page, re.S):
        module = types.ModuleType(file.replace("/", "."))
        monkeypatch.setitem(sys.modules, module.__name__, module)
        exec(code, vars(module))
    for name, home, table in re.findall(r'Add `"(.*?)": "(.*?)"` to `(\w+)`', page):
        monkeypatch.setitem({"ENCODERS": ENCODERS, "MODELS": MODELS}[table], name, home)
    data = sentikit.load(["no", "a long, happy review"] * 4, ["neg", "pos"] * 4)

    result = sentikit.evaluate(data, ["by-length", "logistic:encoder=length"], folds=2)

    assert [result[id]["accuracy"] for id in result] == [1, 1, 0.5]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(
        r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")
    ):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", file.read_text("utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
