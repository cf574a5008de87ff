"""Is the difference real? Compare models in pairs, on the same instances.

A win is an instance that a gets right and b gets wrong; a loss the reverse; a tie the rest.

    mcnemar      two-sided binomial at ½:  n = wins + losses,  k = min(wins, losses)         (1)
    sign         the Cambridge rule gives each side half of the ties, ⌈ties / 2⌉             (2)
    permutation  swap the two answers on each instance with probability ½, and count how
                 often the metric then differs by as much as it does                         (3)
"""

from collections.abc import Sequence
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
# Each test's name, and what it does.
TESTS = {
    "mcnemar": ("exact McNemar test", "counts the instances that only one of the two gets right"),
    "sign": ("sign test", "counts each one's wins, and gives each half of the ties"),
    "permutation": ("permutation test", f"swaps their answers at random, {PERMUTATIONS:,} times"),
}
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
        """Return the test of `a` against `b`. In a large grid, not every pair has one."""
        if pair := self._by_pair.get((b, a)):
            return replace(pair, a=a, b=b, wins=pair.losses, losses=pair.wins)
        return self._by_pair.get((a, b))

    def beats(self, a: str, b: str) -> bool:
        """Whether the test supports saying that `a` is better than `b`."""
        pair = self.between(a, b)
        if pair is None or pair.p_adjusted >= LEVEL or self.merits[a] <= self.merits[b]:
            return False
        return pair.test == "permutation" or pair.wins > pair.losses

    @cached_property
    def _by_pair(self) -> dict[tuple[str, str], Comparison]:
        return {(pair.a, pair.b): pair for pair in self.comparisons}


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
    pairs = list(combinations(merits, 2))
    if len(pairs) > MOST_PAIRS:
        anchors = {max(merits, key=merits.__getitem__), baseline}
        pairs = [pair for pair in pairs if anchors.intersection(pair)]
    truth = truth[counted]
    once = {each.id: replace(each, predicted=each.predicted[counted]) for each in models}
    tests = [
        compare(once[a], once[b], truth, labels, plan)
        for a, b in track(pairs, "Comparing pairs", len(pairs))
    ]
    adjusted = holm(np.array([test.p for test in tests])).tolist()
    tests = [replace(test, p_adjusted=p) for test, p in zip(tests, adjusted, strict=True)]
    return Standings(merits, baseline, tests)


def compare(
    a: Predictions, b: Predictions, truth: Array, labels: Sequence[str], plan: Plan
) -> Comparison:
    """Test the difference between two models, as if they were the only pair."""
    lead = a.correct(truth).astype(np.int8) - b.correct(truth)
    wins, losses, ties = (int(np.count_nonzero(lead == side)) for side in (1, -1, 0))
    if plan.test != "permutation":
        p = binomial_test(wins, losses, ties if plan.test == "sign" else 0)
    elif plan.ranked_by == "macro-f1":
        tables = (one_hot(y, len(labels)) for y in (truth, a.predicted, b.predicted))
        p = permutation_test(*tables, seed=plan.seed)
    elif plan.ranked_by == "mae":
        values = require_numbers(labels)
        errors = [abs(values[each.predicted] - values[truth]) for each in (a, b)]
        p = _permute_differences(errors[0] - errors[1], plan.seed)
    else:
        p = _permute_differences(lead, plan.seed)
    return Comparison(a.id, b.id, plan.test, wins, losses, ties, p, p_adjusted=p)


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
