"""my-text.md: the student's own sections, which each run sets into the report."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from sentikit._support.display import figure, percent, rounded, visible
from sentikit._support.files import writing
from sentikit._support.report_folder import MY_TEXT
from sentikit.data.decoding import decode
from sentikit.data.guards import read_bytes
from sentikit.errors import InputError, suggest
from sentikit.experiment.candidates import unique
from sentikit.experiment.report.context import Report
from sentikit.experiment.results import flattened
from sentikit.pages.markdown import PARSER
from sentikit.pages.paths import without_folders

SECTIONS = ("Introduction", "Discussion", "Conclusion")
_OF_A_CLASS = ("precision", "recall", "f1")
# All that can follow a model's id in a placeholder, though some need a certain kind of data.
_SCORES = (
    "name", "Name", "features", "errors", "accuracy", "accuracy_low", "accuracy_high",
    "training_accuracy", "fold_mean", "fold_sd", "average_precision", "roc_auc", "mae",
    "quadratic_kappa", "hamming_loss", "subset_accuracy",
    *(f"{kind}_{k}" for kind in ("macro", "micro", "weighted") for k in (*_OF_A_CLASS, "f_beta")),
)  # fmt: skip
_SECTION = re.compile(rf"(?i)[\d.)*\s]*({'|'.join(SECTIONS)})s?[:.*]*")
_CODE = r"^(?P<fence>```+|~~~+)(?s:.*?)^(?P=fence)|(?<![`\\])(?P<ticks>`+)[^`\n]+(?P=ticks)(?!`)"
_COMMENT = re.compile(rf"(?m)(?P<kept>{_CODE})|<!--(?s:.*?)(?P<end>-->|\Z)")
_MARKUP = re.compile(
    rf"""(?mx) (?P<kept> {_CODE} | \\. | <https?://[^\s<>]+> )
    | (?: (?i:\b(?P<kind>table|figure)) \s (?=\{{[ ]*(?i:(?P=kind))\.) )?  # Its value has the word.
      \{{ [ ]* (?P<name> [^{{}}\n]+ \. [^\W\d] [^{{}}\n]*? ) [ ]* \}}     # {{logistic.accuracy}}
    | (?<![\w}}^]) \{{ (?P<word> [^\W\d] [\w-]+ ) \}}                  # {{accuracy}}, not LaTeX
    | <(?=[A-Za-z/!?])                                                 # HTML
    """
)
_SENTENCE_START = re.compile(
    r"(\A|\n\n|(?m:^#+ .*\n)|(?<!\be\.g|\bi\.e)(?<!\bvs|\bcf|\bal)[.?!]\s)[\s*_]*\Z"
)


def read_sections(path: Path) -> dict[str, str]:
    """Return what is written under each of `SECTIONS`. Any other heading becomes a subheading."""
    if not path.exists():
        return {}

    def uncommented(found: re.Match[str]) -> str:
        if found["end"] == "":
            raise InputError(f"{path} opens a comment and never ends it.", fix="End it with -->.")
        return found["kept"] or ""

    text = re.sub(r"\r\n?", "\n", decode(read_bytes(path, str(path)), str(path), None)[0])
    text = re.sub(r"(?m)^(#+)(?=[A-Z][a-z]+$)", r"\1 ", _COMMENT.sub(uncommented, text))
    lines = [visible(line.expandtabs(4)) for line in text.split("\n")]
    tokens = PARSER.parse("\n".join([*lines, "", "end"]))
    starts: dict[int, str] = {}  # The section that begins on each line.
    if tokens[-1].type == "fence":
        raise InputError(f"{path} opens a block of code and never ends it.", fix="End it with ```.")
    for token, content in pairwise(tokens):
        if any(child.type == "image" for child in content.children or ()):
            raise InputError(
                f"{path} has a picture, and the report takes only its text.",
                fix="Name one of the report's figures instead, as in {figure.confusion}.",
            )
        if token.type == "heading_open" and token.level == 0 and token.map:
            (first, end), section = token.map, _SECTION.fullmatch(content.content)
            lines[first:end] = [""] * (end - first)
            lines[first] = "" if section else f"### {content.content}"
            starts |= {first: section[1].title()} if section else {}
    if stray := "".join(lines[: min(starts, default=None)]).strip():
        raise InputError(
            f"{path} has text outside its sections: {stray[:40]!r}.",
            fix="Put it under # Introduction, # Discussion or # Conclusion.",
        )
    sections = dict.fromkeys(SECTIONS, "")
    for first, end in pairwise([*starts, len(lines)]):
        sections[starts[first]] += "\n".join(lines[first:end]) + "\n"
    return {name: text.strip("\n") for name, text in sections.items() if text.strip()}


def fill(text: str, values: Mapping[str, str], path: Path) -> str:
    """Replace each placeholder outside code with its value, and keep any HTML as text."""

    def filled(found: re.Match[str]) -> str:
        if (name := found["name"] or found["word"]) is None:
            return found["kept"] or r"\<"
        if name not in values:
            raise InputError(
                f"{path} has the unknown placeholder {{{name}}}.",
                fix=rf"{suggest(name, values)} For a plain brace, write \{{.",
            )
        if name.endswith(".name") and _SENTENCE_START.search(text, 0, found.start()):
            name = name.removesuffix("name") + "Name"
        return re.sub(r"[\\`*\[\]<>|$_&~]", r"\\\g<0>", visible(values[name]))

    return _MARKUP.sub(filled, text)


def placeholders(report: Report) -> dict[str, str]:
    """Return each model's scores by placeholder, formatted as the report's tables have them."""
    values: dict[str, str] = {}
    named = {report.ids[id]: model for id, model in report.result.models.items()}
    for name, model in ({"best": report.best} | named).items():
        scores = report.result[model.id]
        own = {k: (percent if "accuracy" in k else figure)(v) for k, v in flattened(scores).items()}
        own |= {"name": report.phrase(model), "Name": report.subject(model)}
        own["features"] = f"{scores['features'] or 0:,}"
        own["errors"] = f"{(~model.correct(report.truth)).sum():,}"
        own |= {k: rounded(100 * scores[k], 2) for k in ("fold_mean", "fold_sd") if k in own}
        for label, rates in scores["per_class"].items():
            own |= {f"{label}.{k}": figure(rates[k]) for k in _OF_A_CLASS}
        values |= {f"{name}.{k}": value for k, value in own.items()}
    return values


def check_early(folder: Path, ids: Sequence[str]) -> None:
    """Refuse a faulty file before the models with `ids` are fitted.

    Which tables, figures and classes the report has is known only afterwards, so those pass.
    """
    path = folder / MY_TEXT
    models = ["best", *unique([without_folders(id) for id in ids])]
    possible = [f"{model}.{score}" for model in models for score in _SCORES]
    of_class = rf"({'|'.join(map(re.escape, models))})\..+\.({'|'.join(_OF_A_CLASS)})"
    text = "\n\n".join(read_sections(path).values())
    for name in (found["name"] or "" for found in _MARKUP.finditer(text)):
        if re.fullmatch(rf"(table|figure)\..+|{of_class}", name):
            possible.append(name)
    fill(text, dict.fromkeys(possible, ""), path)


def write_if_missing(path: Path, report: Report) -> None:
    """Start the file, with questions about these results. One that exists is never touched."""
    example = report.ids[report.best.id]
    advice = [
        "Write in markdown below each comment such as this, then run the same command again.",
        "sentikit never changes this file. It leaves out comments and empty sections.",
        f"A placeholder keeps a figure true: {{{example}.accuracy}}, {{best.macro_f1}},",
        "{best.name}, {best.errors}, {table.result}.",
    ]
    parts = [_comment(advice)]
    for section, questions in zip(SECTIONS, _questions(report), strict=True):
        parts.append(f"# {section}\n\n{_comment(questions)}\n")
    with writing(path), suppress(FileExistsError), path.open("x", encoding="utf-8") as file:
        file.write("\n\n".join(parts) + "\n")


def _comment(lines: list[str]) -> str:
    return "\n".join(["<!--", *(visible(line).replace("-->", "→") for line in lines), "-->"])


def _questions(report: Report) -> list[list[str]]:
    """Return the questions for each of `SECTIONS`."""
    best, subject, discussion = report.best, report.subject(report.best), []
    introduction = [
        f"Why is it useful to tell apart these {len(report.labels)} classes of {report.instance}, "
        "and what makes it hard?",
        "Which question do you ask, and what did you expect to find?",
    ]
    if others := [model for model in report.models if model is not best] or report.tabled[1:]:
        worst = min(others, key=report.merit)
        against = f"{report.score(best)}, and {report.phrase(worst)} {report.score(worst)}"
        discussion.append(f"Why does {report.phrase(best)} score {against}?")
    if best.traits.learns and best.traits.uses_labels and best.training_accuracy:
        seen, new = percent(best.training_accuracy), percent(report.result[best.id]["accuracy"])
        discussion.append(
            f"{subject} gets {seen} in training and {new} in testing. Does it overfit?"
        )
    if wrong := (~best.correct(report.truth)).sum():
        discussion.append(f"What do its {wrong:,} errors share? Which features would fix some?")
    verdict = "beats" if report.result.winner == best.id else "is not shown to beat"
    conclusion = [
        f"{subject} {verdict} all the others. Which would you use?",
        "Which limitation matters most, and what would you try next?",
    ]
    return [introduction, discussion, conclusion]
