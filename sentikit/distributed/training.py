"""`train` and `rank`, over shards."""

from dataclasses import replace
from typing import Any

from sentikit._io.progress import note, tell
from sentikit.data.options import Reading
from sentikit.distributed.cluster import Workers, working
from sentikit.distributed.corpus import ShardedCorpus, Trainer
from sentikit.distributed.files import find_files
from sentikit.distributed.source import open_source
from sentikit.distributed.vetting import vet_features, vet_spec
from sentikit.explore.top_terms import Ranking, rank_tables
from sentikit.features.settings import FeatureSettings
from sentikit.model.archive import Contents
from sentikit.model.calibration import ENOUGH_ROWS, fit_temperature
from sentikit.model.model import Model
from sentikit.model.training import describe
from sentikit.training.held_out import merit
from sentikit.training.spec import ModelSpec
from sentikit.training.vetting import require_classes

_LARGEST_SHARE = 0.2


def train_shards(client: Any, data: Any, reading: Reading, spec: ModelSpec) -> Model:
    """Fit without a random sample, calibrate on that sample, then fit on all the rows."""
    vet_spec(spec)
    with working(client) as cluster:
        corpus = _open(cluster, data, reading, spec.features)
        size = sum(corpus.census.classes.values())
        share = min(_LARGEST_SHARE, ENOUGH_ROWS / size)
        trainer = Trainer(corpus, replace(corpus.as_labelled(), share=share, seed=spec.seed))
        rest, near, temperature, checked = trainer.sizes(hold_out=True), None, 1.0, None
        if rest.all() and size - rest.sum() >= len(rest):
            near = trainer.fit(spec, hold_out=True)
            scores, y = trainer.score_sample(near.pipeline)
            temperature = fit_temperature(scores, y)
            checked = {"instances": len(y), "accuracy": merit(scores, y)}
        else:
            note("There are too few instances to hold any out, so confidence is not calibrated.")
        fitted = trainer.fit(spec, near=near)
    if fitted.learned.history is not None and not fitted.learned.history.converged:
        note(f"{spec.name} did not converge. Raise max_epochs, or lower C.")
    layout, classes = corpus.source.layout, corpus.census.classes
    source = {"name": layout.name, "instances": size, "classes": classes}
    about = describe(spec, source | {"partitions": len(corpus.counted)}, {}, checked)
    columns = layout.roles.columns
    return Model(Contents(tuple(classes), columns, fitted.pipeline, temperature, about))


def rank_shards(
    client: Any, data: Any, reading: Reading, spec: ModelSpec, by: str, top: int, show: str | None
) -> Ranking:
    """Rank the terms that the feature options of `spec` give."""
    vet_features(spec)
    with working(client) as cluster:
        corpus = _open(cluster, data, reading, spec.features)
        trainer = Trainer(corpus, corpus.as_labelled())
        features, tally = trainer.features(spec.features)
    tables, classes = tally.tables(trainer.sizes()), trainer.labelling.classes
    return rank_tables(tables, features.names, classes, by, top, show)


def _open(
    cluster: Workers, data: Any, reading: Reading, settings: FeatureSettings
) -> ShardedCorpus:
    files = find_files(data, reading)
    tell(files.notes + ["The test part is left out."] * bool(files.test))
    corpus = ShardedCorpus(
        cluster, open_source(cluster, files.train, files.name, reading), settings
    )
    require_classes(corpus.census.outline(corpus.source.layout))
    return corpus
