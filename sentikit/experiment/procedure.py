"""From data and models to an evaluation: settle the task, refuse what cannot work, then run."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from sentikit import limits
from sentikit._support.progress import tell
from sentikit._support.types import Array
from sentikit.data.dataset import Dataset, Unlabelled, take
from sentikit.data.options import Reading, Source
from sentikit.data.summary import DataSummary
from sentikit.errors import InputError
from sentikit.experiment.candidates import Candidate, leaked, unique, without_seen
from sentikit.experiment.checks import run_checks
from sentikit.experiment.evaluation import Evaluation
from sentikit.experiment.fitting_folds import MOST_KEPT, run
from sentikit.experiment.plan import Plan
from sentikit.experiment.splits import Split, split_rows
from sentikit.experiment.submitted import read_submitted
from sentikit.experiment.task import Task, settle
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
    unlabelled = any(candidate.learner.traits.uses_unlabelled for candidate in candidates)
    data = _hide_test(data) if unlabelled else data
    summary = data._describe()
    task, candidates = _settle(summary, candidates, plan, data if len(data) else data.test)
    corpus = make_corpus(data, plan.jobs, unlabelled=unlabelled, code=task.code)
    result = _compare(summary, task, corpus, candidates, plan, data._published_folds or ())
    index = (data if data.test is None else data.test).index
    if index is not None and data.test is None:
        index = index[result.split.tested]
    return _checked(replace(result, _index=index, _typed_labels=data._typed_labels))


def run_on_shards(
    client: "Client", data: Source, test: Source | None, reading: Reading,
    candidates: list[Candidate], plan: Plan,
) -> Evaluation:  # fmt: skip
    """Compare `candidates` on shards, whose texts stay on the workers of a Dask cluster."""
    from sentikit.distributed.cluster import working
    from sentikit.distributed.labelled_shards import Shards
    from sentikit.distributed.shard_fitting import check_learner

    learners = [c.learner for c in candidates if c.learner.traits.learns]
    for learner in learners:
        check_learner(learner)
    with working(client) as cluster:
        settings = (learners or [candidates[0].learner])[0].features
        shards = Shards(cluster, data, reading, settings, test=test, testing=True)
        task, candidates = _settle(shards.summary, candidates, plan)
        result = _compare(shards.summary, task, shards.corpus(task.places), candidates, plan)
        models = dict(result.models)
        # Weights come from a fit on all the rows, and the cluster may be gone when they are wanted.
        if result.corpus is not None and result.split.n_folds > 1 and len(models) <= MOST_KEPT:
            whole = result.corpus.training()
            for id, own in result.models.items():
                if not own.traits.is_submitted:
                    models[id] = replace(own, _pipeline=own.learner.fit(whole))
    return replace(_checked(result), models=models, corpus=None)


def _settle(
    data: DataSummary, candidates: list[Candidate], plan: Plan, examples: Dataset | None = None
) -> tuple[Task, list[Candidate]]:
    task, candidates = settle(data, candidates, plan, examples)
    fix = "Test on fewer instances, or merge classes with --relabel."
    n_tested = data.n_test or data.n_train
    limits.check_dense(n_tested, len(task.classes), "Each model's table of scores", fix)
    return task, candidates


def _compare(
    data: DataSummary, task: Task, corpus: Corpus, candidates: list[Candidate], plan: Plan,
    published: Sequence[int] = (),
) -> Evaluation:  # fmt: skip
    """Split the rows, and fit and test every candidate."""
    corpus, y, n = replace(corpus, classes=task.classes), corpus.y, corpus.n_train
    data = replace(
        data, classes=_sizes(y[:n], task), test_classes=_sizes(y[n:], task),
        multilabel=task.multilabel,
    )  # fmt: skip
    if not task.only_saved:
        data.require_classes()
    split = split_rows(corpus, data, plan, published, only_saved=task.only_saved)
    tell(notes := _notes(corpus, candidates, plan, split))
    data = replace(data, notes=(*data.notes, *notes))
    for candidate in candidates:
        candidate.learner.check(data, max(map(len, split.trained)))
    offered = [corpus.ids[row] for row in split.tested.tolist()]
    candidates, split = without_seen(candidates, corpus, split, data, plan)
    ids = [corpus.ids[row] for row in split.tested.tolist()]
    files = read_submitted(plan.predictions, ids, task, also_known=offered)
    corpus = with_seen(corpus, [candidate.learner for candidate in candidates])

    ours = run(candidates, corpus, split)
    if any(each.traits.learns for each in ours):
        split = replace(split, leaked=leaked(corpus, split))
    at = len(ours) - (ours[-1].traits.is_baseline)
    ordered = [*ours[:at], *files, *ours[at:]]
    names = unique([each.id for each in ordered])
    models = {id: replace(each, id=id) for each, id in zip(ordered, names, strict=True)}
    return Evaluation(
        data=data, labels=list(task.classes), positive=task.positive, ids=ids,
        truth=y[split.tested], models=models, plan=plan, split=split, corpus=corpus,
    )  # fmt: skip


def _checked(result: Evaluation) -> Evaluation:
    result.checks.extend(run_checks(result))
    return result


def with_test(data: Dataset, test: Dataset) -> Dataset:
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
