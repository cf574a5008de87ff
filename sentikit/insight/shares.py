"""The share of each class in each group of reviews, with its 95% interval.

Rows that a person checked correct the model's shares by prediction-powered inference (Angelopoulos
et al. 2023), with the weight that PPI++ tunes (Angelopoulos, Duchi and Zrnic 2023). For one class,
y is 1 where the person chose it and f is the model's probability of it. Of N rows, n are checked:

    β     = cov(y, f) / var(f), over the checked rows                          (1)
    share = mean_n(y) + β · (mean_N(f) − mean_n(f))                            (2)
    var   = var_n(y − βf) · (1/n − 1/N) + share · (1 − share) / N              (3)

PPI++'s λ is β · (N − n) / N. Its normal interval is too short for a small share, so we give
Wilson's, for the size of a simple sample that has the variance (3): share · (1 − share) / var.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from sentikit._support.types import Array, Floats, Ints
from sentikit.insight.grouping import Grouping, combinations
from sentikit.insight.reviews import Reviews
from sentikit.learners.metrics import wilson

ENOUGH = 30  # A group needs this many checked rows to get its own correction.
_UNSEEN_ERRORS = 1.0  # Added to the squared errors in (3): a small sample may happen to have none.
_MAIN_COMPLAINTS = 3


@dataclass(frozen=True)
class Share:
    """One class in some rows. `count` is the model's, even where checked rows correct `share`.

    `low` and `high` bound a 95% interval. They are None if nothing measures the model's error.
    """

    count: int
    share: float
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class Group:
    """The reviews that have the values `by`, of which a person `checked` some."""

    by: dict[str, str]
    instances: int
    checked: int
    shares: Mapping[str, Share]
    complaints: dict[str, int]  # The commonest, with counts.
    mean_rating: float | None

    def to_dict(self) -> dict[str, Any]:
        """Return the group as JSON values."""
        return {**vars(self), "shares": {c: dict(vars(s)) for c, s in self.shares.items()}}


@dataclass(frozen=True, eq=False)
class Breakdown(Grouping):
    """A grouping, and the figures for each of its values that some review has."""

    groups: Sequence[Group]


def find_groups(
    reviews: Reviews, groupings: Sequence[Grouping], complainers: Mapping[str, Ints]
) -> list[Group]:
    """Return a group for each combination of values that occurs; with no `groupings`, one."""
    group, first = combinations(groupings, reviews.rows)
    counts = sums(np.eye(len(reviews.classes))[reviews.given], group).astype(np.int64)
    figures = [table.tolist() for table in (counts, *_shares(reviews, counts, group))]
    checked = group[:0] if reviews.checks is None else group[reviews.checks >= 0]
    n_checked = np.bincount(checked, minlength=len(first)).tolist()
    complaints, means = _main_complaints(complainers, group), _mean_ratings(reviews.ratings, group)
    groups = []
    for at, row in enumerate(first.tolist()):
        by = {each.column: each.values[each.codes[row]] for each in groupings}
        own = [table[at] for table in figures]
        shares = dict(zip(reviews.classes, map(Share, *own), strict=True))
        groups.append(Group(by, sum(own[0]), n_checked[at], shares, complaints[at], means.get(at)))
    return groups


def _shares(reviews: Reviews, counts: Ints, group: Ints) -> tuple[Floats, ...]:
    """Return each class's share in each group; and its low and high, if anything measures them."""
    if reviews.checks is not None:
        f = reviews.answers.probabilities[reviews.rows]
        f = np.pad(f, ((0, 0), (0, len(reviews.classes) - f.shape[1])))  # For an added neutral.
        return corrected_shares(f, reviews.checks, group)
    n = counts.sum(axis=1, keepdims=True)
    if reviews.doubt is None:
        return (counts / n,)
    low, high = wilson(counts / n, n)
    doubt = sums(reviews.doubt, group) / n  # At worst, the model's mistakes all go one way.
    return counts / n, np.maximum(low - doubt, 0), np.minimum(high + doubt, 1)


def corrected_shares(f: Floats, checks: Ints, group: Ints) -> tuple[Floats, Floats, Floats]:
    """Return the share, low and high of each class in each group. An unchecked row has −1.

    A group's interval rests on its own checked rows, so with none it is 0 to 1. With few, it
    keeps the model's share, moved only as far as that interval requires: the model may err
    quite differently in it than in other groups.
    """
    one_hot, rows = np.eye(f.shape[1]), np.flatnonzero(checks >= 0)
    y, own, N = one_hot[checks[rows]], group[rows], np.bincount(group)[:, None]
    n = np.bincount(own, minlength=len(N))[:, None]
    centred = f[rows] - f[rows].mean(axis=0)
    beta = (y * centred).sum(axis=0) / np.maximum((centred**2).sum(axis=0), 1e-12)  # (1)
    beta = np.clip(beta, 0, 2)  # A handful of rows can give it any value.
    errors = y - beta * f[rows]
    bias = sums(errors, own, len(N)) / np.maximum(n, 1)
    share = np.clip(beta * sums(f, group) / N + bias, 0, 1)  # (2)

    squares = sums((errors - bias[own]) ** 2, own, len(N)) + _UNSEEN_ERRORS
    spread = (share * n + 1) * ((1 - share) * n + 1) / (n + 2) ** 2  # Never 0.
    sampled = squares / np.maximum(n - 1, 1) * (1 / np.maximum(n, 1) - 1 / N)
    effective_n = np.clip(spread / (sampled + spread / N), n, N)  # (3)
    low, high = wilson(share, np.where(n < ENOUGH, n, effective_n))

    counted = sums(one_hot[f.argmax(axis=1)], group) / N
    few_checked = (n < ENOUGH) & (n < N) & (len(N) > 1)
    share = np.where(few_checked, np.clip(counted, low, high), share)
    share /= share.sum(axis=1, keepdims=True)
    return share, np.minimum(low, share), np.maximum(high, share)


def _main_complaints(complainers: Mapping[str, Ints], group: Ints) -> list[dict[str, int]]:
    """Return the complaints that each group makes most, if it does so more than once."""
    found: list[Counter[str]] = [Counter() for _ in range(group.max() + 1)]
    for name, rows in complainers.items():
        counts = np.bincount(group[rows])
        for at in np.flatnonzero(counts > 1).tolist():
            found[at][name] = int(counts[at])
    return [dict(counts.most_common(_MAIN_COMPLAINTS)) for counts in found]


def _mean_ratings(ratings: Floats | None, group: Ints) -> dict[int, float]:
    """Return the mean rating of each group that has any."""
    if ratings is None:
        return {}
    totals = sums(np.column_stack([np.nan_to_num(ratings), np.isfinite(ratings)]), group)
    return {at: total / rated for at, (total, rated) in enumerate(totals.tolist()) if rated}


def sums(values: Array, group: Ints, groups: int = 0) -> Floats:
    """Add up the rows of `values` within each group."""
    return np.column_stack([np.bincount(group, column, groups) for column in values.T])
