"""Judge each mention of a topic by its clause, and each review by its mentions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from sentikit._support.types import Bools, Floats, Ints
from sentikit.insight.topics.clauses import Clauses, distinct
from sentikit.insight.topics.discovery import Subject
from sentikit.insight.topics.words import Role
from sentikit.model.model import Model

_SURELY_NEUTRAL = 0.8  # The probability above which any clause is neutral.
_CLEAR_LEAD = 0.1  # The gap in probability between negative and positive that shows an opinion.
_FAINT_PRAISE = 0.2  # The part of a vague opinion's neutral probability that counts as negative.
_ODDS_REMOVED = 1 / 3  # A power of the training odds. At 1, every clause would be a complaint.
_OPINION_ROLES = (Role.OPINION, Role.QUALITY, Role.NEGATOR, Role.DEGREE, Role.FAULT)


@dataclass(frozen=True, eq=False)
class Mentions:
    """Where one subject is mentioned, and what each review that mentions it thinks of it."""

    subject: Subject
    starts: Ints  # The first token of each mention.
    ends: Ints  # The token after it.
    clauses: Ints  # The distinct clauses that hold a mention.
    probabilities: Floats  # A row for each of `clauses`.
    reviews: Ints  # The distinct reviews.
    labels: Ints  # The class of each of `reviews`, on this subject.


def judge(
    clauses: Clauses, subjects: Sequence[Subject], model: Model, sides: Ints | None,
    jobs: int | None = None,
) -> list[Mentions]:  # fmt: skip
    """Label the mentions of all `subjects`. The model reads each clause once."""
    if not subjects:
        return []
    spans = [_spans(clauses, subject) for subject in subjects]
    holding = [distinct(clauses.clause[starts]) for starts, _ in spans]
    needed = np.zeros(len(clauses.starts), np.bool_)
    for own in holding:
        needed[own] = True
    row = np.cumsum(needed) - 1
    P = model.answer(clauses.texts(np.flatnonzero(needed)), abstain=0, jobs=jobs).probabilities
    if sides is not None:
        P = _rebalanced(P, sides, model)
    if sides is not None and (sides == 0).any():
        vague = clauses.holding(Role.OPINION, Role.COPULA) & ~clauses.holding(Role.QUALITY)
        P = _taking_sides(P, sides, clauses.holding(*_OPINION_ROLES)[needed], vague[needed])

    judged = []
    for subject, (starts, ends), own in zip(subjects, spans, holding, strict=True):
        reviews, review = np.unique(clauses.review[own], return_inverse=True)
        summed = np.zeros((len(reviews), len(model.labels)))
        np.add.at(summed, review, P[row[own]])
        labels = _decide(summed, sides)
        judged.append(Mentions(subject, starts, ends, own, P[row[own]], reviews, labels))
    return judged


def _rebalanced(P: Floats, sides: Ints, model: Model) -> Floats:
    """Partly undo unequal training classes: a model that saw mostly praise finds it anywhere."""
    trained_on = model.about.get("trained_on")
    counts = trained_on.get("classes") if isinstance(trained_on, Mapping) else None
    if not isinstance(counts, Mapping):
        return P
    sizes = np.array([counts.get(label, 0) + 1 for label in model.labels])
    odds = (sizes[sides > 0].sum() / sizes[sides < 0].sum()) ** _ODDS_REMOVED
    P = P * odds ** (-sides / 2)
    return np.asarray(P / P.sum(axis=1, keepdims=True))


def _taking_sides(P: Floats, sides: Ints, opinion: Bools, vague: Bools) -> Floats:
    """Decide whether each clause is neutral, and set the probabilities that disagree to 0.

    A model leans to neutral on anything as short as a clause. So a clause is neutral only if the
    model is nearly sure, or if it has no word of `opinion` and neither side has a clear lead.
    A `vague`, lukewarm opinion, such as "the food was average", is closer to blame than to praise.
    """
    lukewarm = P[:, sides == 0].sum(axis=1)
    neutral = (lukewarm > _SURELY_NEUTRAL) | (~opinion & (abs(P @ sides) < _CLEAR_LEAD))
    mildest_blame = np.flatnonzero(sides < 0)[-1]
    P = P.copy()
    P[:, mildest_blame] += _FAINT_PRAISE * lukewarm * vague
    return np.asarray(P * ((sides == 0) == neutral[:, None]))


def _spans(clauses: Clauses, subject: Subject) -> Ints:
    """Return two rows: where each mention starts, and where it ends."""
    found = [clauses.find(phrase) + np.array([[0], [len(phrase)]]) for phrase in subject.phrases]
    return np.hstack([np.empty((2, 0), np.int64), *found])


def _decide(summed: Floats, sides: Ints | None) -> Ints:
    """Choose the side first, so that one and two stars count together. Any opinion beats none."""
    if sides is None:
        return np.asarray(summed.argmax(axis=1))
    negative, positive = (summed[:, sides == side].sum(axis=1) for side in (-1, 1))
    side = np.where(positive > negative, 1, -1) * (negative + positive > 0)
    return np.asarray(np.where(sides == side[:, None], summed, -1).argmax(axis=1))
