"""`train` a model, and list the `weights` that it learned."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from typing import TYPE_CHECKING, Any, Unpack

from sentikit._support.types import Estimator, Seed, Transformer
from sentikit._support.validation import as_seed, check_settings
from sentikit.data.labels import as_given
from sentikit.data.options import Labels, Reading, Source
from sentikit.features.settings import FEATURE_OPTIONS
from sentikit.learners.choosing import Grid, check_grid, tuned
from sentikit.learners.fitting import train_model
from sentikit.learners.making import make_learner, shared_spec
from sentikit.learners.starting import StartLike, started
from sentikit.model import accepting
from sentikit.model.model import Model
from sentikit.model.opening import load_model
from sentikit.model.weights import TOP_TERMS, Weights

if TYPE_CHECKING:
    from distributed import Client


def train(
    data: Source,
    labels_or_model: Labels | str | Estimator | None = None,
    model: str | Estimator | None = None,
    *,
    labels: Labels | None = None,
    features: Transformer | None = None,
    seed: Seed = 0,
    labelled: int | None = None,
    start_from: StartLike | None = None,
    tune: Grid | None = None,
    metric: str = "accuracy",
    calibration: bool = True,
    precision: Mapping[Any, float] | None = None,
    jobs: int | None = None,
    client: "Client | None" = None,
    **options: Unpack[accepting.Options],
) -> Model:
    """Fit one model on all the training data, and calibrate its confidence.

    The default model, "auto", chooses its settings by cross-validation, and says what it chose in
    the result's `about`. With a `client`, the default is "nbsvm".

    Parameters
    ----------
    data, labels
        A `Dataset`, or anything that `load` takes.
    labels_or_model
        So that `train(texts, labels)` and `train("reviews.csv", "svm")` both work: a sequence
        after data in memory is its labels, unless `labels` is given. Anything else is `model`.
    calibration
        False keeps the model's own probabilities, which can be checked by hand.
    precision
        A label and the precision that it should have, as in {"neg": 0.9}. The threshold is chosen
        on held-out rows.

    The other arguments mean what they do for `evaluate`.
    """
    model, labels = accepting.models_and_labels(data, labels_or_model, model, labels)
    seed = as_seed(seed)
    check_settings(seed=seed, jobs=jobs, metric=metric, labelled=labelled, precision=precision)
    reading, given = accepting.split_options(options)
    accepting.require_unread(reading, data)
    shared = shared_spec(given, features)
    shared = replace(shared, labelled=labelled, seed=seed, metric=metric, start_from=start_from)
    shared = replace(shared, calibration=calibration, precision=precision)
    default = "auto" if client is None else accepting.DISTRIBUTED_MODEL
    learner = make_learner(default if model is None else model, shared)
    if tune and learner.traits.is_baseline:  # As with the feature options, it ignores them.
        tune = {k: v for k, v in tune.items() if k not in (*FEATURE_OPTIONS, "labelled")}
    check_grid(tune or {}, [learner], "tune")
    learner = started(tuned(learner, tune or {}))
    learner.check_settings()
    if client is not None:
        from sentikit.distributed.shard_fitting import train_shards

        return train_shards(client, data, Reading(**reading), learner)
    dataset = accepting.read(data, reading, labels=labels)
    trained = train_model(dataset, learner, jobs)
    return replace(trained, labels=tuple(as_given(trained.labels, dataset._typed_labels)))


def weights(
    model: Model | str | PathLike[str], *, top: int | None = None, terms: Sequence[str] = ()
) -> Weights:
    """Return the `top` terms for each class of a linear model, 10 by default, or else `terms`.

    `model` is a `Model`, its file, or a built-in model's name. For naive Bayes, the result also
    has each term's counts, P(term | class) and P(class | term).

    Examples
    --------
    >>> [term for term, _ in weights("english", terms=["Superb", "dull"]).top("pos")]
    ['superb']
    """
    return load_model(model).weights(TOP_TERMS if top is None and not terms else top, terms=terms)
