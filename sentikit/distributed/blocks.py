"""The feature matrix, in blocks of rows that stay on the workers; and sums over all its rows."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from sentikit._support import csr
from sentikit._support.types import Floats, Ints, Matrix
from sentikit.classifiers.nbsvm import weigh
from sentikit.distributed.cluster import Future, Workers
from sentikit.distributed.counted import Counted, Packed
from sentikit.distributed.labelling import Labelling
from sentikit.features.chain import Features

Sum: TypeAlias = tuple[float, Floats]  # A number, and an array with the shape of θ.
Summand: TypeAlias = Callable[[Matrix, Ints, Floats], Sum]  # Of X, y and θ.


@dataclass(frozen=True, eq=False)
class Block:
    """A partition's rows, over only the features that it has: its cost ignores all the others."""

    features: Ints
    X: Packed
    y: Ints

    def __sizeof__(self) -> int:
        return self.features.nbytes + self.X.__sizeof__() + self.y.nbytes


@dataclass(frozen=True, eq=False)
class Blocks:
    """All the training rows. With `ratios` r, each row x counts as NBSVM's r ∘ x."""

    cluster: Workers
    futures: list[Future]
    ratios: Future = None
    normalise: bool = False

    def sum(self, summand: Summand, theta: Floats) -> Sum:
        """Add `summand` up on each worker, then across them. θ has a last row for the bias."""
        cluster = self.cluster
        given = summand, cluster.share(theta), self.ratios, self.normalise
        by_worker = [
            cluster.reduce(_add, [cluster.submit(_sum_rows, group, *given) for group in groups])
            for groups in cluster.neighbours(self.futures)
        ]
        total: Sum = cluster.reduce(_add, by_worker).result()
        return total


def encode(counted: Counted, features: Features, labelling: Labelling, hold_out: bool) -> Block:
    """Turn a partition's labelled rows into features."""
    y, held = labelling.of(counted)
    rows = np.flatnonzero((y >= 0) & ~(held & hold_out))
    X = features.transform(counted.rows(rows))
    used = np.zeros(X.shape[1], np.bool_)
    used[X.indices] = True
    own = np.flatnonzero(used).astype(np.int32)
    X = csr.take(X, np.arange(len(rows)), np.cumsum(used, dtype=np.int32) - 1, len(own))
    return Block(own, Packed.of(X), y[rows].astype(np.int16))


def _sum_rows(
    group: list[Block], summand: Summand, theta: Floats, ratios: Floats | None, normalise: bool
) -> Sum:
    value, total = 0.0, np.zeros(theta.shape)
    for block in (block for block in group if len(block.y)):
        X, own = block.X.matrix(np.float64), np.append(block.features, -1)
        if ratios is not None:
            X = weigh(X, ratios[block.features], normalise=normalise)
        part = summand(X, block.y, theta[own])
        value += part[0]
        total[own] += part[1]
    return value, total


def _add(sums: list[Sum]) -> Sum:
    return sum(value for value, _ in sums), sum((array for _, array in sums[1:]), sums[0][1])
