"""Score recipes on rows of the training part that they were not fitted on."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sentikit._progress import track
from sentikit._threads import in_threads
from sentikit._types import Array, Floats, Ints
from sentikit.features.chain import Training
from sentikit.recipes.fitting import fit_plain
from sentikit.recipes.recipe import Recipe
from sentikit.recipes.sampling import inner_folds, with_few_labels

_FOLDS = 5


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Each recipe's scores for some training instances, and their classes."""

    rows: Ints  # In the pool.
    y: Array
    scores: list[Floats]


def held_out_scores(
    recipes: Sequence[Recipe], train: Training, enough: int | None = None
) -> HeldOut | None:
    """Cross-validate in five folds, or in as few as hold out `enough` rows. None if too small."""
    folds = inner_folds(train.y, _FOLDS, recipes[0].seed)
    if not folds:
        return None
    if enough is not None:
        folds = folds[: -(-enough // len(folds[0][1]))]

    def one_fold(fold: tuple[Ints, Ints]) -> list[Floats]:
        part, held = train.part(fold[0]), train.labelled.take(fold[1])
        parts = (with_few_labels(part, recipe.labelled, recipe.seed) for recipe in recipes)
        return [fit.predictor.scores(held) for fit in map(fit_plain, recipes, parts)]

    done = in_threads(one_fold, folds, train.labelled.pool.jobs)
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
