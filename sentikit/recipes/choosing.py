"""Fit a recipe, first choosing on the training part whatever it leaves open."""

from collections.abc import Iterable
from dataclasses import replace

from sentikit.errors import InputError
from sentikit.features.batch import Pool
from sentikit.features.chain import Training
from sentikit.features.settings import TEXT_OPTIONS
from sentikit.models.majority import Majority
from sentikit.recipes import auto
from sentikit.recipes.fitting import Fit, fit_plain
from sentikit.recipes.foreign import reads_text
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
    course = replace(fitted.course, chosen=plain(cells[best]))
    return replace(fitted, course=course, held_out=(held.rows, held.scores[best]))


def count_ahead(recipes: Iterable[Recipe], pool: Pool) -> None:
    """Count the texts now, on every core and widest n-grams first, so that the folds need not."""
    wanted = [
        recipe.where(**cell).features
        for recipe in recipes
        if recipe.transformer is None
        and not isinstance(recipe.estimator, Auto | Majority)
        and not reads_text(recipe.estimator)
        for cell in grid({k: v for k, v in recipe.tune.items() if k in TEXT_OPTIONS})
    ]
    for settings in sorted(wanted, key=lambda each: each.ngrams[0] - each.ngrams[1]):
        pool.counts(settings.tokeniser, settings.ngrams, None)
