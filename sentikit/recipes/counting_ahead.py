"""Tokenise and count for several recipes at once, before they are fitted."""

from collections.abc import Iterable

from sentikit.features.batch import Pool
from sentikit.features.settings import TEXT_OPTIONS
from sentikit.models.majority import Majority
from sentikit.recipes.foreign import reads_text
from sentikit.recipes.recipe import Auto, Recipe, grid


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
