"""From data and models to an evaluation: settle the task, refuse what cannot work, then run."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from sentikit import limits
from sentikit._support.progress import tell
from sentikit._support.types import Array
from sentikit.data.dataset import Dataset, Unlabelled, take
from sentikit.data.summary import DataSummary
from sentikit.errors import InputError
from sentikit.experiment.candidates import Candidate, unique
from sentikit.experiment.checks import run_checks
from sentikit.experiment.evaluation import Evaluation
from sentikit.experiment.fitting_folds import run
from sentikit.experiment.plan import Plan
from sentikit.experiment.predictions import Predictions
from sentikit.experiment.seen import without_seen
from sentikit.experiment.splits import Split, split_rows
from sentikit.experiment.submitted import read_submitted
from sentikit.experiment.task import Task, settle
from sentikit.features.corpus import Corpus, class_sizes
from sentikit.features.duplicates import similar_texts
from sentikit.learners.dataset_corpus import equal_to_any, make_corpus
from sentikit.learners.learner import count_ahead, reproducibly
from sentikit.learners.starting import with_seen


def run_experiment(data: Dataset, candidates: list[Candidate], plan: Plan) -> Evaluation:
    """Compare `candidates` on `data`."""
    if data.test is None and data.dev is not None and not plan.asks_for_split:
        tell(notes := ["There is no labelled test part, so the dev part is scored."])
        data = replace(data, test=data.dev, dev=None, notes=(*data.notes, *notes))
    unlabelled = any(candidate.learner.traits.uses_unlabelled for candidate in candidates)
    data = _hide_test(data) if unlabelled else data
    summary = data._describe()
    task, candidates = settle(summary, candidates, plan, data if len(data) else data.test)
    fix = "Test on fewer instances, or merge classes with --relabel."
    n_tested = summary.n_test or summary.n_train
    limits.check_dense(n_tested, len(task.classes), "Each model's table of scores", fix)

    corpus = make_corpus(data, plan.jobs, unlabelled=unlabelled, code=task.code)
    corpus, y = replace(corpus, classes=task.classes), corpus.y
    summary = replace(
        summary, classes=_sizes(y[: len(data)], task), test_classes=_sizes(y[len(data) :], task),
        multilabel=task.multilabel,
    )  # fmt: skip
    if not task.only_saved:
        summary.require_classes()
    split = split_rows(corpus, data, plan, only_saved=task.only_saved)
    tell(notes := _notes(data, candidates, plan, split))
    summary = replace(summary, notes=(*summary.notes, *notes))
    for candidate in candidates:
        candidate.learner.check(summary, max(map(len, split.trained)))
    ids = [corpus.ids[row] for row in split.tested.tolist()]
    candidates, split = without_seen(candidates, corpus, split, summary, plan)
    offered, ids = ids, [corpus.ids[row] for row in split.tested.tolist()]
    files = read_submitted(plan.predictions, ids, task, also_known=offered)
    learners = [candidate.learner for candidate in candidates]
    corpus = with_seen(corpus, learners)

    with reproducibly(), ThreadPoolExecutor(1) as spare:
        count_ahead(learners, corpus)
        if plan.jobs != 1 and corpus.counted:  # The slowest check runs beside the folds.
            spare.submit(similar_texts, corpus)  # The checks will find the result in the cache.
        models = run(candidates, corpus, split)
    index = (data if data.test is None else data.test).index
    if index is not None and data.test is None:
        index = index[split.tested]
    return conclude(
        summary, task, plan, split, ids, y[split.tested], [*models, *files], corpus, index
    )


def conclude(
    data: DataSummary, task: Task, plan: Plan, split: Split, ids: list[str], truth: Array,
    predictions: Sequence[Predictions], corpus: Corpus | None = None, index: object = None,
) -> Evaluation:  # fmt: skip
    """Make an evaluation of `predictions`, with files before the baseline, and run its checks."""
    ours = [each for each in predictions if not each.traits.is_submitted]
    at = len(ours) - (ours[-1].traits.is_baseline)
    ordered = [*ours[:at], *(each for each in predictions if each.traits.is_submitted), *ours[at:]]
    names = unique([each.id for each in ordered])
    models = {id: replace(each, id=id) for each, id in zip(ordered, names, strict=True)}
    evaluation = Evaluation(
        data=data, labels=list(task.classes), positive=task.positive, ids=ids, truth=truth,
        models=models, plan=plan, split=split, corpus=corpus, _index=index,
    )  # fmt: skip
    evaluation.checks.extend(run_checks(evaluation))
    return evaluation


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


def _notes(data: Dataset, candidates: list[Candidate], plan: Plan, split: Split) -> list[str]:
    notes, rows = list[str](), len(split.trained[0])
    if split.kind in ("test", "saved") and (plan.asks_for_split or data.groups is not None):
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
