"""The share of each class."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from sentikit._support.types import Array, Ints


@dataclass(frozen=True)
class Share:
    """One class in some rows. `count` is the model's, even where checked rows correct `share`.

    `low` and `high` bound a 95% interval. They are None if nothing measures the model's error.
    """

    count: int
    share: float
    low: float | None = None
    high: float | None = None


Shares: TypeAlias = Mapping[str, Share]


def counted_shares(labels: Sequence[str], counts: Ints) -> list[Shares]:
    """Return the shares of each row of `counts`, which has a column for each of `labels`."""
    n = counts.sum(axis=1, keepdims=True)
    return as_shares(labels, counts, counts / np.maximum(n, 1))


def as_shares(labels: Sequence[str], *tables: Array) -> list[Shares]:
    """Turn tables of counts, shares, lows and highs into the shares of each of their rows."""
    rows = zip(*(table.tolist() for table in tables), strict=True)
    return [dict(zip(labels, map(Share, *row), strict=True)) for row in rows]


def shares_dict(shares: Shares) -> dict[str, dict[str, float | None]]:
    """Return `shares` as JSON values."""
    return {label: dict(vars(share)) for label, share in shares.items()}
