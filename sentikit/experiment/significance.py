"""Is the difference real? Compare models in pairs, on the same instances.

A win is an instance that a gets right and b gets wrong; a loss the reverse; a tie the rest.

    mcnemar      two-sided binomial at ½:  n = wins + losses,  k = min(wins, losses)         (1)
    sign         the Cambridge rule gives each side half of the ties, ⌈ties / 2⌉             (2)
    permutation  swap the two answers on each instance with probability ½, and count how
                 often the metric then differs by as much as it does                         (3)
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np
from scipy.special import bdtr

from sentikit._support.progress import track
from sentikit._support.types import Array, Bools, Floats, Ints
from sentikit.experiment.plan import Plan
from sentikit.experiment.predictions import Predictions
from sentikit.experiment.scores import one_hot
from sentikit.learners.metrics import macro_f1, merit, require_numbers

LEVEL = 0.05
PERMUTATIONS = 9_999
MOST_PAIRS = 400  # Past 500, Holm's method would lift the least permutation p above LEVEL.
_AT_ONCE = 101


@dataclass(frozen=True)
class Comparison:
    """Two models, by their ids. `p_adjusted` allows for the other pairs, by Holm's method."""

    a: str
    b: str
    test: str
    wins: int
    losses: int
    ties: int
    p: float
    p_adjusted: float


@dataclass(frozen=True, eq=False)
class Standings:
    """The models by one metric, and which differences are significant."""

    merits: dict[str, float]  # By id. Higher is better, so an error is negated.
    baseline: str
    comparisons: list[Comparison]

    @property
    def ranked(self) -> list[str]:
        """The ids, best first. The first may be ahead by luck."""
        return sorted(self.merits, key=lambda id: -self.merits[id])

    @property
    def contenders(self) -> list[str]:
        """The ids that the first is not shown to beat."""
        leader, *others = self.ranked
        return [id for id in others if not self.beats(leader, id)]

    @property
    def winner(self) -> str | None:
        """The id that beats every other, if there is one."""
        return None if self.contenders or len(self.merits) == 1 else self.ranked[0]

    def between(self, a: str, b: str) -> Comparison | None:
        """Return the test of two models. In a large grid, not every pair has one."""
        return self._by_pair.get(frozenset((a, b)))

    def beats(self, a: str, b: str) -> bool:
        """Whether the test supports saying that `a` is better than `b`."""
        pair = self.between(a, b)
        if pair is None or pair.p_adjusted >= LEVEL or self.merits[a] <= self.merits[b]:
            return False
        return pair.test == "permutation" or (pair.wins > pair.losses) == (pair.a == a)

    @cached_property
    def _by_pair(self) -> dict[frozenset[str], Comparison]:
        return {frozenset((pair.a, pair.b)): pair for pair in self.comparisons}


def rank_models(
    models: Sequence[Predictions], truth: Array, labels: Sequence[str], counted: Ints, plan: Plan
) -> Standings:
    """Score `models` by the plan's metric, and test the differences on the `counted` rows."""
    metric = plan.ranked_by
    merits = {
        each.id: float(each.correct(truth).mean())
        if metric == "accuracy"
        else merit(metric, each.predicted, truth, labels)
        for each in models
    }
    baseline = next(each.id for each in models if each.traits.is_baseline)
    anchors = max(merits, key=merits.__getitem__), baseline
    once = [replace(each, predicted=each.predicted[counted]) for each in models]
    comparisons = compare(once, truth[counted], labels, plan.test, plan.seed, anchors, metric)
    return Standings(merits, baseline, comparisons)


def compare(
    models: Sequence[Predictions], truth: Array, labels: Sequence[str], test: str, seed: int,
    anchors: Collection[str] = (), metric: str = "macro-f1",
) -> list[Comparison]:  # fmt: skip
    """Compare every pair; or if they are too many, those that hold one of the ids in `anchors`."""
    right = {each.id: each.correct(truth) for each in models}
    pairs, rows, p_values = list(combinations(models, 2)), [], []
    if len(pairs) > MOST_PAIRS:
        pairs = [(a, b) for a, b in pairs if a.id in anchors or b.id in anchors]
    for a, b in track(pairs, "Comparing pairs", len(pairs)):
        lead = right[a.id].astype(np.int8) - right[b.id]
        wins, losses, ties = (int(np.count_nonzero(lead == side)) for side in (1, -1, 0))
        rows.append((a.id, b.id, test, wins, losses, ties))
        if test != "permutation":
            p_values.append(binomial_test(wins, losses, ties if test == "sign" else 0))
        elif metric == "macro-f1":
            tables = (one_hot(y, len(labels)) for y in (truth, a.predicted, b.predicted))
            p_values.append(permutation_test(*tables, seed=seed))
        elif metric == "mae":
            values = require_numbers(labels)
            errors = [abs(values[each.predicted] - values[truth]) for each in (a, b)]
            p_values.append(_permute_differences(errors[0] - errors[1], seed))
        else:
            p_values.append(_permute_differences(lead, seed))
    adjusted = holm(np.array(p_values)).tolist()
    return [Comparison(*row, p, q) for row, p, q in zip(rows, p_values, adjusted, strict=True)]


def binomial_test(wins: int, losses: int, ties: int = 0) -> float:
    """Return p by (1), or by (2) if there are `ties` to share.

    >>> round(binomial_test(5, 0), 4)  # 2 · (½)⁵
    0.0625
    """
    half = -(-ties // 2)
    return min(1.0, 2 * float(bdtr(half + min(wins, losses), 2 * half + wins + losses, 0.5)))


def permutation_test(actual: Bools, a: Bools, b: Bools, *, seed: int) -> float:
    """Return p by (3), from tables of which classes each instance has and is given."""

    def tallies(said: Bools) -> Array:  # Hits and answers: all that F1 needs of a model.
        return np.hstack([said & actual, said]).astype(np.int8)

    def score(totals: Floats) -> Floats:
        hits, answers = np.split(totals, 2, axis=-1)
        return macro_f1(hits, answers + actual.sum(axis=0))

    # Instances whose swap changes the tallies alike are one kind, and are swapped in one draw.
    of_a, of_b = tallies(a), tallies(b)
    kinds, counts = np.unique((of_b - of_a)[(a != b).any(axis=1)], axis=0, return_counts=True)
    total_a, total_b = of_a.sum(axis=0, dtype=float), of_b.sum(axis=0, dtype=float)
    observed = abs(score(total_a) - score(total_b))
    rng, changes, as_large = np.random.default_rng(seed), kinds.astype(float), 0
    for _ in range(PERMUTATIONS // _AT_ONCE):
        moved = rng.binomial(counts, 0.5, (_AT_ONCE, len(counts))) @ changes
        gaps = abs(score(total_a + moved) - score(total_b - moved))
        as_large += int(np.count_nonzero(gaps >= observed - 1e-12))
    return (as_large + 1) / (PERMUTATIONS + 1)


def _permute_differences(differences: Array, seed: int) -> float:
    """Return p by (3) for a metric that is a mean over instances: a swap negates a difference."""
    sizes, counts = np.unique(abs(differences).astype(float), return_counts=True)
    kept = np.random.default_rng(seed).binomial(counts, 0.5, (PERMUTATIONS, len(counts)))
    as_large = abs((2 * kept - counts) @ sizes) >= abs(differences.sum()) - 1e-9
    return (int(as_large.sum()) + 1) / (PERMUTATIONS + 1)


def holm(p: Floats) -> Floats:
    """Multiply the i-th smallest of m p-values by m − i + 1, keeping their order.

    >>> holm(np.array([0.01, 0.04, 0.03])).round(2).tolist()
    [0.03, 0.06, 0.06]
    """
    order = np.argsort(p, kind="stable")
    stepped = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(stepped, 1)[np.argsort(order)]
