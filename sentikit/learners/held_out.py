"""Cross-validate learners inside a training set."""

from collections.abc import Sequence

import numpy as np

from sentikit._support.progress import track
from sentikit._support.threads import in_threads
from sentikit._support.types import Array, Floats, Ints
from sentikit.features.corpus import TrainingSet
from sentikit.learners.learner import Learner
from sentikit.learners.pipeline import HeldOut
from sentikit.learners.sampling import inner_folds, with_few_labels

ENOUGH_ROWS = 10_000  # More held-out rows than this hardly change a choice or a temperature.
_FOLDS = 5


def cross_validate(
    learners: Sequence[Learner], train: TrainingSet, enough: int | None = None,
    most: int | None = None,
) -> list[HeldOut]:  # fmt: skip
    """Use five folds, or only as many as hold out `enough` rows. Empty if `train` is too small.

    Each fold learns from at `most` that many labels.
    """
    folds = inner_folds(train.y, _FOLDS, learners[0].spec.seed)
    if not folds:
        return []
    if enough is not None:
        folds = folds[: -(-enough // len(folds[0][1]))]

    def one_fold(fold: tuple[Ints, Ints]) -> list[tuple[Floats, Array]]:
        part = with_few_labels(train.part(fold[0]), most, learners[0].spec.seed)
        held, answers = train.labelled.take(fold[1]), []
        for learner in learners:
            pipeline = learner.fit(part)
            scores = pipeline.scores(held)
            answers.append((scores, pipeline.decide(held, scores)))
        return answers

    done = track(in_threads(one_fold, folds, train.jobs), "Inner folds", len(folds))
    y = train.y[np.concatenate([held for _, held in folds])]
    return [
        HeldOut(y, np.vstack([s for s, _ in own]), np.concatenate([p for _, p in own]))
        for own in zip(*done, strict=True)
    ]
