"""Where the models go wrong together, and which classes they confuse."""

import numpy as np

from sentikit._io.tables import counted, percent
from sentikit._types import Ints
from sentikit.report.blocks import Blocks, Table, Text, table
from sentikit.report.subject import Subject

_PAIRS, _INSTANCES = 5, 10


def confused_pairs(subject: Subject) -> Blocks:
    results, best = subject.results, subject.best
    if results.data.multilabel or len(results.labels) == 2:
        return
    counts = np.array(results[best.id]["confusion"])
    both = np.triu(counts + counts.T, 1)
    worst = np.unravel_index(np.argsort(-both, axis=None, kind="stable")[:_PAIRS], both.shape)
    rows = [
        [results.labels[a], results.labels[b], *map(str, (counts[a, b], counts[b, a], both[a, b]))]
        for a, b in zip(*worst, strict=True)
        if both[a, b]
    ]
    if rows:
        header = ["A", "B", "A taken for B", "B taken for A", "Both"]
        caption = f"The pairs of classes that {best.id} confuses most."
        yield Table("confused-pairs", caption, table(header, rows, 2))


def hardest(subject: Subject) -> Blocks:
    results, best = subject.results, subject.best
    if len(subject.models) == 1:
        return
    places = _all_wrong(subject)
    if not len(places):
        yield Text("No instance is got wrong by every model, leaving the baseline aside.")
        return
    header = ["Instance", "True", f"Predicted by {best.id}"]
    rows = [
        [results.ids[i], subject.label(results.truth, i), subject.label(best.predicted, i)]
        for i in places.tolist()
    ]
    caption = (
        f"The {counted(len(places), 'instance')} ({percent(len(places) / len(results.ids))}) that "
        "every model gets wrong, leaving the baseline aside."
    )
    yield Table(
        "all-wrong", caption, subject.with_texts(table(header, rows, 3), places), _INSTANCES
    )


def _all_wrong(subject: Subject) -> Ints:
    right = [outcome.correct(subject.results.truth) for outcome in subject.models]
    return np.flatnonzero(~np.any(right, axis=0))
