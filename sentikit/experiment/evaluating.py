"""`evaluate`."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Unpack, cast

from sentikit._support.types import Seed, Transformer
from sentikit._support.validation import as_seed
from sentikit.data.options import Labels, Reading, Source
from sentikit.experiment.candidates import Models, default_models, line_up, open_models
from sentikit.experiment.evaluation import Evaluation
from sentikit.experiment.plan import Plan, Splitter
from sentikit.experiment.procedure import run_experiment, run_on_shards, with_test
from sentikit.learners.making import shared_spec
from sentikit.learners.starting import StartLike
from sentikit.learners.tuning import Grid
from sentikit.model import accepting

if TYPE_CHECKING:
    from distributed import Client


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
    client
        A `distributed.Client`. Its workers read `data` and `test`: files, folders or globs.
    options
        Feature options, such as `ngrams="1-2"`, `keep=1000` or `encoder="intfloat/e5-small-v2"`;
        and reading options, as for `load`.
    """
    models, labels = accepting.models_and_labels(data, labels_or_models, models, labels)
    seed = as_seed(seed)
    files = [predictions] if isinstance(predictions, str | PathLike) else predictions
    splitter = cast(Splitter, folds) if hasattr(folds, "get_n_splits") else None
    plan = Plan(
        None if splitter else cast(int, folds), splitter, split, hold_out, seed,
        None if positive is None else str(positive), labelled, vary or {}, tune or {}, metric,
        significance, f_beta, [Path(file) for file in files], jobs,
    )  # fmt: skip
    reading, given = accepting.split_options(options)
    accepting.require_unread(reading, data, test)
    shared = replace(shared_spec(given, features), start_from=start_from)
    shared = replace(shared, labelled=labelled, seed=seed, metric=metric or "accuracy")
    named = open_models(models, shared)
    if client is not None:
        candidates = line_up(named or open_models(accepting.DISTRIBUTED_MODEL, shared), plan)
        return run_on_shards(client, data, test, Reading(**reading), candidates, plan)

    # A mistyped setting is refused before any data is read. The default models depend on the data.
    line_up(named or open_models(_ANY_DEFAULT, shared), plan)
    saved = [model for _, learner in named for model in learner.trained_models.values()]
    if saved:
        dataset = accepting.read_for(saved[0], data, reading, labels)
    else:
        dataset = accepting.read_training(data, reading, labels, test)
    if test is not None:
        dataset = with_test(dataset, accepting.read_test(test, reading, dataset.columns))
    if not named:
        asked = {"start_from": start_from, **shared.options, **plan.vary, **plan.tune}
        named = open_models(default_models(dataset._describe(), asked), shared)
    return run_experiment(dataset, line_up(named, plan), plan)


_ANY_DEFAULT = ["multinomial-nb", "gaussian-nb", "logistic", "perceptron"]
