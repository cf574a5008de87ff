"""`train` and `rank`, over shards."""

from dataclasses import replace

from distributed import Client

from sentikit._support.progress import tell
from sentikit.data.options import Reading, Source
from sentikit.distributed.cluster import Workers, working
from sentikit.distributed.corpus import ShardedCorpus, Trainer
from sentikit.distributed.files import find_files
from sentikit.distributed.solvers import check_distributable, check_distributable_features
from sentikit.distributed.source import open_source
from sentikit.explore.top_terms import Ranking, rank_tables
from sentikit.features.settings import FeatureSettings
from sentikit.learners.choosing import ENOUGH_ROWS
from sentikit.learners.fitting import Finishing, finish
from sentikit.learners.learner import Learner, check_features
from sentikit.learners.metrics import check_metric
from sentikit.learners.spec import ModelSpec
from sentikit.model.model import Model

_LARGEST_SHARE = 0.2


def train_shards(
    client: Client, data: Source, reading: Reading, learner: Learner, finishing: Finishing
) -> Model:
    """Fit without a random sample, to calibrate on that sample; then fit on all the rows."""
    check_distributable(learner)
    with working(client) as cluster:
        corpus = _open(cluster, data, reading, learner.features, redacted=True)
        summary = corpus.summary()
        check_metric(learner.spec.metric, list(summary.classes), multilabel=False)
        share = min(_LARGEST_SHARE, ENOUGH_ROWS / summary.n_train)
        trainer = Trainer(
            corpus, replace(corpus.as_labelled(), share=share, seed=learner.spec.seed)
        )
        rest, near, held = trainer.sizes(hold_out=True), None, None
        if rest.all() and summary.n_train - rest.sum() >= len(rest):
            near = trainer.fit(learner, hold_out=True)
            held = trainer.score_sample(near.pipeline)
        pipeline = trainer.fit(learner, near=near).pipeline
    return finish(learner, pipeline, summary, held, finishing, partitions=len(corpus.counted))


def rank_shards(
    client: Client, data: Source, reading: Reading, spec: ModelSpec, by: str, top: int,
    show: str | None,
) -> Ranking:  # fmt: skip
    """Rank the terms that the feature options of `spec` give."""
    check_distributable_features(spec)
    settings = check_features(spec.options)
    with working(client) as cluster:
        corpus = _open(cluster, data, reading, settings)
        trainer = Trainer(corpus, corpus.as_labelled())
        features, tally = trainer.features(settings)
    tables, classes = tally.tables(trainer.sizes()), trainer.labelling.classes
    return rank_tables(tables, features.names, classes, by, top, show)


def _open(
    cluster: Workers, data: Source, reading: Reading, settings: FeatureSettings,
    redacted: bool = False,
) -> ShardedCorpus:  # fmt: skip
    files = find_files(data, reading)
    tell(files.notes + ["The test part is left out."] * bool(files.test))
    source = open_source(cluster, files.train, files.name, reading)
    corpus = ShardedCorpus(cluster, source, settings, redacted)
    corpus.summary().require_classes()
    return corpus
