"""Fit every candidate in every fold, and gather what each says about the tested instances."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from sentikit._progress import track
from sentikit._threads import in_threads
from sentikit._types import Array, Floats, Matrix
from sentikit.evaluation.folds import Split
from sentikit.evaluation.outcome import Mistake, Outcome, against_rest
from sentikit.evaluation.plan import Candidate, is_baseline
from sentikit.features.batch import Batch
from sentikit.features.chain import Training
from sentikit.models.scorers import softmax
from sentikit.recipes.choosing import fit
from sentikit.recipes.fitting import Diagnostics, Fit
from sentikit.recipes.foreign import Foreign
from sentikit.recipes.predictor import Predictor
from sentikit.recipes.problem import Problem
from sentikit.recipes.recipe import Recipe
from sentikit.trained.model import Model

_MISTAKES = 5


@dataclass(frozen=True, eq=False)
class FoldAnswers:
    """One candidate's answers in one fold."""

    predicted: Array
    scores: Floats | None
    probabilities: Floats | None = None
    diagnostics: Diagnostics = field(default_factory=Diagnostics)
    mistakes: tuple[Mistake, ...] = ()


def run(candidates: Sequence[Candidate], problem: Problem, split: Split) -> list[Outcome]:
    """Return an outcome for each candidate. Within a fold they share their feature work."""

    def one_fold(fold: int) -> list[FoldAnswers]:
        train, rows = problem.training(split.training_rows(fold)), split.tested[split.fold == fold]
        test = Batch(problem.pool, rows)
        shown = track(candidates, "Models", len(candidates)) if split.n_folds == 1 else candidates
        return [_answer(candidate.source, train, test, problem.y[rows]) for candidate in shown]

    done = in_threads(one_fold, range(split.n_folds), problem.pool.jobs)
    by_candidate = zip(*track(done, "Folds", split.n_folds), strict=True)
    return [gather(*pair, split) for pair in zip(candidates, by_candidate, strict=True)]


def _answer(source: Recipe | Model, train: Training, test: Batch, truth: Array) -> FoldAnswers:
    if is_baseline(source):
        return baseline_answers(_commonest(train.y), len(test), len(train.classes))
    fitted = Fit(source._predictor) if isinstance(source, Model) else fit(source, train)
    predictor, first = fitted.predictor, fitted.predictor.members[0]
    raw = predictor.scores(test)
    if truth.ndim == 2:
        return FoldAnswers(predictor.decide(raw), raw, diagnostics=fitted.diagnostics)
    if isinstance(first.scorer, Foreign):
        answers = _foreign_answers(first.scorer, first.features.transform(test), raw)
    else:
        answers = own_answers(source, fitted, raw)
    if answers.scores is None:
        return answers
    mistakes = _worst_mistakes(predictor, test, raw, answers.predicted, truth)
    return replace(answers, mistakes=mistakes)


def own_answers(source: Recipe | Model, fitted: Fit, raw: Floats) -> FoldAnswers:
    """Return what one of our models says, given its `raw` scores."""
    own = softmax(raw) if fitted.probabilistic else None
    probabilities = source._probabilities(raw) if isinstance(source, Model) else own
    scores = against_rest(raw, probabilities is not None)
    return FoldAnswers(fitted.predictor.decide(raw), scores, probabilities, fitted.diagnostics)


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
    predictor: Predictor, test: Batch, raw: Floats, predicted: Array, truth: Array
) -> tuple[Mistake, ...]:
    wrong = np.flatnonzero(predicted != truth)
    leads = raw[wrong, predicted[wrong]] - raw[wrong, truth[wrong]]
    worst = np.argsort(-leads, kind="stable")[:_MISTAKES]
    explainable = not isinstance(predictor.members[0].scorer, Foreign)
    return tuple(
        Mistake(
            i, lead, predictor.explain(test, i, predicted[i], truth[i]) if explainable else None
        )
        for i, lead in zip(wrong[worst].tolist(), leads[worst].tolist(), strict=True)
    )


def gather(candidate: Candidate, answers: Sequence[FoldAnswers], split: Split) -> Outcome:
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
    return Outcome(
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
        recipe=source if isinstance(source, Recipe) else None,
        trained_on=origin.get("sha256") if isinstance(origin, dict) else None,
    )
