"""`evaluate`: take its options, open the models, and read the data."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from sentikit._support.types import Seed, Transformer
from sentikit._support.validation import as_seed
from sentikit.data.dataset import Dataset
from sentikit.data.options import Labels, Reading, Source
from sentikit.errors import InputError
from sentikit.experiment.candidates import Candidate, Models, default_models, line_up, open_models
from sentikit.experiment.evaluation import Evaluation
from sentikit.experiment.plan import Plan, Splitter
from sentikit.experiment.procedure import run_experiment, run_on_shards
from sentikit.learners.choosing import Grid
from sentikit.learners.making import shared_spec
from sentikit.learners.starting import StartLike
from sentikit.model import accepting

if TYPE_CHECKING:
    from distributed import Client

_ANY_DEFAULT = ["multinomial-nb", "gaussian-nb", "logistic", "perceptron"]


def evaluate(
    data: Source,
    labels_or_models: Labels | Models | None = None,
    models: Models | None = None,
    *,
    labels: Labels | None = None,
    features: Transformer | None = None,
    folds: int | Splitter | None = None,
    split: str | None = None,
    hold_out: float | None = None,
    test: Source | None = None,
    seed: Seed = 0,
    positive: str | int | None = None,
    labelled: int | None = None,
    start_from: StartLike | None = None,
    vary: Grid | None = None,
    tune: Grid | None = None,
    metric: str | None = None,
    significance: str = "mcnemar",
    f_beta: float | None = None,
    predictions: str | PathLike[str] | Sequence[str | PathLike[str]] = (),
    report_folder: str | PathLike[str] | None = None,
    jobs: int | None = None,
    client: "Client | None" = None,
    **options: Unpack[accepting.Options],
) -> Evaluation:
    """Compare models with each other and with the baseline. All learning is inside the folds.

    Parameters
    ----------
    data, labels
        A `Dataset`, or anything that `load` takes.
    labels_or_models
        So that `evaluate(texts, labels)` and `evaluate("reviews.csv", "svm")` both work: a sequence
        after data in memory is its labels, unless `labels` is given. Anything else is `models`.
    models
        One model, a list, or a mapping from names to them. Each is a name with settings, such as
        "svm:C=10"; any object with `fit` and `predict`; or a trained `Model` or its file.
    features
        A `Vectoriser`, or any transformer, which is refitted in each fold.
    folds, split
        By default, ten stratified folds that keep together the copies of a text, and each group of
        `group_column`. `split` is "stratified", "shuffled", "round-robin" or "published", and
        ignores copies. `folds` may also be a scikit-learn splitter.
    hold_out, test
        Instead of folds: the share of the data to test on, or other data to test on.
    positive
        The positive class. With more than two, the task becomes that class against the rest.
    labelled
        Hide all but this many labels of each training part.
    start_from
        "english", a model's file or a `Model`. Each model begins with its knowledge, which the
        labels then correct.
    vary, tune
        Values for each setting: to report every combination, or to choose one inside each fold.
    metric
        "accuracy", "macro-f1" or "mae". It governs tuning, auto and the winner.
    significance
        "mcnemar", "sign" or "permutation". For a metric other than accuracy, "mcnemar" gives way to
        "permutation".
    predictions
        Files of another classifier's answers, with the columns id, prediction and maybe score.
    report_folder
        Where `write_report` will write. Nothing is written yet, but a fault in that folder's
        my-text.md is refused before any training.
    client
        A `distributed.Client`. Its workers read `data` and `test`: files, folders or globs.
    options
        Feature options, such as `ngrams="1-2"`, `keep=1000` or `encoder="intfloat/e5-small-v2"`;
        and reading options, as for `load`.
    """
    models, labels = accepting.models_and_labels(data, labels_or_models, models, labels)
    seed, vary, tune = as_seed(seed), vary or {}, tune or {}
    positive = None if positive is None else str(positive)
    plan = Plan(
        folds, split, hold_out, seed, positive, vary, tune, metric, significance, f_beta, jobs
    )
    paths = [predictions] if isinstance(predictions, str | PathLike) else predictions
    files = [str(Path(path)) for path in paths]
    reading, given = accepting.split_options(options)
    accepting.require_unread(reading, data, test)
    shared = replace(shared_spec(given, features), seed=seed, metric=metric or "accuracy")
    shared = shared.where(labelled=labelled, start_from=start_from)

    # The default models depend on the data, but a mistyped setting is refused before it is read.
    named = open_models(models, shared)
    default = _ANY_DEFAULT if client is None else accepting.DISTRIBUTED_MODEL
    candidates = line_up(named or open_models(default, shared), files, plan)
    if client is not None:
        _check_my_text(report_folder, candidates)
        return run_on_shards(client, data, test, Reading(**reading), candidates, plan)
    if saved := [model for each in named for model in each.learner.trained_models.values()]:
        dataset = accepting.read_for(saved[0], data, reading, labels)
    else:
        dataset = accepting.read_training(data, reading, labels, test)
    if test is not None:
        dataset = _with_test(dataset, accepting.read_test(test, reading, dataset.columns))
    if not named:
        asked = {"start_from": start_from, **shared.options, **vary, **tune}
        named = open_models(default_models(dataset._describe(), asked), shared)
        candidates = line_up(named, files, plan)
    _check_my_text(report_folder, candidates)
    return run_experiment(dataset, candidates, plan)


def _check_my_text(folder: str | PathLike[str] | None, candidates: list[Candidate]) -> None:
    if folder is not None:
        from sentikit.experiment.report import my_text

        my_text.check_early(Path(folder), [candidate.id for candidate in candidates])


def _with_test(data: Dataset, test: Dataset) -> Dataset:
    """Give `data` the test part `test`, or the test or dev part of `test` if it has one."""
    part = test.test or test.dev or test
    if not len(part):
        raise InputError(
            f"{test.name} has no labelled instances to test on.",
            fix="To label new data, use `sentikit train` and then `sentikit predict`.",
        )
    if part.multilabel and not data.multilabel:
        data = replace(data, labels=[(label,) for label in data.labels])
    elif data.multilabel and not part.multilabel:
        part = replace(part, labels=[(label,) for label in part.labels])
    notes = (*data.notes, *(note for note in test.notes if note not in data.notes))
    return replace(data, test=part, notes=notes)
