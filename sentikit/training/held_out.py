"""Score specs on rows of the training part that they were not fitted on."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sentikit._io.progress import track
from sentikit._threads import in_threads
from sentikit._types import Array, Floats, Ints
from sentikit.features.chain import TrainingSet
from sentikit.training.fitting import fit_plain
from sentikit.training.sampling import inner_folds, with_few_labels
from sentikit.training.spec import ModelSpec

_FOLDS = 5


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Each spec's scores for some training instances, and their classes."""

    rows: Ints  # In the corpus.
    y: Array
    scores: list[Floats]


def held_out_scores(
    specs: Sequence[ModelSpec], train: TrainingSet, enough: int | None = None
) -> HeldOut | None:
    """Cross-validate in five folds, or in as few as hold out `enough` rows. None if too small."""
    folds = inner_folds(train.y, _FOLDS, specs[0].seed)
    if not folds:
        return None
    if enough is not None:
        folds = folds[: -(-enough // len(folds[0][1]))]

    def one_fold(fold: tuple[Ints, Ints]) -> list[Floats]:
        part, held = train.part(fold[0]), train.labelled.take(fold[1])
        parts = (with_few_labels(part, spec.labelled, spec.seed) for spec in specs)
        return [fit.pipeline.scores(held) for fit in map(fit_plain, specs, parts)]

    done = in_threads(one_fold, folds, train.labelled.corpus.jobs)
    by_recipe = zip(*track(done, "Inner folds", len(folds)), strict=True)
    places = np.concatenate([held for _, held in folds])
    return HeldOut(
        train.labelled.rows[places], train.y[places], [np.vstack(scores) for scores in by_recipe]
    )


def merit(scores: Floats, y: Array) -> float:
    """Return the accuracy of `scores`; with several labels, their micro-F1."""
    if y.ndim == 1:
        return float((scores.argmax(axis=1) == y).mean())
    return float(2 * (y & (scores > 0)).sum() / max(y.sum() + (scores > 0).sum(), 1))
