"""Fit every candidate in every fold, and gather what each says about the tested instances."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sentikit._support.progress import track
from sentikit._support.threads import in_threads
from sentikit._support.types import Array, Floats, Ints
from sentikit.experiment.candidates import Candidate
from sentikit.experiment.predictions import Mistake, Predictions, against_rest
from sentikit.experiment.splits import Split
from sentikit.features.corpus import Corpus, Rows, TrainingSet
from sentikit.learners.choosing import answers_of
from sentikit.learners.folds import places_in_class, with_few_labels
from sentikit.model.pipeline import Pipeline

_FEWEST_MISTAKES, _MOST_MISTAKES = 6, 10
_MOST_KEPT = 12  # With more candidates than this, their pipelines would fill the memory.


def run(candidates: Sequence[Candidate], corpus: Corpus, split: Split) -> list[Predictions]:
    """Return each candidate's predictions. Within a fold they share their feature work."""
    keep = split.n_folds == 1 and len(candidates) <= _MOST_KEPT

    def one_fold(fold: int) -> list[Predictions]:
        train, places = corpus.training(split.trained[fold]), np.flatnonzero(split.fold == fold)
        test, found = Rows(corpus, split.tested[places]), []
        shown = track(candidates, "Models", len(candidates)) if split.n_folds == 1 else candidates
        for candidate in shown:
            pipeline = candidate.learner.fit(train)
            own = predict(candidate, pipeline, test, corpus.y[test.rows], places)
            own = replace(own, training_accuracy=_training_accuracy(candidate, pipeline, train))
            found.append(replace(own, _pipeline=pipeline) if keep else own)
        return found

    done = track(in_threads(one_fold, range(split.n_folds), corpus.jobs), "Folds", split.n_folds)
    order, truth = np.argsort(np.argsort(split.fold, kind="stable")), corpus.y[split.tested]
    return [joined(parts, order, truth) for parts in zip(*done, strict=True)]


def _training_accuracy(
    candidate: Candidate, pipeline: Pipeline, train: TrainingSet
) -> float | None:
    """Score `pipeline` on the labelled rows that it was fitted on."""
    learner = candidate.learner
    if not (learner.traits.learns or learner.traits.is_baseline):
        return None
    train = with_few_labels(train, learner.spec.labelled, learner.spec.seed)
    right = answers_of(pipeline, train.labelled, train.y).predicted == train.y
    return float(right.reshape(len(right), -1).all(axis=1).mean())


def predict(
    candidate: Candidate, pipeline: Pipeline, test: Rows, truth: Array, places: Ints | None = None
) -> Predictions:
    """Apply `pipeline` to `test`. With their `places` among the tested rows, explain mistakes."""
    raw, learner = pipeline.scores(test), candidate.learner
    predicted = pipeline.decide(test, raw)
    scores, probabilities, mistakes = raw if pipeline.has_scores else None, None, []
    if learner.traits.is_baseline:  # Priors that differ between folds would move its AUC from ½.
        scores = np.zeros_like(raw)
    elif truth.ndim == 1:
        probabilities = pipeline.probabilities(test, raw)
        if pipeline.has_scores:
            scores = against_rest(raw, probabilities is not None)
            mistakes = (
                [] if places is None else _explain(pipeline, test, raw, predicted, truth, places)
            )
    return Predictions(
        candidate.id, candidate.name, learner, predicted, scores, probabilities,
        learner.settings(), candidate.varied, (pipeline.diagnostics,), tuple(mistakes),
    )  # fmt: skip


def joined(parts: Sequence[Predictions], order: Ints, truth: Array) -> Predictions:
    """Put the predictions of several folds end to end, and then in the `order` of the instances."""

    def pooled(arrays: list[Floats | None]) -> Floats | None:
        present = [array for array in arrays if array is not None]
        return np.concatenate(present)[order] if len(present) == len(arrays) else None

    mistakes = [mistake for part in parts for mistake in part.mistakes]
    if mistakes:
        places, leads = zip(*((mistake.place, mistake.lead) for mistake in mistakes), strict=True)
        mistakes = [mistakes[i] for i in _worst(np.array(leads), truth[list(places)])]
    trained = [part.training_accuracy for part in parts if part.training_accuracy is not None]
    return replace(
        parts[0],
        predicted=np.concatenate([part.predicted for part in parts])[order],
        scores=pooled([part.scores for part in parts]),
        probabilities=pooled([part.probabilities for part in parts]),
        diagnostics=tuple(fit for part in parts for fit in part.diagnostics),
        mistakes=tuple(mistakes),
        training_accuracy=float(np.mean(trained)) if trained else None,
    )


def _explain(
    pipeline: Pipeline, test: Rows, raw: Floats, predicted: Ints, truth: Ints, places: Ints
) -> list[Mistake]:
    wrong = np.flatnonzero(predicted != truth)
    leads = raw[wrong, predicted[wrong]] - raw[wrong, truth[wrong]]
    worst = _worst(leads, truth[wrong])
    mistakes = []
    for i, lead in zip(wrong[worst].tolist(), leads[worst].tolist(), strict=True):
        table = pipeline.explain(test, np.array([i]), predicted[i], truth[i])
        mistakes.append(Mistake(int(places[i]), lead, None if table is None else table[0]))
    return mistakes


def _worst(leads: Floats, truth: Ints) -> Ints:
    """Choose confident mistakes, from each true class in turn. The most confident comes first."""
    order = np.argsort(-leads, kind="stable")
    wanted = np.clip(len(np.unique(truth)), _FEWEST_MISTAKES, _MOST_MISTAKES)
    in_turn = np.argsort(places_in_class(truth[order]), kind="stable")
    return order[np.sort(in_turn[:wanted])]
