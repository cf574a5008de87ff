"""The tables of the appendix: significance tests, averaged scores, and each class's scores."""

from math import comb
from typing import Any

from sentikit._support.display import counted, figure
from sentikit.experiment.report.context import Report
from sentikit.experiment.report.testing import TESTS
from sentikit.experiment.significance import LEVEL
from sentikit.pages.blocks import Blocks, Table, Text, table

_ABBREVIATIONS = (
    "FPR is the false-positive rate, 1 − specificity; AP is average precision; ROC AUC is the area "
    "under the ROC curve."
)
_UNDEFINED = " A score is undefined where its denominator is 0, and so is an average over it."
_MOST_ROWS, _FEW_PAIRS = 30, 15


def comparisons(report: Report) -> Blocks:
    evaluation, standings = report.evaluation, report.evaluation.standings
    pairs = standings.comparisons
    if not pairs:
        return
    with_best = [{report.best.id, model.id} for model in report.tabled]
    variants = [{m.id for m in report.models if m.name == each.name} for each in report.featured]
    shown = [pair for pair in pairs if {pair.a, pair.b} in variants]  # Such as ovr against ovo.
    shown += [p for p in pairs if len(pairs) <= _FEW_PAIRS or {p.a, p.b} in with_best]
    rows, by_wins = [], evaluation.plan.tests_wins
    for pair in dict.fromkeys([*shown, *pairs]):
        a, b = pair.a, pair.b
        counts = (f"{count:,}" for count in (pair.wins, pair.losses, pair.ties))
        if not by_wins:
            counts = (report.score(evaluation.models[id]) for id in (a, b))
        better = "A" if standings.beats(a, b) else "B" if standings.beats(b, a) else "neither"
        names = report.names[a].title, report.names[b].title
        rows.append([*names, *counts, _precise(pair.p), _precise(pair.p_adjusted), better])
    text = (
        f"Holm's method adjusts p for {counted(len(rows), 'pair')} of models, and a model is "
        f"called better where the adjusted p is below {LEVEL}."
    )
    if by_wins:
        text += " A win is an instance that A gets right and B wrong."
    if (tested := len(evaluation.split.first_tests)) < len(evaluation.ids):
        text += f" Copies and repeats count once, which leaves {tested:,} instances."
    if len(rows) < comb(len(evaluation), 2):
        text += (
            " With so many models, each is compared only with the baseline and the leader. The "
            "leader was picked by these same scores, which favours it."
        )
    yield Text(text)
    middle = ["Wins", "Losses", "Ties"] if by_wins else ["Score of A", "Score of B"]
    cells = table(["A", "B", *middle, "p", "Adjusted p", "Better"], rows, 2)
    caption = f"The two-sided {TESTS[evaluation.plan.test][0]}, for each pair."
    yield Table("comparisons", caption, cells, min(len(set(shown)), _MOST_ROWS))


def _precise(p: float) -> str:
    """Format a p-value with two digits or more, however small it is.

    >>> _precise(0.25), _precise(1.23e-9), _precise(0.0)
    ('0.2500', '1.2e-09', '< 1e-300')
    """
    return f"{p:.4f}" if p >= 1e-3 else f"{p:.1e}" if p >= 1e-300 else "< 1e-300"


def positive_class_matters(report: Report) -> bool:
    """Whether the positive class's scores belong in the paper: it was asked for, or is rare."""
    evaluation = report.evaluation
    rare = any(c.name == "imbalance" and c.status == "warn" for c in evaluation.checks)
    asked = evaluation.plan.positive or evaluation.plan.f_beta
    return evaluation.positive is not None and bool(rare or asked)


def positive_class(report: Report) -> Table:
    """Return each model's scores for the positive class."""
    evaluation, columns = report.evaluation, _columns(report)
    rows = [
        [report.title(m), *_cells(evaluation[m.id]["per_class"][evaluation.positive], columns)]
        for m in report.everything
    ]
    caption = f"Scores for the class {evaluation.positive}. {_ABBREVIATIONS}{_undefined(rows)}"
    header = ["Model", *columns.values()]
    return Table("positive-class", caption, table(header, rows), len(report.tabled))


def averages(report: Report) -> Blocks:
    """Micro scores are left out where they equal accuracy."""
    evaluation, rates = report.evaluation, _rates(report)
    several = evaluation.data.multilabel
    kinds = ("macro", "micro", "weighted") if several else ("macro", "weighted")
    short = [word if word.startswith("F") else word[0] for word in rates.values()]
    header = ["Model", *(f"{kind.title()} {word}" for kind in kinds for word in short)]
    extra = {"hamming_loss": "Hamming loss"} if several else {"roc_auc": "ROC AUC"}
    rows = []
    for model in report.everything:
        own = evaluation[model.id]
        cells = [cell for kind in kinds for cell in _cells(own[kind], rates)]
        rows.append([report.title(model), *cells, *_cells(own, extra)])
    yield Text(
        "A macro average weighs the classes equally. A weighted one weighs them by size, and some "
        "courses call that one micro."
    )
    caption = f"Precision (P), recall (R) and F, averaged over the classes.{_undefined(rows)}"
    if several:
        caption += " Hamming loss is the share of wrong decisions on single labels."
    yield Table("averages", caption, table([*header, *extra.values()], rows), len(report.tabled))


def by_class(report: Report) -> Blocks:
    evaluation, columns = report.evaluation, _columns(report)
    few = len(report.tabled) * len(evaluation.labels) <= _MOST_ROWS
    shown = report.tabled if few else [report.best]
    rows = [
        [report.title(model), label, f"{own['support']:,}", *_cells(own, columns)]
        for model in dict.fromkeys([*shown, *report.everything])
        for label, own in evaluation[model.id]["per_class"].items()
    ]
    length = min(len(shown) * len(evaluation.labels), _MOST_ROWS)
    caption = f"Each class against the rest. {_ABBREVIATIONS}{_undefined(rows[:length])}"
    header = ["Model", "Class", "Size", *columns.values()]
    yield Table("per-class", caption, table(header, rows, 2), length)


def _rates(report: Report) -> dict[str, str]:
    beta = report.evaluation.plan.f_beta
    rates = {"precision": "Precision", "recall": "Recall", "f1": "F1"}
    return rates | ({"f_beta": f"F{beta:g}"} if beta else {})


def _columns(report: Report) -> dict[str, str]:
    others = {"specificity": "Specificity", "fpr": "FPR"}
    return _rates(report) | others | {"average_precision": "AP", "roc_auc": "ROC AUC"}


def _cells(scores: dict[str, Any], columns: dict[str, str]) -> list[str]:
    return [figure(scores[name]) for name in columns]


def _undefined(rows: list[list[str]]) -> str:
    return _UNDEFINED * any(figure(None) in row for row in rows)
