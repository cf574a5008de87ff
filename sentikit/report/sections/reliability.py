"""Do the probabilities come true as often as they claim?"""

import numpy as np

from sentikit._types import Bools, Floats
from sentikit.report.blocks import Blocks, Figure
from sentikit.report.panels import MARKERS, Panels, stroke
from sentikit.report.subject import Subject

_BINS, _LEAST = 10, 5


def section(subject: Subject) -> Blocks:
    results, positive = subject.results, subject.positive
    curves = {}
    for number, (outcome, _) in enumerate(subject.scored):
        if (chances := outcome.probabilities) is not None:
            claims = outcome.predicted if positive is None else np.full(len(chances), positive)
            claimed = chances[np.arange(len(claims)), claims]
            curves[number, outcome.id] = binned(claimed, claims == results.truth)
    if not any(len(x) for x, _ in curves.values()):
        return
    sheet = Panels(1)
    axes = sheet.unit_panel("", "Probability claimed", "Share that came true")
    for (number, id), curve in curves.items():
        axes.plot(*curve, marker=MARKERS[number], label=sheet.named(id), **stroke(number))
    axes.plot([0, 1], [0, 1], color="0.6", linewidth=0.6, label=sheet.named("perfectly reliable"))
    whose = "the predicted class" if positive is None else f"the class {results.positive}"
    caption = (
        f"Reliability of the probability of {whose}, in {_BINS} bins of equal width. A bin with "
        f"fewer than {_LEAST} instances is left out."
    )
    yield Figure("reliability", caption, caption, sheet)


def binned(claimed: Floats, happened: Bools) -> tuple[Floats, Floats]:
    """Return each bin's mean claim, and the share of its claims that came true."""
    bins = np.minimum(claimed * _BINS, _BINS - 1).astype(np.int64)
    sizes = np.bincount(bins)
    full = sizes >= _LEAST
    claims, truths = (np.bincount(bins, values)[full] for values in (claimed, happened))
    return claims / sizes[full], truths / sizes[full]
