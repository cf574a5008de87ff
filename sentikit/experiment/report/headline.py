"""The headline scores, how clear the best model's lead is, and the accuracy in each fold."""

from collections.abc import Iterator

import numpy as np

from sentikit._support.display import counted, figure, p_value, percent, rounded
from sentikit.classifiers.traits import Reference
from sentikit.experiment.predictions import Predictions
from sentikit.experiment.report import score_tables
from sentikit.experiment.report.context import Report
from sentikit.experiment.terminal import accuracy_cells
from sentikit.pages.blocks import Blocks, Table, Text, table

_MOST_ACROSS = 12
_WILSON = Reference(
    "Wilson 1927",
    "Wilson, E. (1927). Probable inference, the law of succession, and statistical inference. "
    "JASA 22(158).",
)


def headline(report: Report) -> Blocks:
    evaluation = report.evaluation
    if text := " ".join([*_lead(report), *_training_gap(report)]):
        yield Text(text)
    rows = [_row(report, model) for model in report.everything]
    caption = f"Scores on {counted(len(evaluation.ids), f'test {report.instance}')}"
    if evaluation.split.n_folds > 1:
        caption += ", pooled over the folds. Feature counts and training accuracy are means"
    caption += f". The interval is Wilson's, for test accuracy {report.cite(_WILSON)}."
    caption += " P is precision, and R recall."
    if not evaluation.data.multilabel:
        caption += " Micro P, R and F1 all equal accuracy."
    if len(rows) > len(report.tabled):
        caption += " Tables and figures show the best variant of each model."
    cells = table(list(rows[0]), [list(row.values()) for row in rows])
    yield Table("result", caption, cells, len(report.tabled))
    if score_tables.positive_class_matters(report):
        yield score_tables.positive_class(report)


def _row(report: Report, model: Predictions) -> dict[str, str]:
    own, several = report.evaluation[model.id], report.evaluation.data.multilabel
    row = {"Model": report.title(model)}
    row["Features"] = f"{own['features']:,}" if own["features"] else "–"
    row |= accuracy_cells(report.evaluation, model.id, "Training accuracy")
    for kind in ("macro", "micro") if several else ("macro",):
        for name, word in {"precision": "P", "recall": "R", "f1": "F1"}.items():
            row[f"{kind.title()} {word}"] = figure(own[kind][name])
    if report.evaluation._is_ordinal:
        row |= {"MAE": figure(own["mae"]), "Quadratic κ": figure(own["quadratic_kappa"])}
    return row


def _lead(report: Report) -> Iterator[str]:
    """Compare the best model with the next best, or the next that it is not shown to beat."""
    standings, best = report.evaluation.standings, report.best
    others = [id for id in standings.ranked if id != best.id]
    others.sort(key=lambda id: standings.beats(best.id, id))
    pair = standings.between(best.id, others[0]) if others else None
    if pair is None:
        return
    rival = report.evaluation.models[others[0]]
    wins, losses = (pair.wins, pair.losses) if pair.a == best.id else (pair.losses, pair.wins)
    yield (
        f"By {report.metric}, {report.phrase(best)} scores {report.score(best)}, and "
        f"{report.phrase(rival)} scores {report.score(rival)}."
    )
    if report.evaluation.plan.tests_wins:
        only = counted(wins, report.instance)
        yield f"Only the first is right on {only}, and only the second on {losses:,}."
    significant = standings.beats(best.id, rival.id) or standings.beats(rival.id, best.id)
    p = p_value(pair.p_adjusted, "adjusted p")
    yield f"The difference is {'' if significant else 'not '}significant ({p})."


def _training_gap(report: Report) -> Iterator[str]:
    best = report.best
    if best.traits.learns and best.traits.uses_labels and best.training_accuracy is not None:
        yield (
            f"{report.subject(best)} is right on {percent(best.training_accuracy)} of its training "
            f"{report.instance}s, and on {percent(report.evaluation[best.id]['accuracy'])} of the "
            "test ones."
        )


def folds(report: Report) -> Blocks:
    evaluation, n_folds = report.evaluation, report.evaluation.split.n_folds
    if n_folds == 1:
        return
    rows = [["Model", *map(str, range(1, n_folds + 1)), "Mean", "SD"]]
    for model in dict.fromkeys([*report.featured, *report.models]):
        own = evaluation[model.id]
        spread = [rounded(100 * own[name], 2) for name in ("fold_mean", "fold_sd")]
        each = [rounded(100 * accuracy, 1) for accuracy in own["folds"]]
        rows.append([report.title(model), *each, *spread])
    sizes = np.bincount(evaluation.split.fold)
    size = " to ".join(f"{n:,}" for n in dict.fromkeys((sizes.min(), sizes.max())))
    measure = "Subset accuracy" if evaluation.data.multilabel else "Accuracy"
    caption = (
        f"{measure} (%) in each fold of {size} {report.instance}s, with the folds' mean and sample "
        "standard deviation."
    )
    if n_folds <= _MOST_ACROSS:
        yield Table("folds", caption, table(rows[0], rows[1:]), len(report.featured))
    else:
        header, *down, mean, sd = zip(*rows[: len(report.featured) + 1], strict=True)
        yield Table("folds", caption, table(["Fold", *header[1:]], [mean, sd, *down]), 22)
