"""Fit every candidate in every fold, and gather what each says about the tested instances."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from sentikit._io.progress import track
from sentikit._threads import in_threads
from sentikit._types import Array, Floats, Matrix
from sentikit.classifiers.scorers import softmax
from sentikit.evaluation.plan import Candidate, is_baseline
from sentikit.evaluation.predictions import Mistake, Predictions, against_rest
from sentikit.evaluation.splits import Split
from sentikit.features.chain import TrainingSet
from sentikit.features.corpus import Rows
from sentikit.model.model import Model
from sentikit.training.choosing import fit
from sentikit.training.fitting import Diagnostics, Fit
from sentikit.training.foreign import Foreign
from sentikit.training.pipeline import Pipeline
from sentikit.training.problem import Problem
from sentikit.training.spec import ModelSpec

_MISTAKES = 5


@dataclass(frozen=True, eq=False)
class FoldAnswers:
    """One candidate's answers in one fold."""

    predicted: Array
    scores: Floats | None
    probabilities: Floats | None = None
    diagnostics: Diagnostics = field(default_factory=Diagnostics)
    mistakes: tuple[Mistake, ...] = ()


def run(candidates: Sequence[Candidate], problem: Problem, split: Split) -> list[Predictions]:
    """Return an outcome for each candidate. Within a fold they share their feature work."""

    def one_fold(fold: int) -> list[FoldAnswers]:
        train, rows = problem.training(split.training_rows(fold)), split.tested[split.fold == fold]
        test = Rows(problem.corpus, rows)
        shown = track(candidates, "Models", len(candidates)) if split.n_folds == 1 else candidates
        return [_answer(candidate.source, train, test, problem.y[rows]) for candidate in shown]

    done = in_threads(one_fold, range(split.n_folds), problem.corpus.jobs)
    by_candidate = zip(*track(done, "Folds", split.n_folds), strict=True)
    return [gather(*pair, split) for pair in zip(candidates, by_candidate, strict=True)]


def _answer(source: ModelSpec | Model, train: TrainingSet, test: Rows, truth: Array) -> FoldAnswers:
    if is_baseline(source):
        return baseline_answers(_commonest(train.y), len(test), len(train.classes))
    fitted = Fit(source._pipeline) if isinstance(source, Model) else fit(source, train)
    pipeline, first = fitted.pipeline, fitted.pipeline.members[0]
    raw = pipeline.scores(test)
    if truth.ndim == 2:
        return FoldAnswers(pipeline.decide(raw), raw, diagnostics=fitted.diagnostics)
    if isinstance(first.scorer, Foreign):
        answers = _foreign_answers(first.scorer, first.features.transform(test), raw)
    else:
        answers = own_answers(source, fitted, raw)
    if answers.scores is None:
        return answers
    mistakes = _worst_mistakes(pipeline, test, raw, answers.predicted, truth)
    return replace(answers, mistakes=mistakes)


def own_answers(source: ModelSpec | Model, fitted: Fit, raw: Floats) -> FoldAnswers:
    """Return what one of our models says, given its `raw` scores."""
    own = softmax(raw) if fitted.probabilistic else None
    probabilities = source._probabilities(raw) if isinstance(source, Model) else own
    scores = against_rest(raw, probabilities is not None)
    return FoldAnswers(fitted.pipeline.decide(raw), scores, probabilities, fitted.diagnostics)


def _foreign_answers(scorer: Foreign, X: Matrix, raw: Floats) -> FoldAnswers:
    has_chances = hasattr(scorer.estimator, "predict_proba")
    scores = None if scorer.method is None else against_rest(raw, has_chances)
    probabilities = scorer.by_class("predict_proba", X) if has_chances else None
    return FoldAnswers(scorer.predict(X), scores, probabilities)


def baseline_answers(commonest: Any, size: int, n_classes: int) -> FoldAnswers:
    """Its scores are all 0: priors that differ between folds would give it an AUC other than ½."""
    return FoldAnswers(np.repeat([commonest], size, axis=0), np.zeros((size, n_classes)))


def _commonest(y: Array) -> Any:
    return y.mean(axis=0) > 0.5 if y.ndim == 2 else np.bincount(y).argmax()


def _worst_mistakes(
    pipeline: Pipeline, test: Rows, raw: Floats, predicted: Array, truth: Array
) -> tuple[Mistake, ...]:
    wrong = np.flatnonzero(predicted != truth)
    leads = raw[wrong, predicted[wrong]] - raw[wrong, truth[wrong]]
    worst = np.argsort(-leads, kind="stable")[:_MISTAKES]
    explainable = not isinstance(pipeline.members[0].scorer, Foreign)
    return tuple(
        Mistake(i, lead, pipeline.explain(test, i, predicted[i], truth[i]) if explainable else None)
        for i, lead in zip(wrong[worst].tolist(), leads[worst].tolist(), strict=True)
    )


def gather(candidate: Candidate, answers: Sequence[FoldAnswers], split: Split) -> Predictions:
    """Put the folds' answers back in the order of the instances."""
    places = [np.flatnonzero(split.fold == fold) for fold in range(split.n_folds)]
    order = np.argsort(np.concatenate(places))

    def pooled(name: str) -> Array | None:
        parts = [getattr(each, name) for each in answers]
        return None if any(part is None for part in parts) else np.concatenate(parts)[order]

    mistakes = [
        replace(mistake, place=int(own[mistake.place]))
        for own, each in zip(places, answers, strict=True)
        for mistake in each.mistakes
    ]
    source, baseline = candidate.source, is_baseline(candidate.source)
    settings = source.about["settings"] if isinstance(source, Model) else source.settings()
    origin = source.about.get("trained_on") if isinstance(source, Model) else None
    return Predictions(
        id=candidate.id,
        name=candidate.name,
        role="baseline" if baseline else "saved" if isinstance(source, Model) else "model",
        predicted=np.concatenate([each.predicted for each in answers])[order],
        scores=pooled("scores"),
        probabilities=pooled("probabilities"),
        settings={} if baseline else settings,
        varied=candidate.varied,
        diagnostics=tuple(each.diagnostics for each in answers),
        mistakes=tuple(sorted(mistakes, key=lambda mistake: -mistake.lead)[:_MISTAKES]),
        spec=source if isinstance(source, ModelSpec) else None,
        trained_on=origin.get("sha256") if isinstance(origin, dict) else None,
    )
