"""Fit a recipe on all the training data, and calibrate it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from sentikit._progress import note
from sentikit._types import Floats, Ints
from sentikit._version import __version__
from sentikit.data.dataset import Dataset
from sentikit.errors import InputError
from sentikit.features.chain import Training
from sentikit.features.settings import TEXT_OPTIONS
from sentikit.recipes.choosing import fit
from sentikit.recipes.counting_ahead import count_ahead
from sentikit.recipes.fitting import reproducibly
from sentikit.recipes.held_out import held_out_scores, merit
from sentikit.recipes.problem import make_problem
from sentikit.recipes.recipe import Auto, Recipe
from sentikit.recipes.sampling import with_few_labels
from sentikit.recipes.vetting import require_classes, vet
from sentikit.trained.archive import Contents
from sentikit.trained.calibration import ENOUGH_ROWS, fit_temperature
from sentikit.trained.model import Model


def train_model(data: Dataset, recipe: Recipe, jobs: int | None) -> Model:
    """Train on the training part of `data`."""
    if data.test is not None:
        note(f"The test part ({len(data.test):,} instances) is left out of training.")
    data = replace(data, test=None)
    require_classes(data)
    vet(recipe, data, len(data))
    problem = make_problem(
        data, jobs, unlabelled=getattr(recipe.estimator, "_uses_unlabelled", False)
    )
    train = problem.training()
    with reproducibly():
        if data.kind == "text":
            count_ahead([recipe], problem.pool)
        fitted = fit(recipe, train)
        held_out = fitted.held_out
        if held_out is None and not isinstance(recipe.estimator, Auto):
            held_out = _hold_out(recipe, problem.training())

    diagnostics, temperature, checked = fitted.diagnostics, 1.0, None
    if diagnostics.history is not None and not diagnostics.history.converged:
        note(f"{recipe.name} did not converge. Raise max_epochs, or lower C.")
    if diagnostics.degenerate_kernel:
        note(
            "The kernel is degenerate. Leave gamma at its default, which follows the data's scale."
        )
    if held_out is None:
        note("There are too few instances to hold any out, so confidence is not calibrated.")
    else:
        scores, y = held_out[1], problem.y[held_out[0]]
        temperature = fit_temperature(scores, y)
        checked = {"instances": len(y), "accuracy" if y.ndim == 1 else "micro_f1": merit(scores, y)}
    source = {"name": data.name, "instances": len(data), "classes": data.classes}
    about = describe(recipe, source | {"sha256": data._fingerprint()}, diagnostics.chosen, checked)
    if not any(column.kind == "text" for column in data.columns):
        about["settings"] = {k: v for k, v in about["settings"].items() if k not in TEXT_OPTIONS}
    return Model(Contents(problem.classes, data.columns, fitted.predictor, temperature, about))


def _hold_out(recipe: Recipe, train: Training) -> tuple[Ints, Floats] | None:
    """Return rows and their held-out scores, using no label that `recipe` hides."""
    try:
        visible = with_few_labels(train, recipe.labelled, recipe.seed)
        held = held_out_scores([recipe], visible, ENOUGH_ROWS)
    except InputError:  # The recipe fitted all the rows, so a part of them is too small for it.
        return None
    return None if held is None else (held.rows, held.scores[0])


def describe(
    recipe: Recipe, source: Mapping[str, Any], chosen: Mapping[str, Any],
    held_out: Mapping[str, Any] | None,
) -> dict[str, Any]:  # fmt: skip
    """Return `Model.about`."""
    return {
        "model": recipe.name,
        "settings": recipe.settings(),
        "chosen": dict(chosen),
        "trained_on": dict(source),
        "held_out": held_out,
        "sentikit": __version__,
    }
