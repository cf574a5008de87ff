"""From data and models to an evaluation: settle the task, refuse what cannot work, then run."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from sentikit._support.progress import tell
from sentikit._support.types import Array
from sentikit.data.dataset import Dataset, DataSummary, Unlabelled, take
from sentikit.data.options import Reading, Source
from sentikit.experiment.candidates import Candidate, can_leak, without_seen
from sentikit.experiment.checks import run_checks
from sentikit.experiment.evaluation import Evaluation
from sentikit.experiment.fitting_folds import MOST_KEPT, run
from sentikit.experiment.plan import Plan, Task, labels_of, settle_task
from sentikit.experiment.predictions import read_submitted
from sentikit.experiment.splits import Split, split_rows
from sentikit.features.corpus import Corpus, class_sizes
from sentikit.learners.dataset_corpus import equal_to_any, make_corpus
from sentikit.learners.starting import with_seen

if TYPE_CHECKING:
    from distributed import Client


def run_experiment(data: Dataset, candidates: list[Candidate], plan: Plan) -> Evaluation:
    """Compare `candidates` on `data`."""
    if data.test is None and data.dev is not None and not plan.asks_for_split:
        tell(notes := ["There is no labelled test part, so the dev part is scored."])
        data = replace(data, test=data.dev, dev=None, notes=(*data.notes, *notes))
    unlabelled = any(candidate.traits.uses_unlabelled for candidate in candidates)
    data = _hide_test(data) if unlabelled else data
    summary = data._describe()
    task, candidates = _settle(summary, candidates, plan, data if len(data) else data.test)
    corpus = make_corpus(data, plan.jobs, unlabelled=unlabelled, code=task.code)
    return _compare(summary, corpus, task, candidates, plan, data)


def run_on_shards(
    client: "Client",
    data: Source,
    test: Source | None,
    reading: Reading,
    candidates: list[Candidate],
    plan: Plan,
) -> Evaluation:
    """Compare `candidates` on shards, whose texts stay on the workers of a Dask cluster."""
    from sentikit.distributed.cluster import working
    from sentikit.distributed.labelled_shards import Shards
    from sentikit.distributed.shard_fitting import check_learner

    learners = [candidate.learner for candidate in candidates if candidate.traits.learns]
    for learner in learners:
        check_learner(learner)
    with working(client) as cluster:
        settings = (learners or [candidates[0].learner])[0].features
        shards = Shards(cluster, data, reading, settings, test=test, testing=True)
        task, candidates = _settle(shards.summary, candidates, plan)
        result = _compare(shards.summary, shards.corpus(task.places), task, candidates, plan)
        models = dict(result.models)
        # Weights come from a fit on all the rows, and the cluster may be gone when they are wanted.
        if result.corpus is not None and result.split.n_folds > 1 and len(models) <= MOST_KEPT:
            whole = result.corpus.training()
            for id, own in result.models.items():
                if not own.traits.is_submitted:
                    models[id] = replace(own, _pipeline=own.learner.fit(whole))
    return replace(result, models=models, corpus=None)


def _settle(
    data: DataSummary, candidates: list[Candidate], plan: Plan, examples: Dataset | None = None
) -> tuple[Task, list[Candidate]]:
    """Return the task, and the candidates with any saved models set to answer in its classes.

    `examples` show which way round the data's numbers match a saved model's sentiments.
    """
    learners = [each.learner.for_data(labels_of(data), examples) for each in candidates]
    task = settle_task(data, learners, plan)
    return task, [
        replace(candidate, learner=learner.for_task(task.merged, task.multilabel))
        for candidate, learner in zip(candidates, learners, strict=True)
    ]


def _compare(
    data: DataSummary,
    corpus: Corpus,
    task: Task,
    candidates: list[Candidate],
    plan: Plan,
    source: Dataset | None = None,
) -> Evaluation:
    """Split the rows, fit and test every candidate, and check the results."""
    corpus, y, n = replace(corpus, classes=task.classes), corpus.y, corpus.n_train
    train, test = _sizes(y[:n], task), _sizes(y[n:], task)
    data = replace(data, classes=train, test_classes=test, multilabel=task.multilabel)
    if not task.only_saved:
        data.require_classes()
    published = source._published_folds if source else None
    split = split_rows(corpus, data, plan, published or (), only_saved=task.only_saved)
    tell(notes := _notes(corpus, candidates, plan, split))
    for candidate in candidates:
        candidate.learner.check(data, max(map(len, split.trained)))

    offered = [corpus.ids[row] for row in split.tested.tolist()]
    candidates, split = without_seen(candidates, corpus, split, data)
    ids = [corpus.ids[row] for row in split.tested.tolist()]
    files = [candidate for candidate in candidates if candidate.traits.is_submitted]
    ours = [candidate for candidate in candidates if candidate not in files]
    answers = {file.id: read_submitted(file, ids, task, offered) for file in files}
    corpus = with_seen(corpus, [candidate.learner for candidate in ours])
    answers |= {each.id: each for each in run(ours, corpus, split)}

    result = Evaluation(
        data=replace(data, notes=(*data.notes, *notes)),
        labels=list(task.classes),
        positive=task.positive,
        ids=ids,
        truth=y[split.tested],
        models={candidate.id: answers[candidate.id] for candidate in candidates},
        plan=plan,
        split=split,
        corpus=corpus,
        _leaked=split.leaks(corpus) if can_leak(ours) else np.full(len(ids), -1),
        _source=source,
    )
    result.checks.extend(run_checks(result))
    return result


def _hide_test(data: Dataset) -> Dataset:
    """Drop the unlabelled instances that equal a test instance, so that nothing learns from one."""
    if data.test is None or not data.unlabelled.count:
        return data
    samples, ids = data.unlabelled.read()
    kept = (~equal_to_any(samples, len(ids), data.test)).nonzero()[0].tolist()
    if len(kept) == len(ids):
        return data
    notes = [f"Left out {len(ids) - len(kept):,} unlabelled instances that equal a test instance."]
    tell(notes)
    rest = Unlabelled.of(take(samples, kept), take(ids, kept))
    return replace(data, unlabelled=rest, notes=(*data.notes, *notes))


def _sizes(y: Array, task: Task) -> dict[str, int]:
    sizes = class_sizes(y, len(task.classes)).tolist()
    return {label: size for label, size in zip(task.classes, sizes, strict=True) if size}


def _notes(corpus: Corpus, candidates: list[Candidate], plan: Plan, split: Split) -> list[str]:
    notes, rows = list[str](), len(split.trained[0])
    if split.kind in ("test", "saved") and (plan.asks_for_split or corpus.groups is not None):
        unused = "--hold-out is" if plan.hold_out else "--folds and --split are"
        unused = unused if plan.asks_for_split else "--group-column is"
        notes.append(f"{unused} not used: models are {split.describe()}.")
    elif (plan.hold_out or 0) > 0.5:
        notes.append(f"--hold-out is the share to test on, so only {rows:,} rows are trained on.")
    if any((candidate.learner.spec.labelled or 0) > rows for candidate in candidates):
        notes.append(f"A training part has {rows:,} labels, so a larger --labelled keeps them all.")
    if split.tests_again:
        notes.append(
            "Some instances are tested more than once. Scores pool all the tests, but intervals "
            "and significance tests count each instance once."
        )
    return notes
