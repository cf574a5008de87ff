"""What the results show, and what they cannot: the summary, the limitations and the checks."""

import re

from sentikit._support.display import counted, listed, p_value, percent
from sentikit.experiment.report.context import Report
from sentikit.experiment.report.method import split_phrase
from sentikit.experiment.results import Check
from sentikit.experiment.significance import LEVEL, TESTS
from sentikit.pages.blocks import Blocks, Bullets, Text
from sentikit.pages.paths import without_folders

_TERMS, _MOST_NAMED, _MOST_NOTES = 3, 4, 12
# A later sentence or clause of a note that names an option. It is advice for the terminal.
_ADVICE = re.compile(r"[.;] (?:(?![.;] ).)*?(?<!\S)--[a-z].*")


def summary(report: Report) -> Blocks:
    sentences = [_task(report), *_outcome(report), _evidence(report)]
    yield Text(" ".join(filter(None, sentences)))


def _task(report: Report) -> str:
    data, labels, noun = report.data, report.labels, report.instance
    kinds = len({model.name if model.varied else model.id for model in report.models})
    aim = f"compares {kinds} classifiers" if kinds > 1 else f"tests {report.phrase(report.best)}"
    if kinds < len(report.models):
        aim = f"compares {len(report.models)} variants of {counted(kinds, 'classifier')}"
    task = f"as {listed(labels, last='or')}"
    if data.multilabel or len(labels) > 5:
        task = f"with {'any' if data.multilabel else 'one'} of {len(labels):,} classes"
    size = f"whose {noun}s are" if data.n_test else counted(data.n_train, noun)
    name = without_folders(data.name)
    return f"This report {aim} on {name}, {size} labelled {task}, using {split_phrase(report)}."


def _outcome(report: Report) -> list[str]:
    """Say which model is best, and which of its leads are significant."""
    best, score = report.best, report.score(report.best)
    if best is report.baseline:
        return [f"Its {report.metric} is {score}.", "Only the baseline was run."]
    score += f", against {report.score(report.baseline)} for the majority baseline"
    if len(report.models) == 1:
        return [f"Its {report.metric} is {score}.", f"It is {_verdict(report)}."]
    tied = [m for m in report.models if m is not best and report.merit(m) == report.merit(best)]
    names = listed([report.subject(best), *map(report.phrase, tied)], 3)
    highest = f"the {'lowest' if report.plan.ranked_by == 'mae' else 'highest'} {report.metric}"
    if report.merit(report.baseline) >= report.merit(best):
        highest += " of them"
    return [
        f"{names} {'tie for' if tied else 'has'} {highest}, {score}.",
        f"{report.subject(best) if tied else 'It'} is {_verdict(report)}.",
    ]


def _verdict(report: Report) -> str:
    standings, best, test = report.standings, report.best, TESTS[report.plan.test][0]
    if standings.beats(standings.baseline, best.id):
        return f"significantly worse than that baseline ({test})"
    if report.merit(best) < report.merit(report.baseline):
        return f"worse than that baseline, though not significantly ({test})"
    others = [report.result.models[id] for id in standings.ranked if id != best.id]
    beaten = [report.phrase(other) for other in others if standings.beats(best.id, other.id)]
    level = [report.phrase(other) for other in others if not standings.beats(best.id, other.id)]
    if not level:
        p = max(pair.p_adjusted for pair in standings.comparisons if best.id in (pair.a, pair.b))
        whom, which = ("every other model", "largest ") if others[1:] else ("the baseline", "")
        return f"significantly better than {whom} ({test}, {which}{p_value(p, 'adjusted p')})"
    whom = listed(beaten) if len(beaten) <= _MOST_NAMED else f"{len(beaten):,} of the others"
    claim = f"significantly better than {whom}, but not" if beaten else "not significantly better"
    ending = ", so there is no clear winner" if others[1:] else ""
    return f"{claim} than {listed(level, 3, 'or')} ({test}, adjusted p ≥ {LEVEL}){ending}"


def _evidence(report: Report) -> str:
    """Say what the best model relies on; or with many classes, which it finds hardest."""
    best, parts = report.best, []
    if best in report.weights and report.positive is not None and report.instance != "image":
        for label in report.labels:
            if terms := [f"“{term}”" for term, _ in report.heaviest(best, label, _TERMS)]:
                parts.append(f"{listed(terms)} for {label}")
    if parts:
        return f"Its heaviest {report.noun}s are {', and '.join(parts)}."
    by_class = report.result[best.id]["per_class"].items()
    missed = {label: own["recall"] for label, own in by_class if own["recall"] not in (None, 1)}
    if not missed or best is report.baseline:
        return ""
    label = min(missed, key=missed.__getitem__)
    return f"Its recall is lowest for the class {label}, at {percent(missed[label])}."


def limitations(report: Report) -> Blocks:
    found = [_finding(report, check) for check in report.result.checks if check.status == "warn"]
    if any(model.varied for model in report.models):
        found.append("The best variant's score is optimistic, since the test data picked it.")
    if report.result._can_leak:
        overlap = ", and that folds share training data" if report.split.n_folds > 1 else ""
        found.append(
            f"Intervals and tests ignore how other training data would change a model{overlap}."
        )
    found.append("The scores hold for data like this test data, and may be lower on any other.")
    if report.result.corpus is None:
        found.append(
            "The texts stayed on a cluster's workers, so this report leaves out the sections that "
            "need them: the χ² and MI rankings, quoted excerpts, the worked naive Bayes decision, "
            "and the checks for near-duplicates and conflicting labels."
        )
    yield Bullets([Text(text) for text in found])


def checks_and_notes(report: Report) -> Blocks:
    """List the checks that passed, since the others are limitations, and the notes on the data."""
    if passed := [check for check in report.result.checks if check.status == "pass"]:
        yield Text("These checks passed:")
        yield Bullets([Text(_finding(report, check)) for check in passed])
    if notes := [_ADVICE.sub(".", without_folders(note)) for note in report.data.notes]:
        more = " The file results.json has the rest." if notes[_MOST_NOTES:] else ""
        yield Text(f"These notes were made in reading and dividing the data.{more}")
        yield Bullets([Text(note) for note in notes[:_MOST_NOTES]])


def _finding(report: Report, check: Check) -> str:
    if not check.models:
        return without_folders(check.finding)
    models = (model for model in report.everything if model.id in check.models)
    remarks = [f"{report.phrase(model)} {check.models[model.id]}".rstrip() for model in models]
    others = f"; and {counted(len(remarks) - 3, 'other')}" if remarks[3:] else ""
    return f"{check.finding}: {'; '.join(remarks[:3])}{others}."
