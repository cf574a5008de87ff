"""The tables of scores: overall, by fold, by pair of models, and by class."""

from collections.abc import Mapping
from math import comb
from typing import Any

import numpy as np

from sentikit._support.display import counted, figure, p_value, rounded
from sentikit.classifiers.traits import Reference
from sentikit.experiment.predictions import Predictions
from sentikit.experiment.report.context import Report
from sentikit.experiment.results import accuracy_cells
from sentikit.experiment.significance import LEVEL, TESTS
from sentikit.pages.blocks import Blocks, Table, Text, records, table, turned

_MOST_ACROSS, _MOST_ROWS, _FEW_PAIRS = 12, 30, 15
_WILSON = Reference(
    "Wilson 1927",
    "Wilson, E. (1927). Probable inference, the law of succession, and statistical inference. "
    "JASA 22(158).",
)
_RATES = {"precision": "P", "recall": "R", "f1": "F1"}
_OF_A_CLASS = {
    "precision": "Precision", "recall": "Recall", "f1": "F1", "specificity": "Specificity",
    "fpr": "FPR", "average_precision": "AP", "roc_auc": "ROC AUC",
}  # fmt: skip
_KEY = (
    "FPR is the false-positive rate, 1 − specificity; AP is average precision; ROC AUC is the area "
    "under the ROC curve."
)


def headline(report: Report) -> Blocks:
    """Give each model's scores; and the positive class's, if that is rare or was asked for."""
    result, rows = report.result, [_overall(report, model) for model in report.everything]
    caption = f"Scores on {counted(len(result.ids), f'test {report.instance}')}"
    if report.split.n_folds > 1:
        caption += ", pooled over the folds. Feature counts and training accuracy are means"
    caption += f". The interval is Wilson's, for test accuracy {report.cite(_WILSON)}."
    if "Without copies" in rows[0]:
        caption += " “Without copies” leaves out the test texts that have a copy in training."
    caption += " P is precision, and R recall."
    if not report.data.multilabel:
        caption += " Micro P, R and F1 all equal accuracy."
    if len(rows) > len(report.tabled):
        caption += " Tables and figures show the best variant of each model, for up to six."
    yield Text(_lead(report))
    yield Table("result", caption, records(rows), len(report.tabled))

    rare = any(check.name == "imbalance" and check.status == "warn" for check in result.checks)
    if result.positive is not None and (rare or report.plan.positive or report.plan.f_beta):
        rows = [_of_class(report, model, result.positive) for model in report.everything]
        caption = f"Scores for the class {result.positive} alone. {_KEY}"
        yield Table("positive-class", caption, records(rows, 2), len(report.tabled))


def _overall(report: Report, model: Predictions) -> dict[str, str]:
    own = report.result[model.id]
    row = {"Model": report.title(model), "Features": f"{n:,}" if (n := own["features"]) else "–"}
    row |= accuracy_cells(report.result, model.id, "Training accuracy")
    row |= _cells(own["macro"], _RATES, "Macro ")
    if report.data.multilabel:
        row |= _cells(own["micro"], _RATES, "Micro ")
    if report.result._is_ordinal:
        row |= _cells(own, {"mae": "MAE", "quadratic_kappa": "Quadratic κ"})
    return row


def _lead(report: Report) -> str:
    """Compare the best model with the next best, or the next that it is not shown to beat."""
    standings, best = report.standings, report.best
    text = f"By {report.metric}, {report.phrase(best)} scores {report.score(best)}"
    others = [report.result.models[id] for id in standings.ranked if id != best.id]
    rival = min(others, key=lambda other: standings.beats(best.id, other.id), default=best)
    if (pair := standings.between(best.id, rival.id)) is None:
        return f"{text}."
    text += f", and {report.phrase(rival)} scores {report.score(rival)}."
    if report.plan.tests_wins:
        only = counted(pair.wins, report.instance)
        text += f" Only the first is right on {only}, and only the second on {pair.losses:,}."
    significant = standings.beats(best.id, rival.id) or standings.beats(rival.id, best.id)
    p = p_value(pair.p_adjusted, "adjusted p")
    return f"{text} The difference is {'' if significant else 'not '}significant ({p})."


def folds(report: Report) -> Blocks:
    if (n_folds := report.split.n_folds) == 1:
        return
    rows = []
    for model in dict.fromkeys([*report.featured, *report.models]):
        own = report.result[model.id]
        spread = [rounded(100 * own[name], 2) for name in ("fold_mean", "fold_sd")]
        rows.append([report.title(model), *spread, *(rounded(100 * a, 1) for a in own["folds"])])
    sizes = np.bincount(report.split.fold)
    size = " to ".join(f"{n:,}" for n in dict.fromkeys((sizes.min(), sizes.max())))
    caption = (
        f"{'Subset accuracy' if report.data.multilabel else 'Accuracy'} (%) in each fold of {size} "
        f"{report.instance}s, after the folds' mean and sample standard deviation."
    )
    header, shown = ["Model", "Mean", "SD", *map(str, range(1, n_folds + 1))], len(report.featured)
    if n_folds <= _MOST_ACROSS:
        yield Table("folds", caption, table(header, rows), shown)
    else:
        yield Table("folds", caption, turned(table(header, rows[:shown]), "Fold"), _MOST_ROWS)


def comparisons(report: Report) -> Blocks:
    """Give every pair's test. With many pairs, the page has the ones that a reader looks for."""
    result, standings, pairs = report.result, report.standings, report.standings.comparisons
    if not pairs:
        return
    with_best = [{report.best.id, model.id} for model in report.tabled]
    variants = [{m.id for m in report.models if m.name == each.name} for each in report.featured]
    shown = [p for p in pairs if len(pairs) <= _FEW_PAIRS or {p.a, p.b} in with_best + variants]
    rows = []
    for pair in dict.fromkeys([*shown, *pairs]):
        a, b = result.models[pair.a], result.models[pair.b]
        row = {"A": report.title(a), "B": report.title(b)}
        if report.plan.tests_wins:
            row |= {name.title(): f"{getattr(pair, name):,}" for name in ("wins", "losses", "ties")}
        else:
            row |= {"Score of A": report.score(a), "Score of B": report.score(b)}
        row |= {"p": _precise(pair.p), "Adjusted p": _precise(pair.p_adjusted)}
        winner = "A" if standings.beats(a.id, b.id) else "B" if standings.beats(b.id, a.id) else ""
        rows.append(row | {"Better": winner or "neither"})
    text = (
        f"Holm's method adjusts p for {counted(len(rows), 'pair')} of models, and a model is "
        f"called better where the adjusted p is below {LEVEL}."
    )
    if report.plan.tests_wins:
        text += " A win is an instance that A gets right and B wrong."
    if (tested := len(report.split.first_tests)) < len(result.ids):
        text += f" Copies and repeats count once, which leaves {tested:,} instances."
    if len(rows) < comb(len(result), 2):
        text += (
            " With so many models, each is compared only with the baseline and the leader. The "
            "leader was picked by these same scores, which favours it."
        )
    yield Text(text)
    caption = f"The two-sided {TESTS[report.plan.test][0]}, for each pair."
    yield Table("comparisons", caption, records(rows, 2), min(len(shown), _MOST_ROWS))


def _precise(p: float) -> str:
    """Format a p-value with two digits or more, however small it is.

    >>> _precise(0.25), _precise(1.23e-9), _precise(0.0)
    ('0.2500', '1.2e-09', '< 1e-300')
    """
    return f"{p:.4f}" if p >= 1e-3 else f"{p:.1e}" if p >= 1e-300 else "< 1e-300"


def averages(report: Report) -> Blocks:
    """Micro scores are left out where they equal accuracy."""
    several, rows = report.data.multilabel, []
    extra = {"hamming_loss": "Hamming loss"} if several else {"roc_auc": "ROC AUC"}
    for model in report.everything:
        own, row = report.result[model.id], {"Model": report.title(model)}
        for kind in ("macro", "micro", "weighted") if several else ("macro", "weighted"):
            row |= _cells(own[kind], _RATES | _f_beta(report), f"{kind.title()} ")
        rows.append(row | _cells(own, extra))
    yield Text(
        "A macro average weighs the classes equally. A weighted one weighs them by size, and some "
        "courses call that one micro. A score is undefined where its denominator is 0, and so is "
        "an average over it."
    )
    caption = "Precision (P), recall (R) and F, averaged over the classes."
    if several:
        caption += " Hamming loss is the share of wrong decisions on single labels."
    yield Table("averages", caption, records(rows), len(report.tabled))


def by_class(report: Report) -> Blocks:
    shown = (
        report.tabled if len(report.tabled) * len(report.labels) <= _MOST_ROWS else [report.best]
    )
    models = dict.fromkeys([*shown, *report.everything])
    rows = [_of_class(report, model, label) for model in models for label in report.labels]
    length = min(len(shown) * len(report.labels), _MOST_ROWS)
    yield Table("per-class", f"Each class against the rest. {_KEY}", records(rows, 2), length)


def _of_class(report: Report, model: Predictions, label: str) -> dict[str, str]:
    own = report.result[model.id]["per_class"][label]
    row = {"Model": report.title(model), "Class": label, "Size": f"{own['support']:,}"}
    return row | _cells(own, _OF_A_CLASS | _f_beta(report))


def _f_beta(report: Report) -> dict[str, str]:
    return {"f_beta": f"F{report.plan.f_beta:g}"} if report.plan.f_beta else {}


def _cells(scores: Mapping[str, Any], columns: dict[str, str], prefix: str = "") -> dict[str, str]:
    return {prefix + heading: figure(scores[name]) for name, heading in columns.items()}
