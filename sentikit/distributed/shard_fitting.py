"""`train` and `rank` over shards, and which models and options work there."""

from dataclasses import replace
from functools import partial

import numpy as np
from distributed import Client

from sentikit._support.types import Ints
from sentikit.data.dataset import DataSummary
from sentikit.data.options import Reading, Source
from sentikit.distributed.cluster import working
from sentikit.distributed.counted import Counted, Selection
from sentikit.distributed.labelled_shards import Shards
from sentikit.errors import InputError
from sentikit.features.corpus import Rows
from sentikit.features.duplicates import copies_of
from sentikit.features.ranking import Tables
from sentikit.features.steps import Namer
from sentikit.learners.choosing import ENOUGH_ROWS, answers_of
from sentikit.learners.fitting import check_classes, finish
from sentikit.learners.learner import Learner, check_features, check_features_suit, reproducibly
from sentikit.learners.spec import ModelSpec, worded
from sentikit.model.model import Model
from sentikit.model.pipeline import HeldOut, Pipeline
from sentikit.model.privacy import Fingerprints

_LARGEST_SHARE = 0.2
_MOST_FINGERPRINTS = 10_000_000
_WHAT_WORKS = (
    "With --scheduler, the models are multinomial-nb, bernoulli-nb, logistic, nbsvm; and the "
    "feature options are --tokens, --ngrams, --weight, --min-df, --stem, --negation, --stop-words, "
    "--select and --keep."
)


def train_shards(client: Client, data: Source, reading: Reading, learner: Learner) -> Model:
    """Fit without a random sample, to calibrate on that sample; then fit on all the rows."""
    check_learner(learner)
    with working(client) as cluster, reproducibly():
        shards = Shards(cluster, data, reading, learner.features, redacted=True)
        summary, held = shards.summary, None
        check_classes(summary, learner.spec)
        share = min(_LARGEST_SHARE, ENOUGH_ROWS / summary.n_train)
        sample = shards.corpus(share=share, seed=learner.spec.seed)
        rest = sample.training(np.empty(0, np.int64))
        if rest.sizes().all() and len(sample.y) >= len(summary.classes):
            answer = partial(_answer, learner.fit(replace(rest, rough=True)))
            distinct = Rows(sample, np.unique(copies_of(sample)))
            held = HeldOut.joined(sample.in_parts(distinct, answer, [learner.features]))
        train = replace(sample.training(), starts=rest.starts)
        del rest  # This frees its counts on the workers.
        pipeline, seen = learner.fit(train), Fingerprints()
        if summary.n_train <= _MOST_FINGERPRINTS:
            hashes = cluster.each("Fingerprinting", _hashes, train.parts(learner.features))
            seen = Fingerprints.of(np.concatenate(hashes))
    model = finish(learner, pipeline, summary, held, partitions=len(shards.partitions))
    return replace(model, _fingerprints=seen)


def count_shards(
    client: Client, data: Source, reading: Reading, spec: ModelSpec
) -> tuple[Tables, Namer, tuple[str, ...]]:
    """Return what `rank` needs: the 2 × 2 tables, the names of their terms, and the classes."""
    check_options(spec)
    settings = check_features(spec.options)
    with working(client) as cluster:
        shards = Shards(cluster, data, reading, settings)
        shards.summary.require_classes()
        train = shards.corpus(share=0).training()
        features, tally = train.features(settings)
    return tally.tables(train.sizes()), features.names, train.classes


def check_learner(learner: Learner) -> None:
    """Refuse a model or an option that needs all the rows in one place."""
    spec = learner.spec
    if not learner.traits.learns_from_sums:
        typed = {k: v for k, v in spec.settings.items() if k != "random_state"}
        what = f"The model {spec.name}" + (f" with {worded(typed)}" if typed else "")
        if learner.traits.chooses and not learner.traits.chooses_features:
            what = "--tune"
        raise InputError(
            f"{'--start-from' if spec.start_from else what} cannot be distributed.", fix=_WHAT_WORKS
        )
    check_options(spec)


def check_options(spec: ModelSpec) -> None:
    """Refuse a feature option that needs all the rows in one place."""
    names = "reduce", "map", "encoder", "min_count"
    asked = {f"--{name.replace('_', '-')}": spec.options.get(name) for name in names}
    asked |= {"--labelled": spec.labelled, "Your own transformer": spec.transformer is not None}
    for option in (option for option, value in asked.items() if value):
        raise InputError(f"{option} cannot be distributed.", fix=_WHAT_WORKS)
    check_features_suit(spec, DataSummary("the shards"))


def _answer(pipeline: Pipeline, rows: Rows) -> HeldOut:
    return answers_of(pipeline, rows, rows.corpus.y[rows.rows])


def _hashes(counted: Counted, selection: Selection) -> Ints:
    return counted.hashes[counted.select(selection)[0]]
