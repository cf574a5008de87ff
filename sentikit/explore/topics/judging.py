"""Judge each mention of a topic by its clause, and each review by its mentions."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sentikit._types import Floats, Ints
from sentikit.explore.polarity import sides_of
from sentikit.explore.topics.clauses import Clauses
from sentikit.explore.topics.discovery import Subject
from sentikit.model.model import Model

_NEUTRAL_ABOVE = 0.6


@dataclass(frozen=True, eq=False)
class Mentions:
    """Where one subject is mentioned, and what each review that mentions it thinks of it."""

    subject: Subject
    tokens: Ints  # Where each mention starts.
    clauses: Ints  # The distinct clauses that hold a mention.
    probabilities: Floats  # A row for each of `clauses`.
    reviews: Ints  # The distinct reviews.
    labels: Ints  # The class of each of `reviews`, on this subject.


def judge(
    clauses: Clauses, subjects: Sequence[Subject], model: Model, jobs: int | None = None
) -> list[Mentions]:
    """Label the mentions of all `subjects`. The model reads each clause once."""
    tokens = [
        np.concatenate([np.empty(0, np.int64), *map(clauses.find, subject.phrases)])
        for subject in subjects
    ]
    holding = [np.unique(clauses.clause[found]) for found in tokens]
    needed = np.zeros(len(clauses.starts), np.bool_)
    for own in holding:
        needed[own] = True
    row = np.cumsum(needed) - 1
    P = model.answer(clauses.texts(np.flatnonzero(needed)), jobs=jobs).probabilities
    sides = sides_of(model.labels)

    judged = []
    for subject, found, own in zip(subjects, tokens, holding, strict=True):
        reviews, review = np.unique(clauses.review[own], return_inverse=True)
        summed = np.zeros((len(reviews), len(model.labels)))
        np.add.at(summed, review, P[row[own]])
        judged.append(Mentions(subject, found, own, P[row[own]], reviews, _decide(summed, sides)))
    return judged


def _decide(summed: Floats, sides: Ints | None) -> Ints:
    """Choose the side first, so that one and two stars count together."""
    if sides is None:
        return np.asarray(summed.argmax(axis=1))
    negative, neutral, positive = (summed[:, sides == side].sum(axis=1) for side in (-1, 0, 1))
    # A clause is short, so a model is less sure of it than of a review, and leans to neutral.
    side = np.where(positive > negative, 1, -1) * (neutral <= _NEUTRAL_ABOVE * summed.sum(axis=1))
    return np.asarray(np.where(sides == side[:, None], summed, -1).argmax(axis=1))
