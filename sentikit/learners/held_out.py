"""Cross-validate learners inside a training set, to choose between them or to score a choice."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from sentikit._support.progress import track
from sentikit._support.threads import in_threads
from sentikit._support.types import Array, Ints
from sentikit.features.corpus import Rows, TrainingSet
from sentikit.learners.folds import inner_folds
from sentikit.learners.learner import Learner
from sentikit.learners.pipeline import HeldOut, Pipeline
from sentikit.learners.sampling import strata, with_few_labels

ENOUGH_ROWS = 10_000  # More held-out rows than this hardly change a choice or a temperature.
_FOLDS = 5


@dataclass(frozen=True, eq=False)
class Choice:
    """How a pipeline was chosen from `learners`, whose held-out answers were `held`.

    `rule(choosing, tested)` chooses by one set of their answers, and applies that to another.
    """

    learners: Sequence[Learner]
    held: Sequence[HeldOut]
    rule: Callable[[Sequence[HeldOut], Sequence[HeldOut]], HeldOut]


def cross_validate(
    learners: Sequence[Learner], train: TrainingSet, enough: int | None = None,
    most: int | None = None,
) -> list[HeldOut]:  # fmt: skip
    """Use five folds, or only as many as hold out `enough` rows. Empty if `train` is too small.

    Each fold learns from at `most` that many labels.
    """
    folds = _first_folds(inner_folds(train, _FOLDS, learners[0].spec.seed), enough)
    return list(map(HeldOut.joined, zip(*_answers(learners, train, folds, most), strict=True)))


def pick(
    learners: Sequence[Learner], held: Sequence[HeldOut], train: TrainingSet,
    best: Callable[[Sequence[HeldOut]], int],
) -> tuple[int, Pipeline]:  # fmt: skip
    """Fit the learner whose held-out answers are `best`. Return its place too."""
    place, choice = best(held), Choice(learners, held, partial(_picked, best))
    return place, replace(learners[place].fit(train), held_out=held[place], choice=choice)


def _picked(
    best: Callable[[Sequence[HeldOut]], int], choosing: Sequence[HeldOut], tested: Sequence[HeldOut]
) -> HeldOut:
    return tested[best(choosing)]


def answers_of(pipeline: Pipeline, rows: Rows, y: Array) -> HeldOut:
    """Apply `pipeline` to `rows`, whose classes are `y`."""
    scores = pipeline.scores(rows)
    return HeldOut(y, scores, pipeline.decide(rows, scores))


def score_choice(choice: Choice, train: TrainingSet) -> HeldOut | None:
    """Answer each fold's rows by a choice in which they played no part, not even as training data.

    This is nested cross-validation with one inner fold. Folds are paired, and the learners are
    fitted without both; each fold of a pair then makes the choice for the other. The outer fits
    are those that `choice` has already made, so five folds take three more fits, on fewer rows.
    """
    folds, classes = inner_folds(train, _FOLDS, choice.learners[0].spec.seed), strata(train.y)
    if len(folds) < 3:
        return None
    sizes = [len(held) for _, held in _first_folds(folds, ENOUGH_ROWS)]
    pairs = [(folds[k], folds[(k + 1) % len(folds)]) for k in range(0, len(sizes), 2)]
    inner = []
    for (kept, held), (other_kept, other_held) in pairs:
        rest = np.intersect1d(kept, other_kept)
        lost = kept[~np.isin(classes[kept], classes[rest])]  # A class may lie in these two alone.
        inner.append((np.union1d(rest, lost), np.append(other_held, held)))
    answers, scored, start = _answers(choice.learners, train, inner, ENOUGH_ROWS), [], 0
    for k, size in enumerate(sizes):
        partner = slice(-size) if k % 2 == 0 else slice(size, None)
        choosing = [each.part(partner) for each in answers[k // 2]]
        tested = [each.part(slice(start, start + size)) for each in choice.held]
        scored.append(choice.rule(choosing, tested))
        start += size
    return HeldOut.joined(scored)


def _first_folds(folds: list[tuple[Ints, Ints]], enough: int | None) -> list[tuple[Ints, Ints]]:
    return folds[: -(-enough // len(folds[0][1]))] if folds and enough else folds


def _answers(
    learners: Sequence[Learner], train: TrainingSet, folds: list[tuple[Ints, Ints]],
    most: int | None,
) -> list[list[HeldOut]]:  # fmt: skip
    """Return, for each fold, each learner's answers."""

    def one_fold(fold: tuple[Ints, Ints]) -> list[HeldOut]:
        part = with_few_labels(train.part(fold[0]), most, learners[0].spec.seed)
        held = train.labelled.take(fold[1])
        return [answers_of(learner.fit(part), held, train.y[fold[1]]) for learner in learners]

    return list(track(in_threads(one_fold, folds, train.jobs), "Inner folds", len(folds)))
