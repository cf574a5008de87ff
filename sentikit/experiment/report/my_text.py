"""my-text.md: the student's own sections, which each run sets into the report."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from sentikit._support.display import figure, percent, rounded, visible
from sentikit._support.files import writing
from sentikit.data.decoding import decode
from sentikit.data.guards import read_bytes
from sentikit.errors import InputError, suggest
from sentikit.experiment.report.context import Report
from sentikit.experiment.results import flattened
from sentikit.pages.markdown import PARSER

SECTIONS = ("Introduction", "Discussion", "Conclusion")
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
    evaluation, values = report.evaluation, dict[str, str]()
    named = {report.ids[id]: model for id, model in evaluation.models.items()}
    for name, model in ({"best": report.best} | named).items():
        scores = evaluation[model.id]
        own = {
            k: percent(v) if "accuracy" in k else figure(v) for k, v in flattened(scores).items()
        }
        own |= {"name": report.phrase(model), "features": f"{scores['features'] or 0:,}"}
        own["Name"] = report.subject(model)
        own["errors"] = f"{(~model.correct(evaluation.truth)).sum():,}"
        own |= {k: rounded(100 * scores[k], 2) for k in ("fold_mean", "fold_sd") if k in own}
        for label, rates in scores["per_class"].items():
            own |= {f"{label}.{k}": figure(rates[k]) for k in ("precision", "recall", "f1")}
        values |= {f"{name}.{k}": value for k, value in own.items()}
    return values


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
    for section in SECTIONS:
        questions = [text for own, text in _questions(report) if own == section]
        parts.append(f"# {section}\n\n{_comment(questions)}\n")
    with writing(path), suppress(FileExistsError), path.open("x", encoding="utf-8") as file:
        file.write("\n\n".join(parts) + "\n")


def _comment(lines: list[str]) -> str:
    return "\n".join(["<!--", *(visible(line).replace("-->", "→") for line in lines), "-->"])


def _questions(report: Report) -> Iterator[tuple[str, str]]:
    evaluation, best, merits = report.evaluation, report.best, report.evaluation.standings.merits
    name, scores = report.phrase(best), evaluation[best.id]
    classes = f"these {len(evaluation.labels)} classes of {report.instance}"
    yield "Introduction", f"Why is it useful to tell apart {classes}, and what makes it hard?"
    yield "Introduction", "Which question do you ask, and what did you expect to find?"
    worst = min(report.models, key=lambda model: merits[model.id])
    other = report.baseline if worst is best else worst
    if other is not best:
        against = f"{report.score(best)}, and {report.phrase(other)} {report.score(other)}"
        yield "Discussion", f"Why does {name} score {against}?"
    if best.traits.learns and best.traits.uses_labels and best.training_accuracy:
        gap = f"{percent(best.training_accuracy)} in training and {percent(scores['accuracy'])}"
        yield "Discussion", f"{report.subject(best)} gets {gap} in testing. Does it overfit?"
    if wrong := (~best.correct(evaluation.truth)).sum():
        yield "Discussion", f"What do its {wrong:,} errors share? Which features would fix some?"
    verdict = "beats" if evaluation.winner == best.id else "is not shown to beat"
    yield "Conclusion", f"{report.subject(best)} {verdict} all the others. Which would you use?"
    yield "Conclusion", "Which limitation matters most, and what would you try next?"
