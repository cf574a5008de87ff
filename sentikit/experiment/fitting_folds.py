"""Fit every candidate in every fold, and gather what each says about the tested instances."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate
from typing import TypeVar

import numpy as np

from sentikit._support.progress import track
from sentikit._support.threads import in_threads
from sentikit._support.types import Array, Floats, Ints
from sentikit.experiment.candidates import Candidate
from sentikit.experiment.predictions import Mistake, Predictions
from sentikit.experiment.splits import Split
from sentikit.features.corpus import Corpus, Rows, TrainingSet
from sentikit.features.duplicates import similar_texts
from sentikit.learners.folds import places_in_class, with_few_labels
from sentikit.learners.learner import Learner, count_ahead, reproducibly
from sentikit.model.explanations import Reasons
from sentikit.model.pipeline import Diagnostics, Pipeline

T = TypeVar("T")

_FEWEST_MISTAKES, _MOST_MISTAKES = 6, 10
MOST_KEPT = 12  # With more candidates than this, their pipelines would fill the memory.


@dataclass(frozen=True, eq=False)
class _Part:
    """A pipeline's answers for one fold's test rows; or on a cluster, for one partition of them."""

    predicted: Array
    scores: Floats | None
    probabilities: Floats | None = None
    mistakes: Sequence[Mistake] = ()  # Their places are within the part.


@dataclass(frozen=True, eq=False)
class _Fold:
    """How one candidate did in one fold."""

    parts: list[_Part]
    diagnostics: Diagnostics
    training_accuracy: float | None
    pipeline: Pipeline | None


def run(candidates: Sequence[Candidate], corpus: Corpus, split: Split) -> list[Predictions]:
    """Return each candidate's predictions. Within a fold they share their feature work."""
    learners = [candidate.learner for candidate in candidates]
    keep = split.n_folds == 1 and len(learners) <= MOST_KEPT
    only_test = Rows(corpus, split.tested)

    def one_fold(fold: int) -> list[_Fold]:
        train = corpus.training(split.trained[fold])
        test = only_test if split.n_folds == 1 else Rows(corpus, split.tested[split.fold == fold])
        found = []
        for learner in track(learners, "Models", len(learners)) if split.n_folds == 1 else learners:
            pipeline = learner.fit(train)
            parts = _apply(partial(_answer, pipeline, learner.traits.is_baseline), learner, test)
            accuracy = _accuracy(learner, pipeline, train)
            found.append(_Fold(parts, pipeline.diagnostics, accuracy, pipeline if keep else None))
        return found

    with reproducibly(), ThreadPoolExecutor(1) as spare:
        if len(corpus):  # On a cluster, the workers hold the samples and count them.
            count_ahead(learners, corpus)
        if corpus.jobs != 1 and corpus.counted:  # These run beside the fits, and fill the caches.
            spare.submit(similar_texts, corpus)
            for (tokeniser, column, *_), counts in corpus.counted.items():
                if only_test.are_new:
                    spare.submit(only_test.look_up, tokeniser, column, counts.vocabulary)
        folds = in_threads(one_fold, range(split.n_folds), corpus.jobs)
        done = zip(*track(folds, "Folds", split.n_folds), strict=True)
    places, truth = np.argsort(split.fold, kind="stable"), corpus.y[split.tested]
    return [_joined(*pair, places, truth) for pair in zip(candidates, done, strict=True)]


def _apply(work: Callable[[Rows], T], learner: Learner, rows: Rows) -> list[T]:
    """Do `work` with a pipeline of `learner`. A model that was trained before reads the texts."""
    counts = None if learner.trained_models else learner.bags_of_words()
    return rows.corpus.in_parts(rows, work, counts)


def _accuracy(learner: Learner, pipeline: Pipeline, train: TrainingSet) -> float | None:
    """Score `pipeline` on the labelled rows that it was fitted on."""
    if not (learner.traits.learns or learner.traits.is_baseline):
        return None
    rows = with_few_labels(train, learner.spec.labelled, learner.spec.seed).labelled
    return sum(_apply(partial(_count_right, pipeline), learner, rows)) / len(rows)


def _count_right(pipeline: Pipeline, rows: Rows) -> int:
    right = pipeline.decide(rows, pipeline.scores(rows)) == rows.corpus.y[rows.rows]
    return int(right.reshape(len(right), -1).all(axis=1).sum())


def _answer(pipeline: Pipeline, is_baseline: bool, test: Rows) -> _Part:
    raw, one_label = pipeline.scores(test), test.corpus.y.ndim == 1
    predicted = pipeline.decide(test, raw)
    if is_baseline:  # Priors that differ between folds would move its AUC from ½.
        return _Part(predicted, np.zeros_like(raw))
    probabilities = pipeline.probabilities(test, raw) if one_label else None
    if not (one_label and pipeline.has_scores):
        return _Part(predicted, raw if pipeline.has_scores else None, probabilities)
    scores = against_rest(raw, probabilities is not None)
    return _Part(predicted, scores, probabilities, _mistakes(pipeline, test, raw, predicted))


def against_rest(scores: Floats, probabilistic: bool) -> Floats:
    """Make a scorer's scores comparable between instances, without saturating.

    For a probabilistic model that is the log-odds, log P(c) − log (1 − P(c)). For two classes it
    is each one's lead over the other. Margins and votes stay as they are.

    >>> against_rest(np.log([[0.5, 0.25, 0.25]]), probabilistic=True).round(2).tolist()
    [[0.0, -1.1, -1.1]]
    """
    if scores.shape[1] == 2:
        return scores - scores[:, ::-1]
    if not probabilistic:
        return scores
    before, after = np.full((2, *scores.shape), -np.inf)
    before[:, 1:] = np.logaddexp.accumulate(scores, axis=1)[:, :-1]
    after[:, :-1] = np.logaddexp.accumulate(scores[:, ::-1], axis=1)[:, -2::-1]
    return np.asarray(scores - np.logaddexp(before, after))


def _mistakes(pipeline: Pipeline, test: Rows, raw: Floats, predicted: Ints) -> list[Mistake]:
    """Explain the worst mistakes now, since the fold's pipeline is not kept."""
    truth = test.corpus.y[test.rows]
    leads = raw[np.arange(len(raw)), predicted] - raw[np.arange(len(raw)), truth]
    wrong = np.flatnonzero(predicted != truth)
    worst = wrong[_worst(leads[wrong], truth[wrong])]
    reasons: dict[int, Reasons] = {}
    for winner, rival in set(zip(predicted[worst].tolist(), truth[worst].tolist(), strict=True)):
        alike = worst[(predicted[worst] == winner) & (truth[worst] == rival)]
        if (table := pipeline.explain(test, alike, winner, rival)) is not None:
            reasons |= {place: table[row] for row, place in enumerate(alike.tolist())}
    return [Mistake(place, float(leads[place]), reasons.get(place)) for place in worst.tolist()]


def _joined(
    candidate: Candidate, folds: Sequence[_Fold], places: Ints, truth: Array
) -> Predictions:
    """Join the folds' answers, and move them to `places` among the tested instances."""
    parts, order = [part for fold in folds for part in fold.parts], np.argsort(places)

    def pooled(arrays: list[Floats | None]) -> Floats | None:
        present = [array for array in arrays if array is not None]
        return np.concatenate(present)[order] if len(present) == len(arrays) else None

    starts = accumulate((len(part.predicted) for part in parts), initial=0)
    mistakes = [
        replace(mistake, place=int(places[start + mistake.place]))
        for part, start in zip(parts, starts, strict=False)
        for mistake in part.mistakes
    ]
    if mistakes:
        leads, classes = zip(*((each.lead, truth[each.place]) for each in mistakes), strict=True)
        mistakes = [mistakes[i] for i in _worst(np.array(leads), np.array(classes))]
    trained = [fold.training_accuracy for fold in folds if fold.training_accuracy is not None]
    return Predictions(
        **vars(candidate),
        predicted=np.concatenate([part.predicted for part in parts])[order],
        scores=pooled([part.scores for part in parts]),
        probabilities=pooled([part.probabilities for part in parts]),
        diagnostics=tuple(fold.diagnostics for fold in folds),
        mistakes=tuple(mistakes),
        training_accuracy=float(np.mean(trained)) if trained else None,
        _pipeline=folds[0].pipeline,
    )


def _worst(leads: Floats, truth: Ints) -> Ints:
    """Choose confident mistakes, from each true class in turn. The most confident comes first."""
    order = np.argsort(-leads, kind="stable")
    wanted = np.clip(len(np.unique(truth)), _FEWEST_MISTAKES, _MOST_MISTAKES)
    in_turn = np.argsort(places_in_class(truth[order]), kind="stable")
    return order[np.sort(in_turn[:wanted])]
