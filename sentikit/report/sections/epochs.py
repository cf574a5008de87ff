"""How training went, epoch by epoch."""

import numpy as np
from matplotlib.ticker import MaxNLocator

from sentikit.report.blocks import Blocks, Figure, Table, table
from sentikit.report.panels import Panels, stroke, thinned
from sentikit.report.subject import Subject

_MOST_FOLDS = 10


def section(subject: Subject) -> Blocks:
    histories = {
        outcome: own
        for outcome in subject.featured_first
        if (own := [c.history for c in outcome.diagnostics if c.history and c.history.by_epoch])
    }
    shown = {outcome: own for outcome, own in histories.items() if outcome in subject.featured}
    if not shown:
        return
    sheet = Panels(len(shown), shape=0.65, left=0.62)
    for outcome, own in shown.items():
        axes = sheet.panel(outcome.id, "Epoch", own[0].measure.capitalize())
        for fold, history in reversed(list(enumerate(own[:_MOST_FOLDS]))):
            y = np.array(history.by_epoch)
            look = {"color": "0.75", "linewidth": 0.6} if fold else {**stroke(0), "marker": "."}
            label = "" if len(own) == 1 else "other folds" if fold else "fold 1"
            axes.plot(*thinned(np.arange(1.0, len(y) + 1), y), label=label, **look)
        axes.xaxis.set_major_locator(MaxNLocator(4, integer=True, min_n_ticks=1))
        axes.yaxis.set_major_locator(MaxNLocator(4))
    several = len(subject.results.labels) > 2
    caption = "Training loss or mistakes in each epoch."
    caption += " Where a model is many binary classifiers, theirs are added." * several
    yield Figure("epochs", caption, caption, sheet)

    rows = []
    for outcome, own in histories.items():
        lengths = sorted(len(history.by_epoch) for history in own)
        epochs = "–".join(map(str, dict.fromkeys((lengths[0], lengths[-1]))))
        rows.append([outcome.id, epochs, f"{sum(h.converged for h in own)} of {len(own)}"])
    header = ["Model", "Epochs", "Fits that converged"]
    yield Table("convergence", "How long training took.", table(header, rows), len(shown))
