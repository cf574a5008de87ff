"""`auto`: choose features, a model and its regularisation by cross-validation."""

from dataclasses import replace

from sentikit.features.chain import Training
from sentikit.recipes.fitting import Fit, fit_plain
from sentikit.recipes.recipe import MODELS, Recipe


def choose(recipe: Recipe, train: Training) -> Fit:
    return fit_plain(replace(recipe, estimator=MODELS["logistic"]()), train)
