"""What changed between two periods, like for like and beyond chance.

Rows are compared only with rows of the same stratum, such as a product. In stratum s, the periods
have m and n reviews, of which a and b have the trait, such as being negative. With the weights of
Mantel and Haenszel (1959), w = m·n / (m + n):

    rate before = Σ w · a/m / Σ w,    rate after = Σ w · b/n / Σ w               (1)
    expected b  = Σ n · (a + b) / (m + n), if nothing changed                    (2)

The test is the G-test of Σ b against (2), with Yates's correction, since counts may be small.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import erfc, sqrt
from typing import Any

import numpy as np
from scipy.special import xlogy

from sentikit._support.types import Bools, Floats, Ints
from sentikit.data.names import RATING, words
from sentikit.insight.grouping import REVIEWED, Grouping
from sentikit.insight.reviews import Reviews

_LEVEL = 0.05  # Shared among all the comparisons of one kind (Bonferroni).
_RECENT = 0.25  # The recent periods are the fewest that hold this share of the reviews.
_VERDICT_WORDS = RATING | set(words("score recommended liked voted sentiment label"))


@dataclass(frozen=True)
class Shift:
    """A trait's rate before and after. `like_for_like` is (1), or None with no stratum in both."""

    rates: tuple[float, float]
    like_for_like: tuple[float, float] | None
    clear: bool
    mix: bool  # The rate moved, but mostly because the strata did.

    @property
    def rose(self) -> bool:
        """Whether the rate went up, like for like."""
        before, after = self.like_for_like or self.rates
        return after > before


@dataclass(frozen=True)
class Change:
    """How the negative share and each complaint moved, from some periods to the next."""

    before: tuple[str, ...]
    after: tuple[str, ...]
    share: Shift
    complaints: Mapping[str, Shift]

    @property
    def is_news(self) -> bool:
        """Whether the share or the mix clearly changed, or a complaint rose."""
        return self.share.clear or self.share.mix or bool(self.moved(up=True))

    def moved(self, *, up: bool) -> list[str]:
        """Name the complaints that clearly rose, or that clearly fell."""
        return [name for name, shift in self.complaints.items() if shift.clear and shift.rose == up]

    def to_dict(self) -> dict[str, Any]:
        """Return the change as JSON values."""
        return {
            "from": "..".join(dict.fromkeys([self.before[0], self.before[-1]])),
            "to": "..".join(dict.fromkeys([self.after[0], self.after[-1]])),
            "clear": self.share.clear,
            "mix": self.share.mix,
            "shares": list(self.share.rates),
            "like_for_like": self.share.like_for_like and list(self.share.like_for_like),
            "risers": self.moved(up=True),
            "fallers": self.moved(up=False),
        }


@dataclass(frozen=True, eq=False)
class Timeline:
    """The reviews that count, by period and stratum."""

    names: Sequence[str]  # Of the periods. A row whose `period` is past these has no date.
    period: Ints
    stratum: Ints
    watched: Bools  # Negative.
    written: Bools  # Has a text in which to complain.
    complainers: Mapping[str, Ints]

    def changes(self) -> tuple[list[Change], Change | None]:
        """Compare each period with the last; and the recent periods with as many before them."""
        sizes = np.bincount(self.period, minlength=len(self.names))[: len(self.names)]
        used = np.flatnonzero(sizes).tolist()
        if len(used) < 2:
            return [], None
        steps = [self._change([a], [b], len(used) - 1) for a, b in pairwise(used)]
        recent = 1 + int(np.searchsorted(np.cumsum(sizes[used][::-1]), _RECENT * sizes.sum()))
        recent = min(recent, len(used) // 2)
        return steps, self._change(used[-2 * recent : -recent], used[-recent:], 1)

    def rates(self, rows: Ints) -> dict[str, float]:
        """Return the share of each period's written reviews that are among `rows`."""
        sizes, counts = (
            np.bincount(self.period[own], minlength=len(self.names)).tolist()
            for own in (self.written, rows)
        )
        return {name: c / n for name, c, n in zip(self.names, counts, sizes, strict=False) if n}

    def _change(self, before: list[int], after: list[int], pairs: int) -> Change:
        rows = np.flatnonzero((self.period >= before[0]) & (self.period <= after[-1]))
        cell = 2 * np.unique(self.stratum[rows], return_inverse=True)[1]
        cell += self.period[rows] >= after[0]

        def table(trait: Bools) -> Floats:
            return np.bincount(cell, trait, cell.max() // 2 * 2 + 2).reshape(-1, 2).astype(float)

        everyone, written = table(np.ones(len(rows), bool)), table(self.written[rows])
        level = _LEVEL / pairs / max(len(self.complainers), 1)
        return Change(
            tuple(self.names[at] for at in before),
            tuple(self.names[at] for at in after),
            shift(table(self.watched[rows]), everyone, _LEVEL / pairs),
            {
                name: shift(table(np.isin(rows, own)), written, level)
                for name, own in self.complainers.items()
            },
        )


def is_verdict(grouping: Grouping, reviews: Reviews, watched: Bools) -> bool:
    """Whether a column says what the writers thought, as stars and "Would recommend" do.

    It must explain half the variance of `watched`, or a tenth if it is named like a verdict. That
    share is the adjusted R², since many small groups explain much by chance.
    """
    name = words(grouping.column)
    if reviews.rated and grouping.column == reviews.rated.column:
        return True
    if REVIEWED.intersection(name) and _VERDICT_WORDS.isdisjoint(name):
        return False
    group = np.unique(grouping.codes[reviews.rows], return_inverse=True)[1]
    rates = np.bincount(group, watched) / np.bincount(group)
    if len(rates) == len(group):
        return False
    within = ((watched - rates[group]) ** 2).sum() / (len(group) - len(rates))
    explained = 0.5 if _VERDICT_WORDS.isdisjoint(name) else 0.1
    return bool(within < (1 - explained) * watched.var(ddof=1))


def shift(counts: Floats, sizes: Floats, level: float) -> Shift:
    """Compare two periods. Both tables have a row for each stratum, and a column for each period.

    Two products keep their rates of 10% and 50%, but the second sells more:

    >>> moved = shift(np.array([[90, 10], [50, 450]]), np.array([[900, 100], [100, 900]]), 0.05)
    >>> moved.rates, moved.like_for_like, moved.clear, moved.mix
    ((0.14, 0.46), (0.3, 0.3), False, True)
    """
    pooled = counts.sum(axis=0, keepdims=True), sizes.sum(axis=0, keepdims=True)
    before, after = (pooled[0] / np.maximum(pooled[1], 1))[0].tolist()
    moved, shared = _p_value(*pooled) < level, sizes.min(axis=1) > 0
    if not shared.any():
        return Shift((before, after), None, clear=False, mix=moved)
    counts, sizes = counts[shared], sizes[shared]
    w = sizes.prod(axis=1) / sizes.sum(axis=1)
    same_before, same_after = (w @ (counts / sizes) / w.sum()).tolist()  # (1)
    clear = _p_value(counts, sizes) < level
    mix = moved and (same_after - same_before) / (after - before) < 0.5
    return Shift((before, after), (same_before, same_after), clear, mix and not clear)


def _p_value(counts: Floats, sizes: Floats) -> float:
    rate = counts.sum(axis=1) / np.maximum(sizes.sum(axis=1), 1)
    expected = np.array([rate @ sizes, (1 - rate) @ sizes])  # (2), for all four cells.
    excess = abs(counts[:, 1].sum() - expected[0, 1]) - 0.5
    if excess <= 0:
        return 1.0
    sign = np.sign(counts[:, 1].sum() - expected[0, 1])
    observed = expected + sign * excess * np.array([[-1, 1], [1, -1]])
    G = 2 * xlogy(observed, observed / expected).sum()
    return erfc(sqrt(G / 2))
