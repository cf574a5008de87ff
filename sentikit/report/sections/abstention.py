"""The classifier that answers only where it is most confident.

precision = correct / answered        recall = correct / all
"""

import numpy as np
from matplotlib.ticker import MaxNLocator

from sentikit._types import Bools, Floats
from sentikit.evaluation.predictions import Predictions
from sentikit.report.blocks import Blocks, Figure
from sentikit.report.panels import Panels, stroke, thinned
from sentikit.report.sections.thresholds import rates
from sentikit.report.subject import Subject

_LEAST = 0.02  # Of fewer answers, precision is mostly noise.


def section(subject: Subject) -> Blocks:
    results = subject.results
    if not subject.scored or results.data.multilabel:
        return
    sheet, panels = Panels(3), {}
    for number, (outcome, scores) in enumerate(subject.scored):
        share, precision = answering(_confidence(outcome, scores), outcome.correct(results.truth))
        share, precision = share[share >= _LEAST], precision[share >= _LEAST]
        for name, y in rates(subject, precision, precision * share).items():
            if name not in panels:
                panels[name] = sheet.panel(name, "Share answered")
                panels[name].set_xticks([0, 0.5, 1], ["0", "0.5", "1"])
                panels[name].yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 2.5, 5, 10]))
            panels[name].plot(*thinned(share, y), label=sheet.named(outcome.id), **stroke(number))
    caption = (
        "Each model answers its most confident instances and abstains on the others. Precision is "
        "correct / answered and recall is correct / all; with no abstention both equal accuracy."
    )
    yield Figure("abstention", caption, caption, sheet)


def answering(confidence: Floats, correct: Bools) -> tuple[Floats, Floats]:
    """Return the share answered and the precision, at each distinct confidence.

    >>> share, precision = answering(np.array([9.0, 1, 5, 5]), np.array([1, 0, 1, 0], bool))
    >>> share.tolist(), precision.round(2).tolist()
    ([0.25, 0.75, 1.0], [1.0, 0.67, 0.5])
    """
    order = np.argsort(-confidence, kind="stable")
    answered = np.append(np.flatnonzero(np.diff(confidence[order])) + 1, len(order))
    return answered / len(order), np.cumsum(correct[order])[answered - 1] / answered


def _confidence(outcome: Predictions, scores: Floats) -> Floats:
    """The log-odds of the answer, or else its lead over the runner-up."""
    chosen = outcome.predicted[:, None] == np.arange(scores.shape[1])
    rival = np.where(chosen, -np.inf, scores).max(axis=1) if outcome.probabilities is None else 0
    return np.asarray(scores[chosen] - rival)
