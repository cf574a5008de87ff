"""Fit a spec, first choosing on the training part whatever it leaves open."""

from dataclasses import replace

from sentikit.errors import InputError
from sentikit.features.chain import TrainingSet
from sentikit.training import auto
from sentikit.training.fitting import Fit, fit_plain
from sentikit.training.held_out import held_out_scores, merit
from sentikit.training.sampling import with_few_labels
from sentikit.training.spec import Auto, ModelSpec, grid, plain


def fit(spec: ModelSpec, train: TrainingSet) -> Fit:
    """Fit `spec` on `train`, and on nothing else."""
    train = with_few_labels(train, spec.labelled, spec.seed)
    if isinstance(spec.estimator, Auto):
        return auto.choose(spec, train)
    return _tune(spec, train) if spec.tune else fit_plain(spec, train)


def _tune(spec: ModelSpec, train: TrainingSet) -> Fit:
    """Choose the cell with the best inner cross-validation; of equals, the first."""
    cells = grid(spec.tune)
    tried = [spec.where(**cell) for cell in cells]
    held = held_out_scores(tried, train)
    if held is None:
        raise InputError(
            "There are too few training instances to tune on.", fix="Leave out --tune."
        )
    merits = [merit(scores, held.y) for scores in held.scores]
    best = merits.index(max(merits))
    fitted = fit_plain(tried[best], with_few_labels(train, tried[best].labelled, spec.seed))
    diagnostics = replace(fitted.diagnostics, chosen=plain(cells[best]))
    return replace(fitted, diagnostics=diagnostics, held_out=(held.rows, held.scores[best]))
