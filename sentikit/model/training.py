"""Fit a spec on all the training data, and calibrate it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from sentikit._io.progress import note
from sentikit._types import Floats, Ints
from sentikit._version import __version__
from sentikit.data.dataset import Dataset
from sentikit.errors import InputError
from sentikit.features.chain import TrainingSet
from sentikit.features.settings import TEXT_OPTIONS
from sentikit.model.archive import Contents
from sentikit.model.calibration import ENOUGH_ROWS, fit_temperature
from sentikit.model.model import Model
from sentikit.training.choosing import fit
from sentikit.training.counting_ahead import count_ahead
from sentikit.training.fitting import reproducibly
from sentikit.training.held_out import held_out_scores, merit
from sentikit.training.problem import make_problem
from sentikit.training.sampling import with_few_labels
from sentikit.training.spec import Auto, ModelSpec
from sentikit.training.vetting import require_classes, vet


def train_model(data: Dataset, spec: ModelSpec, jobs: int | None) -> Model:
    """Train on the training part of `data`."""
    if data.test is not None:
        note(f"The test part ({len(data.test):,} instances) is left out of training.")
    data = replace(data, test=None)
    require_classes(data)
    vet(spec, data, len(data))
    problem = make_problem(
        data, jobs, unlabelled=getattr(spec.estimator, "_uses_unlabelled", False)
    )
    train = problem.training()
    with reproducibly():
        if data.kind == "text":
            count_ahead([spec], problem.corpus)
        fitted = fit(spec, train)
        held_out = fitted.held_out
        if held_out is None and not isinstance(spec.estimator, Auto):
            held_out = _hold_out(spec, problem.training())

    diagnostics, temperature, checked = fitted.diagnostics, 1.0, None
    if diagnostics.history is not None and not diagnostics.history.converged:
        note(f"{spec.name} did not converge. Raise max_epochs, or lower C.")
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
    about = describe(spec, source | {"sha256": data._fingerprint()}, diagnostics.chosen, checked)
    if not any(column.kind == "text" for column in data.columns):
        about["settings"] = {k: v for k, v in about["settings"].items() if k not in TEXT_OPTIONS}
    return Model(Contents(problem.classes, data.columns, fitted.pipeline, temperature, about))


def _hold_out(spec: ModelSpec, train: TrainingSet) -> tuple[Ints, Floats] | None:
    """Return rows and their held-out scores, using no label that `spec` hides."""
    try:
        visible = with_few_labels(train, spec.labelled, spec.seed)
        held = held_out_scores([spec], visible, ENOUGH_ROWS)
    except InputError:  # The spec fitted all the rows, so a part of them is too small for it.
        return None
    return None if held is None else (held.rows, held.scores[0])


def describe(
    spec: ModelSpec, source: Mapping[str, Any], chosen: Mapping[str, Any],
    held_out: Mapping[str, Any] | None,
) -> dict[str, Any]:  # fmt: skip
    """Return `Model.about`."""
    return {
        "model": spec.name,
        "settings": spec.settings(),
        "chosen": dict(chosen),
        "trained_on": dict(source),
        "held_out": held_out,
        "sentikit": __version__,
    }
