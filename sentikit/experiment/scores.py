"""Score one model's pooled predictions. A score whose denominator is 0 is None: undefined.

    precision = TP / (TP + FP)        recall = TP / (TP + FN)        specificity = TN / (TN + FP)
    Fβ = (1 + β²) TP / ((1 + β²) TP + β² FN + FP)

Macro weighs the classes equally, weighted weighs them by size, and micro pools their counts.
An average over an undefined score is undefined. A class that is neither present nor predicted
is left out.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from sentikit._support.types import Array, Bools, Floats, Ints
from sentikit.data.labels import as_numbers
from sentikit.experiment.predictions import Predictions
from sentikit.learners.metrics import macro_f1, wilson


def accuracy_scores(correct: Bools, fold: Ints, n_instances: int) -> dict[str, Any]:
    """Return the pooled accuracy and each fold's. The interval counts only `n_instances`."""
    folds = np.bincount(fold, correct) / np.bincount(fold)
    return {
        "accuracy": float(correct.mean()),
        "accuracy_interval": list(map(float, wilson(correct.mean(), n_instances))),
        "folds": folds.tolist(),
        "fold_mean": float(folds.mean()),
        "fold_sd": float(folds.std(ddof=1)) if len(folds) > 1 else None,
    }


def class_scores(
    model: Predictions, truth: Array, labels: list[str], positive: str | None, beta: float | None
) -> dict[str, Any]:
    """Return each class's scores and their averages, under their names in the JSON output."""
    actual, said = one_hot(truth, len(labels)), one_hot(model.predicted, len(labels))
    TP, support, answered = (actual & said).sum(axis=0), actual.sum(axis=0), said.sum(axis=0)
    FP, FN, negatives = answered - TP, support - TP, len(truth) - support

    rates = _rates(TP, FP, FN, beta)
    curves = _areas(actual, model.scores)
    extras = {"specificity": _share(negatives - FP, negatives), "fpr": _share(FP, negatives)}
    columns = {**rates, **extras, **curves}
    involved = support + answered > 0
    headline = support > 0 if positive is None else np.array(labels) == positive
    if truth.ndim == 2:
        overall = _of_label_sets(actual, said)
    else:
        overall = _of_single_labels(truth, model.predicted, labels)
    return overall | {
        "per_class": {
            label: {name: _defined(values[c]) for name, values in columns.items()}
            | {"support": int(support[c])}
            for c, label in enumerate(labels)
        },
        "macro": {name: _mean(values, involved) for name, values in rates.items()}
        | {"f1": float(macro_f1(TP, support + answered))},
        "micro": {k: _defined(v) for k, v in _rates(TP.sum(), FP.sum(), FN.sum(), beta).items()},
        "weighted": {name: _mean(values, support) for name, values in rates.items()},
        **{name: _mean(values, headline) for name, values in curves.items()},
    }


def one_hot(y: Array, n_classes: int) -> Bools:
    """Return a table of which classes each instance has."""
    return y if y.ndim == 2 else np.asarray(y[:, None] == np.arange(n_classes))


def counts_by_threshold(actual: Bools, scores: Floats) -> tuple[Floats, Ints, Ints]:
    """Return the distinct scores, highest first, and the TP and FP at or above each."""
    order = np.argsort(-scores)
    last = np.append(np.flatnonzero(np.diff(scores[order])), len(order) - 1)  # Of equal scores.
    TP = np.cumsum(actual[order])[last]
    return scores[order[last]], TP, last + 1 - TP


def _of_single_labels(truth: Ints, predicted: Ints, labels: Sequence[str]) -> dict[str, Any]:
    """Return the confusion matrix; and for labels that are numbers, how far off the answers are.

    quadratic κ = 1 − mean (true − predicted)² / the same if the two were independent
    """
    n = len(labels)
    counts = np.bincount(truth.astype(np.int64) * n + predicted, minlength=n * n).reshape(n, n)
    scores: dict[str, Any] = {"confusion": counts.tolist()}
    if (values := as_numbers(labels)) is not None:
        gaps, shares = values[:, None] - values, counts / counts.sum()
        by_chance = np.outer(shares.sum(axis=1), shares.sum(axis=0))
        scores["mae"] = float((shares * abs(gaps)).sum())
        ratio = _share((shares * gaps**2).sum(), (by_chance * gaps**2).sum())
        scores["quadratic_kappa"] = _defined(1 - ratio)
    return scores


def _rates(TP: Array, FP: Array, FN: Array, beta: float | None) -> dict[str, Floats]:
    def f(beta: float) -> Floats:
        return _share((1 + beta**2) * TP, (1 + beta**2) * TP + beta**2 * FN + FP)

    rates = {"precision": _share(TP, TP + FP), "recall": _share(TP, TP + FN), "f1": f(1)}
    return rates if beta is None else rates | {"f_beta": f(beta)}


def _areas(actual: Bools, scores: Floats | None) -> dict[str, Floats]:
    average_precision, roc_auc = np.full((2, actual.shape[1]), np.nan)
    for c, own in enumerate(actual.T):
        if scores is not None and own.any() and not own.all():
            _, TP, FP = counts_by_threshold(own, scores[:, c])
            recall, false_rate = np.append(0, TP / TP[-1]), np.append(0, FP / FP[-1])
            average_precision[c] = np.diff(recall) @ (TP / (TP + FP))
            roc_auc[c] = np.diff(false_rate) @ (recall[1:] + recall[:-1]) / 2
    return {"average_precision": average_precision, "roc_auc": roc_auc}


def _of_label_sets(actual: Bools, said: Bools) -> dict[str, Any]:
    wrong = actual != said
    return {
        "confusion": None,
        "hamming_loss": float(wrong.mean()),
        "subset_accuracy": float((~wrong.any(1)).mean()),
    }


def _share(part: Array, whole: Array) -> Floats:
    return np.where(whole > 0, part / np.where(whole > 0, whole, 1), np.nan)


def _mean(values: Floats, weights: Array) -> float | None:
    used = weights > 0
    return _defined(np.average(values[used], weights=weights[used])) if used.any() else None


def _defined(value: Any) -> float | None:
    return None if np.isnan(value) else float(value)
