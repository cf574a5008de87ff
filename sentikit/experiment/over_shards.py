"""Fit candidates over shards, and test them there. The client keeps only their predictions."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from distributed import Client

from sentikit._support.progress import tell
from sentikit._support.types import Ints
from sentikit.data.options import Reading, Source
from sentikit.distributed import source as shards
from sentikit.distributed.cluster import Workers, working
from sentikit.distributed.corpus import ShardedCorpus, Trainer
from sentikit.distributed.files import find_files
from sentikit.distributed.labelling import Labelling, take_census
from sentikit.distributed.partitions import Partition
from sentikit.distributed.solvers import check_distributable
from sentikit.errors import InputError
from sentikit.experiment.candidates import Candidate
from sentikit.experiment.evaluation import Evaluation
from sentikit.experiment.fitting_folds import joined, predict
from sentikit.experiment.plan import Plan
from sentikit.experiment.predictions import Predictions
from sentikit.experiment.procedure import conclude
from sentikit.experiment.splits import Split
from sentikit.experiment.submitted import read_submitted
from sentikit.experiment.task import Task, settle
from sentikit.features.corpus import Corpus
from sentikit.features.settings import FeatureSettings
from sentikit.learners.learner import Learner
from sentikit.learners.spec import ModelSpec
from sentikit.model.pipeline import Pipeline

Fitted = Sequence[tuple[Candidate, Pipeline]]


def evaluate_shards(
    client: Client, data: Source, test: Source | None, reading: Reading,
    candidates: list[Candidate], plan: Plan,
) -> Evaluation:  # fmt: skip
    """Fit each candidate on `data`, and score it on `test` or on the test part of `data`."""
    learners = [c.learner for c in candidates if c.learner.traits.learns]
    for learner in learners:
        check_distributable(learner)
    with working(client) as cluster:
        source, tested, notes = _open(cluster, data, test, reading, plan)
        surveys = [cluster.submit(shards.survey, each, tested.reader) for each in tested.partitions]
        census = take_census(tested.reader, cluster.gather(surveys, "Checking the test part"))
        if not census.classes:
            raise InputError(
                f"{tested.reader.name} has no labelled instances to test on.",
                fix="To label new data, use `sentikit train` and then `sentikit predict`.",
            )
        settings = learners[0].features if learners else FeatureSettings()
        corpus = ShardedCorpus(cluster, source, settings)
        tell(notes := list(dict.fromkeys(notes + corpus.census.notes + census.notes)))

        n_test = sum(census.classes.values())
        summary = replace(corpus.summary(), test_classes=census.classes, n_test=n_test)
        task, candidates = settle(summary, candidates, plan)
        summary = replace(
            summary, classes=_merged(summary.classes, task),
            test_classes=_merged(census.classes, task), notes=tuple(notes),
        )  # fmt: skip
        for candidate in candidates:
            candidate.learner.check(summary, summary.n_train)
        sizes = np.array([summary.classes.get(label, 0) for label in task.classes])
        labelling = Labelling(task.classes, corpus.census.codes(task.places))
        fitted = _fit_all(corpus, labelling, candidates, sizes)
        ids, y, models = _test(cluster, tested, census.codes(task.places), fitted)

    split = Split.with_test_part(summary.n_train, len(y))
    files = read_submitted(plan.predictions, ids, task)
    return conclude(summary, task, plan, split, ids, y, [*models, *files])


def _open(
    cluster: Workers, data: Source, test: Source | None, reading: Reading, plan: Plan
) -> tuple[shards.PartitionedTable, shards.PartitionedTable, list[str]]:
    files = find_files(data, reading)
    other = files if test is None else find_files(test, reading)
    if (test is None and not files.test) or plan.asks_for_split:
        raise InputError(
            "Cross-validation cannot be distributed.",
            fix="Name the test shards with --test, and give no --folds, --split or --hold-out.",
        )
    source = shards.open_source(cluster, files.train, files.name, reading)
    alike = replace(reading, like=source.reader.schema.columns)
    if test is None:
        alike = replace(alike, label_column=source.reader.label_column)
    tested = shards.open_source(cluster, other.test or other.train, other.name, alike)
    return source, tested, files.notes + other.notes


def _merged(sizes: Mapping[str, int], task: Task) -> dict[str, int]:
    """Add up the sizes of the labels that make each class."""
    merged: Counter[int] = Counter()
    for label, size in sizes.items():
        merged[task.places[label]] += size
    return {task.classes[c]: merged[c] for c in sorted(merged)}


def _fit_all(
    corpus: ShardedCorpus, labelling: Labelling, candidates: list[Candidate], sizes: Ints
) -> Fitted:
    """Candidates in a row that tokenise alike share that work."""
    fitted, trainer = [], None
    for candidate in candidates:
        learner = candidate.learner
        if not learner.traits.learns:
            fitted.append((candidate, learner.learn_from_sizes(labelling.classes, sizes)))
            continue
        own, last = learner.features, corpus.settings
        if (own.tokeniser, own.ngrams) != (last.tokeniser, last.ngrams):
            corpus, trainer = ShardedCorpus(corpus.cluster, corpus.source, own), None
        trainer = trainer or Trainer(corpus, labelling)
        fitted.append((candidate, trainer.fit(learner).pipeline))
    return fitted


def _test(
    cluster: Workers, tested: shards.PartitionedTable, codes: dict[str, int], fitted: Fitted
) -> tuple[list[str], Ints, list[Predictions]]:
    """Return the ids and the classes of the labelled rows, and the predictions for them."""
    given = tested.reader, codes, cluster.share(fitted)
    futures = [cluster.submit(_predict, partition, *given) for partition in tested.partitions]
    own_ids, labels, found = zip(*cluster.gather(futures, "Testing partitions"), strict=True)
    ids, y = [id for own in own_ids for id in own], np.concatenate(labels)
    rows, usable = np.flatnonzero(y >= 0), len(set(ids) - {""}) == len(y)
    ids = [ids[row] if usable else str(row + 1) for row in rows.tolist()]
    models = [
        replace(
            joined(parts, np.arange(len(rows)), y[rows]), diagnostics=(pipeline.diagnostics,),
            learner=candidate.learner, _pipeline=pipeline,
        )
        for (candidate, pipeline), parts in zip(fitted, zip(*found, strict=True), strict=True)
    ]  # fmt: skip
    return ids, y[rows], models


def _predict(
    partition: Partition, reader: shards.PartitionReader, codes: dict[str, int], fitted: Fitted
) -> tuple[list[str], Ints, list[Predictions]]:
    rows = reader.read(partition)
    y = np.array([codes.get(cell, -1) for cell in rows.labels], np.int64)
    test = Corpus(rows.texts, jobs=1).everything().take(y >= 0)
    found = [predict(candidate, pipeline, test, y[y >= 0]) for candidate, pipeline in fitted]
    blank = Learner(ModelSpec(""))  # The real one may be large, and the client has it.
    return rows.ids, y, [replace(each, learner=blank) for each in found]
