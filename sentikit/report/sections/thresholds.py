"""Precision, recall and F as the threshold moves."""

import numpy as np
from matplotlib.ticker import MaxNLocator
from sklearn.metrics import precision_recall_curve

from sentikit._types import Bools, Floats
from sentikit.report.blocks import Blocks, Figure
from sentikit.report.panels import Panels, stroke, thinned
from sentikit.report.subject import Subject


def section(subject: Subject) -> Blocks:
    results, positive = subject.results, subject.positive
    if not subject.scored or (positive is None and not results.data.multilabel):
        return
    actual = results.truth.ravel() if positive is None else results.truth == positive
    if not actual.any():
        return
    sheet = Panels(len(subject.scored), shape=0.6)
    for outcome, scores in subject.scored:
        own = scores.ravel() if positive is None else scores[:, positive]
        precision, recall, thresholds = precision_recall_curve(actual, own)
        shown = _telling(thresholds, own[actual])
        axes = sheet.unit_panel(outcome.id, "Threshold", "", across=False)
        for number, (name, y) in enumerate(rates(subject, precision[:-1], recall[:-1]).items()):
            axes.plot(*thinned(thresholds[shown], y[shown]), label=name, **stroke(number))
        if outcome.role != "file":
            axes.axvline(0, color="0.6", linewidth=0.6, label="threshold in use")
        axes.xaxis.set_major_locator(MaxNLocator(4))
    whose = "all labels pooled" if positive is None else f"the class {results.positive}"
    caption = f"Precision, recall and F for {whose}, against the threshold on the score."
    yield Figure("thresholds", caption, caption, sheet)


def _telling(thresholds: Floats, positives: Floats) -> Bools:
    """Keep to the range in which recall moves, since a few scores may lie very far out."""
    low, high = np.quantile(positives, [0.02, 0.98], method="nearest")
    reach = max(high, 0) - min(low, 0) or np.inf
    return np.asarray((thresholds >= min(low, 0) - reach / 2) & (thresholds <= high + reach / 2))


def rates(subject: Subject, precision: Floats, recall: Floats) -> dict[str, Floats]:
    """Name precision and recall, and add Fβ = (1 + β²) P R / (β² P + R)."""
    beta = subject.results.plan.f_beta or 1
    f = (1 + beta**2) * precision * recall / np.maximum(beta**2 * precision + recall, 1e-300)
    return {"Precision": precision, "Recall": recall, f"F{beta:g}": f}
