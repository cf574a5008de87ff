"""Fit a recipe, first choosing on the training part whatever it leaves open."""

from dataclasses import replace

from sentikit.errors import InputError
from sentikit.features.chain import Training
from sentikit.recipes import auto
from sentikit.recipes.fitting import Fit, fit_plain
from sentikit.recipes.held_out import held_out_scores, merit
from sentikit.recipes.recipe import Auto, Recipe, grid, plain
from sentikit.recipes.sampling import with_few_labels


def fit(recipe: Recipe, train: Training) -> Fit:
    """Fit `recipe` on `train`, and on nothing else."""
    train = with_few_labels(train, recipe.labelled, recipe.seed)
    if isinstance(recipe.estimator, Auto):
        return auto.choose(recipe, train)
    return _tune(recipe, train) if recipe.tune else fit_plain(recipe, train)


def _tune(recipe: Recipe, train: Training) -> Fit:
    """Choose the cell with the best inner cross-validation; of equals, the first."""
    cells = grid(recipe.tune)
    tried = [recipe.where(**cell) for cell in cells]
    held = held_out_scores(tried, train)
    if held is None:
        raise InputError(
            "There are too few training instances to tune on.", fix="Leave out --tune."
        )
    merits = [merit(scores, held.y) for scores in held.scores]
    best = merits.index(max(merits))
    fitted = fit_plain(tried[best], with_few_labels(train, tried[best].labelled, recipe.seed))
    diagnostics = replace(fitted.diagnostics, chosen=plain(cells[best]))
    return replace(fitted, diagnostics=diagnostics, held_out=(held.rows, held.scores[best]))
