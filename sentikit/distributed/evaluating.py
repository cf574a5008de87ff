"""`evaluate --test`, over shards. The client keeps each test row's id, label and scores."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from sentikit._io.progress import tell
from sentikit._types import Floats, Ints
from sentikit.data.dataset import Dataset, Unlabelled
from sentikit.data.options import Reading
from sentikit.distributed.cluster import Workers, working
from sentikit.distributed.corpus import ShardedCorpus, Trainer
from sentikit.distributed.files import find_files
from sentikit.distributed.labelling import Census, Labelling, take_census
from sentikit.distributed.partitions import Partition
from sentikit.distributed.results import ShardResults, Sizes
from sentikit.distributed.source import Layout, Source, open_source, survey
from sentikit.distributed.vetting import vet_spec
from sentikit.errors import InputError
from sentikit.evaluation.experiment import settle, submitted, with_files
from sentikit.evaluation.plan import Candidate, Plan, is_baseline
from sentikit.evaluation.running import baseline_answers, gather, own_answers
from sentikit.evaluation.splits import Split
from sentikit.evaluation.task import with_test
from sentikit.features.corpus import Corpus
from sentikit.features.settings import FeatureSettings
from sentikit.model.model import Model
from sentikit.training.fitting import Diagnostics, Fit
from sentikit.training.pipeline import Pipeline
from sentikit.training.problem import Problem
from sentikit.training.spec import ModelSpec


def evaluate_shards(
    client: Any, data: Any, test: Any, reading: Reading, candidates: list[Candidate], plan: Plan
) -> ShardResults:
    """Fit each candidate on `data`, and score it on `test` or on the test part of `data`."""
    specs = [c.source for c in candidates if isinstance(c.source, ModelSpec)]
    specs = [spec for spec in specs if not is_baseline(spec)]
    saved = [c for c in candidates if isinstance(c.source, Model)]
    for spec in specs:
        vet_spec(spec)
    with working(client) as cluster:
        source, tested, notes = _open(cluster, data, test, reading, plan)
        checks = [cluster.submit(survey, each, tested.layout) for each in tested.partitions]
        census = take_census(tested.layout, cluster.gather(checks, "Checking the test part"))
        corpus = ShardedCorpus(cluster, source, specs[0].features if specs else FeatureSettings())
        tell(notes := list(dict.fromkeys(notes + corpus.census.notes + census.notes)))

        both = with_test(corpus.census.outline(source.layout), census.outline(tested.layout))
        task, classes, positive = settle(both, saved, plan, only_saved=bool(saved and not specs))
        assert task.test is not None
        labelling = Labelling(tuple(classes), _codes(corpus.census, task, classes))
        fits = _fit_all(corpus, labelling, candidates)
        ids, y, scores = _test(cluster, tested, _codes(census, task.test, classes), fits)

    whole = Sizes(
        [], [], [], task.columns, unlabelled=Unlabelled(corpus.census.unlabelled), name=task.name,
        layout=f"{len(source.partitions):,} partitions of {source.layout.format}",
        notes=tuple(notes), trained=_sizes(corpus.census, task), tested=_sizes(census, task.test),
    )  # fmt: skip
    problem = Problem(whole, tuple(classes), Corpus([]), y, ids)
    split = Split("test", np.arange(len(y)), np.zeros(len(y), np.int64), len(whole))
    commonest = np.argmax([whole.trained[label] for label in classes])
    baseline = baseline_answers(commonest, len(y), len(classes))
    outcomes = [
        gather(c, [own_answers(c.source, fits[c], scores[c]) if c in fits else baseline], split)
        for c in candidates
    ]
    files = submitted(problem, split, plan, positive, both.labels)
    return ShardResults(problem, plan, split, with_files(outcomes, files), positive)


def _open(
    cluster: Workers, data: Any, test: Any, reading: Reading, plan: Plan
) -> tuple[Source, Source, list[str]]:
    files = find_files(data, reading)
    other = files if test is None else find_files(test, reading)
    if (test is None and not files.test) or plan.folds or plan.split != "stratified":
        raise InputError(
            "Cross-validation cannot be distributed.",
            fix="Name the test shards with --test, and give no --folds or --split.",
        )
    source = open_source(cluster, files.train, files.name, reading)
    alike = replace(reading, like=source.layout.roles.columns)
    if test is None:
        alike = replace(alike, label_column=source.layout.label_column)
    tested = open_source(cluster, other.test or other.train, other.name, alike)
    return source, tested, files.notes + other.notes


def _codes(census: Census, settled: Dataset, classes: list[str]) -> dict[str, int]:
    """Give each label cell the class that its row of the outline has come to have."""
    places = dict(zip(census.classes, map(classes.index, settled.labels), strict=True))
    return {cell: places[label] for cell, label in census.labels.items()}


def _sizes(census: Census, settled: Dataset) -> Counter[str]:
    sizes: Counter[str] = Counter()
    for label, size in zip(settled.labels, census.classes.values(), strict=True):
        sizes[label] += size
    return sizes


def _fit_all(
    corpus: ShardedCorpus, labelling: Labelling, candidates: list[Candidate]
) -> dict[Candidate, Fit]:
    """Candidates in a row that tokenise alike share that work."""
    fits, trainer = {}, None
    for candidate in candidates:
        source = candidate.source
        if isinstance(source, Model):
            fits[candidate] = Fit(source._pipeline)
        elif not is_baseline(source):
            own, last = source.features, corpus.settings
            if (own.tokeniser, own.ngrams) != (last.tokeniser, last.ngrams):
                corpus, trainer = ShardedCorpus(corpus.cluster, corpus.source, own), None
            trainer = trainer or Trainer(corpus, labelling)
            fitted, probabilistic = trainer.fit(source), source.estimator._gives_probabilities()
            fits[candidate] = Fit(
                fitted.pipeline, Diagnostics(fitted.learned.history), probabilistic
            )
    return fits


def _test(
    cluster: Workers, tested: Source, codes: dict[str, int], fits: Mapping[Candidate, Fit]
) -> tuple[list[str], Ints, dict[Candidate, Floats]]:
    """Return the ids and the classes of the labelled rows, and each fit's scores for them."""
    given = tested.layout, codes, cluster.share([fit.pipeline for fit in fits.values()])
    futures = [cluster.submit(_score, partition, *given) for partition in tested.partitions]
    own_ids, labels, scores = zip(*cluster.gather(futures, "Testing partitions"), strict=True)
    ids, y = [id for own in own_ids for id in own], np.concatenate(labels)
    rows, usable = np.flatnonzero(y >= 0), len(set(ids) - {""}) == len(y)
    ids = [ids[row] if usable else str(row + 1) for row in rows.tolist()]
    return ids, y[rows], dict(zip(fits, map(np.vstack, zip(*scores, strict=True)), strict=True))


def _score(
    partition: Partition, layout: Layout, codes: dict[str, int], pipelines: Sequence[Pipeline]
) -> tuple[list[str], Ints, list[Floats]]:
    rows = layout.read(partition)
    y = np.array([codes.get(cell, -1) for cell in rows.labels], np.int64)
    batch = Corpus(rows.texts, jobs=1).everything().take(y >= 0)
    return rows.ids, y, [pipeline.scores(batch) for pipeline in pipelines]
