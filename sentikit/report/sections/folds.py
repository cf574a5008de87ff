"""Accuracy in each fold, and what tuning or auto chose there."""

import numpy as np

from sentikit.report.blocks import Blocks, Table, table
from sentikit.report.subject import Subject
from sentikit.training.spec import worded

_MOST_ACROSS = 12


def section(subject: Subject) -> Blocks:
    results, n_folds = subject.results, subject.results.split.n_folds
    if n_folds == 1:
        return
    rows = [["Model", *map(str, range(1, n_folds + 1)), "Mean", "SD"]]
    for outcome in subject.featured_first:
        own = results[outcome.id]
        summary = [f"{100 * own[name]:.2f}" for name in ("fold_mean", "fold_sd")]
        rows.append([outcome.id, *(f"{100 * share:.1f}" for share in own["folds"]), *summary])
    sizes = np.bincount(results.split.fold)
    size = " to ".join(f"{end:,}" for end in dict.fromkeys((sizes.min(), sizes.max())))
    caption = (
        f"{'Subset accuracy' if results.data.multilabel else 'Accuracy'} (%) in each fold of "
        f"{size} instances, with the mean and the sample standard deviation."
    )
    if n_folds <= _MOST_ACROSS:
        yield Table("folds", caption, table(rows[0], rows[1:]), len(subject.compared))
    else:
        header, *down, mean, sd = zip(*rows[: len(subject.compared) + 1], strict=True)
        yield Table("folds", caption, table(["Fold", *header[1:]], [mean, sd, *down]))


def choices(subject: Subject) -> Blocks:
    rows = [
        [outcome.id, str(fold), worded(fit.chosen)]
        for outcome in subject.featured_first
        for fold, fit in enumerate(outcome.diagnostics, 1)
        if fit.chosen
    ]
    if rows:
        caption = "What was chosen in each fold, from its training part alone."
        yield Table("choices", caption, table(["Model", "Fold", "Choice"], rows, 3))
