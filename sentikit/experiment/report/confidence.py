"""What the models' scores are worth: moving the threshold, abstaining, and reliability."""

import numpy as np

from sentikit._support.types import Bools, Floats
from sentikit.experiment.predictions import Predictions
from sentikit.experiment.report.context import Report, is_unsmoothed
from sentikit.experiment.scores import counts_by_threshold
from sentikit.pages.blocks import Blocks, Figure, Text
from sentikit.pages.panels import MARKERS, Panels, draw_line

_LEAST_ANSWERED = 0.02  # With fewer answers, precision is mostly noise.
_BINS, _LEAST_IN_BIN = 10, 5


def thresholds(report: Report) -> Blocks:
    """Draw only the best model with scores: each model's scores have their own scale."""
    models, positive = [m for m in report.scored if not is_unsmoothed(m)], report.positive
    if not models or (positive is None and not report.data.multilabel):
        return
    model = max(models, key=report.merit)
    scores = report.scored[model].ravel() if positive is None else report.scored[model][:, positive]
    actual = report.truth.ravel() if positive is None else report.truth == positive
    if not actual.any():
        return
    cuts, TP, FP = counts_by_threshold(actual, scores)
    shown, panels = _where_recall_moves(cuts, scores[actual]), Panels(1, shape=0.45, widest=4.5)
    axes = panels.panel("", "Threshold")
    for number, (name, y) in enumerate(_rates(report, TP / (TP + FP), TP / TP[-1]).items()):
        draw_line(axes, cuts[shown], y[shown], name, number)
    if not model.traits.is_submitted:
        axes.axvline(0, color="0.6", linewidth=0.6, label="Threshold in use")
    yield Text("A higher threshold finds fewer instances, and is usually right more often.")
    whose = "all labels pooled" if positive is None else f"the class {report.result.positive}"
    caption = (
        f"Precision, recall and F for {whose}, against the threshold on the score of "
        f"{report.phrase(model)}."
    )
    alt = "Line chart of precision, recall and F against the threshold."
    yield Figure("thresholds", caption, alt, panels)


def abstention(report: Report) -> Blocks:
    if not report.scored or report.data.multilabel:
        return
    panels, axes = Panels(3), {}
    for model, scores in report.scored.items():
        share, precision = answering(confidence_of(model, scores), model.correct(report.truth))
        shown = share >= _LEAST_ANSWERED
        for name, y in _rates(report, precision, precision * share).items():
            if name not in axes:
                axes[name] = panels.panel(name, "Share answered")
            report.draw(axes[name], model, share[shown], y[shown])
    yield Text(
        "A model can answer its most confident instances and abstain on the others. Precision is "
        "then correct / answered, and recall is correct / all. With no abstention both equal "
        "accuracy."
    )
    caption = "Scores against the share of instances that each model answers."
    alt = "Line charts of each model's precision, recall and F against the share that it answers."
    yield Figure("abstention", caption, alt, panels)


def reliability(report: Report) -> Blocks:
    positive, curves = report.positive, {}
    for model in report.scored:
        if (chances := model.probabilities) is not None:
            claims = model.predicted if positive is None else np.full(len(chances), positive)
            curves[model] = binned(chances[np.arange(len(claims)), claims], claims == report.truth)
    if not any(len(x) for x, _ in curves.values()):
        return
    yield Text("A probability is reliable if it comes true as often as it claims.")
    panels = Panels(1, shape=0.8, widest=3.6)
    axes = panels.panel("", "Probability claimed", "Share that came true")
    for model, curve in curves.items():
        report.draw(axes, model, *curve, marker=MARKERS[report.featured.index(model)])
    low = min(float(np.min(curve, initial=0.75)) for curve in curves.values())
    axes.plot([low, 1], [low, 1], color="0.6", linewidth=0.6, label="Perfectly reliable")
    whose = "the predicted class" if positive is None else f"the class {report.result.positive}"
    caption = (
        f"Reliability of the probability of {whose}, in {_BINS} bins of equal width. A bin with "
        f"fewer than {_LEAST_IN_BIN} instances is left out."
    )
    alt = "Line chart of how often each model's claims came true, beside the ideal diagonal."
    yield Figure("reliability", caption, alt, panels)


def answering(confidence: Floats, correct: Bools) -> tuple[Floats, Floats]:
    """Return the share answered and the precision, at each distinct confidence.

    >>> share, precision = answering(np.array([9.0, 1, 5, 5]), np.array([1, 0, 1, 0], bool))
    >>> share.tolist(), precision.round(2).tolist()
    ([0.25, 0.75, 1.0], [1.0, 0.67, 0.5])
    """
    _, right, wrong = counts_by_threshold(correct, confidence)
    return (right + wrong) / len(correct), right / (right + wrong)


def binned(claimed: Floats, happened: Bools) -> tuple[Floats, Floats]:
    """Return each bin's mean claim, and the share of its claims that came true."""
    bins = np.minimum(claimed * _BINS, _BINS - 1).astype(np.int64)
    sizes = np.bincount(bins)
    full = sizes >= _LEAST_IN_BIN
    claims, truths = (np.bincount(bins, values)[full] for values in (claimed, happened))
    return claims / sizes[full], truths / sizes[full]


def confidence_of(model: Predictions, scores: Floats) -> Floats:
    """Return the log-odds of each answer, or else its lead over the runner-up."""
    chosen = model.predicted[:, None] == np.arange(scores.shape[1])
    rival = np.where(chosen, -np.inf, scores).max(axis=1) if model.probabilities is None else 0
    return np.asarray(scores[chosen] - rival)


def _where_recall_moves(cuts: Floats, positives: Floats) -> Bools:
    """Say which thresholds to draw. A few scores may lie very far out."""
    low, high = np.quantile(positives, [0.02, 0.98], method="nearest")
    reach = max(high, 0) - min(low, 0) or np.inf
    return np.asarray((cuts >= min(low, 0) - reach / 2) & (cuts <= high + reach / 2))


def _rates(report: Report, precision: Floats, recall: Floats) -> dict[str, Floats]:
    """Name precision and recall, and add Fβ = (1 + β²) P R / (β² P + R)."""
    beta = report.plan.f_beta or 1
    f = (1 + beta**2) * precision * recall / np.maximum(beta**2 * precision + recall, 1e-300)
    return {"Precision": precision, "Recall": recall, f"F{beta:g}": f}
