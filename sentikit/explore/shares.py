"""The share of each class, with Wilson's (1927) 95% interval.

For a share p of n rows, the interval is

    (p + z²/2n ± z · √(p(1 − p)/n + z²/4n²)) / (1 + z²/n)                      (1)
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from sentikit._types import Array, Floats, Ints

Z = 1.959963984540054


@dataclass(frozen=True)
class Share:
    """One class in some rows. `count` is the model's, even where checked rows correct `share`."""

    count: int
    share: float
    low: float
    high: float


Shares: TypeAlias = Mapping[str, Share]


def wilson(p: Floats, n: Array) -> tuple[Floats, Floats]:
    """Return the ends of (1). With no rows they are 0 and 1.

    >>> np.round(wilson(np.array(81 / 263), np.array(263)), 4).tolist()  # Newcombe (1998).
    [0.2553, 0.3662]
    """
    centre, spread = n * p + Z**2 / 2, Z * np.sqrt(n * p * (1 - p) + Z**2 / 4)
    low, high = (centre - spread) / (n + Z**2), (centre + spread) / (n + Z**2)
    return np.clip(low, 0, p), np.clip(high, p, 1)


def counted_shares(labels: Sequence[str], counts: Ints) -> list[Shares]:
    """Return the shares of each row of `counts`, which has a column for each of `labels`."""
    n = counts.sum(axis=1, keepdims=True)
    p = counts / np.maximum(n, 1)
    return as_shares(labels, counts, p, *wilson(p, n))


def as_shares(labels: Sequence[str], *tables: Array) -> list[Shares]:
    """Turn tables of counts, shares, lows and highs into the shares of each of their rows."""
    rows = zip(*(table.tolist() for table in tables), strict=True)
    return [dict(zip(labels, map(Share, *row), strict=True)) for row in rows]


def shares_dict(shares: Shares) -> dict[str, dict[str, float]]:
    """Return `shares` as JSON values."""
    return {label: dict(vars(share)) for label, share in shares.items()}
