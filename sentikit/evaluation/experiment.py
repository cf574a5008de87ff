"""From data and models to results: settle the task, refuse what cannot work, then run."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from sentikit import limits
from sentikit._io.progress import tell
from sentikit.data.dataset import Dataset
from sentikit.errors import InputError, some
from sentikit.evaluation import task
from sentikit.evaluation.plan import (
    Candidate,
    Named,
    Plan,
    default_models,
    is_baseline,
    line_up,
    unique,
)
from sentikit.evaluation.predictions import Predictions
from sentikit.evaluation.results import Results
from sentikit.evaluation.running import run
from sentikit.evaluation.splits import Split, split_rows
from sentikit.evaluation.submitted import read_outcome
from sentikit.model.model import Model
from sentikit.training.counting_ahead import count_ahead
from sentikit.training.fitting import reproducibly
from sentikit.training.problem import Problem, make_problem
from sentikit.training.spec import ModelSpec
from sentikit.training.vetting import require_classes, vet


def run_experiment(
    data: Dataset, models: Named, features: Any, options: Mapping[str, Any], plan: Plan
) -> Results:
    """Compare `models` on `data`."""
    candidates = line_up(
        models or default_models(data, {**options, **plan.vary, **plan.tune}),
        features,
        options,
        plan,
    )
    specs = [c.source for c in candidates if isinstance(c.source, ModelSpec)]
    specs = [spec for spec in specs if not is_baseline(spec)]
    saved = [c for c in candidates if isinstance(c.source, Model)]
    original = list(data.classes)
    data, classes, positive = settle(data, saved, plan, only_saved=bool(saved and not specs))

    unlabelled = any(getattr(spec.estimator, "_uses_unlabelled", False) for spec in specs)
    data = task.hide_test(data) if unlabelled else data
    tested = len(data if data.test is None else data.test)
    fix = "Test on fewer instances, or merge classes with --relabel."
    limits.check_dense(tested, len(classes), "Each model's table of scores", fix)
    problem = make_problem(data, plan.jobs, unlabelled=unlabelled, classes=classes)
    split = split_rows(problem, plan, only_saved=bool(saved and not specs))
    problem = replace(problem, data=_with_notes(data, plan, split, specs))
    for spec in specs:
        vet(spec, data, max(len(split.training_rows(fold)) for fold in range(split.n_folds)))
    files = submitted(problem, split, plan, positive, original)

    with reproducibly():
        if data.kind == "text":
            count_ahead(specs, problem.corpus)
        outcomes = run(candidates, problem, split)
    return Results(problem, plan, split, with_files(outcomes, files), positive)


def with_files(outcomes: list[Predictions], files: list[Predictions]) -> tuple[Predictions, ...]:
    """Add the files of predictions, before the baseline, and make every id unique."""
    at = len(outcomes) - (outcomes[-1].role == "baseline")
    every = [*outcomes[:at], *files, *outcomes[at:]]
    ids = unique([outcome.id for outcome in every])
    return tuple(replace(outcome, id=id) for outcome, id in zip(every, ids, strict=True))


def settle(
    data: Dataset, saved: list[Candidate], plan: Plan, *, only_saved: bool
) -> tuple[Dataset, list[str], str | None]:
    """Return the data as the task sees it, its classes, and the positive one of two."""
    if not (only_saved and len(data)):
        require_classes(data)
    models = [(c.name, c.source) for c in saved if isinstance(c.source, Model)]
    classes = list(data.classes)
    if only_saved:
        data = task.in_spelling_of(data, classes := list(models[0][1].labels), models[0][0])
    elif data.test is not None:
        data = replace(data, test=task.in_spelling_of(data.test, classes, "the training part"))
    positive = None if plan.positive is None else task.find_label(plan.positive, classes)
    if positive is not None and (len(classes) > 2 or data.multilabel):
        data = task.against_the_rest(data, positive)
        classes = list(data.classes)
        require_classes(data)
    for name, model in models:
        model._require_columns(data.columns)
        if list(model.labels) != classes or model._multilabel != data.multilabel:
            raise InputError(
                f"{name} tells apart {some(model.labels)}, but this task has {some(classes)}.",
                fix="Match the labels with --relabel, or --label-separator for several at once.",
            )
    binary = len(classes) == 2 and not data.multilabel
    return data, classes, (positive or task.default_positive(classes)) if binary else None


def _with_notes(data: Dataset, plan: Plan, split: Split, specs: list[ModelSpec]) -> Dataset:
    notes, rows = list[str](), len(split.training_rows(0))
    if split.kind in ("test", "saved") and (plan.folds or plan.split != "stratified"):
        notes.append(f"--folds and --split are not used: models are {split.describe()}.")
    if any((spec.labelled or 0) > rows for spec in specs):
        notes.append(f"A training part has {rows:,} labels, so a larger --labelled keeps them all.")
    tell(notes)
    return replace(data, notes=(*data.notes, *notes))


def submitted(
    problem: Problem, split: Split, plan: Plan, positive: str | None, original: list[str]
) -> list[Predictions]:
    """Read the files that --predictions names."""
    if plan.predictions and problem.data.multilabel:
        raise InputError(
            "--predictions takes one label for each instance, and this data has several.",
            fix="Compare one label at a time, with --positive.",
        )
    places = {label: place for place, label in enumerate(problem.classes)}
    if positive is not None:  # Against the rest, a prediction of any other class means the rest.
        places = dict.fromkeys(original, 1 - places[positive]) | places
    ids = [problem.ids[row] for row in split.tested.tolist()]
    side = None if positive is None else places[positive]
    return [read_outcome(path, ids, places, side) for path in plan.predictions]
