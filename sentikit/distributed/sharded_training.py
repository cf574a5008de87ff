"""A training set whose rows stay on the workers. It gives learners counts and gradient sums."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import TypeAlias

import numpy as np

from sentikit._support import csr
from sentikit._support.types import Array, Floats, Ints, Matrix
from sentikit.classifiers import lbfgs
from sentikit.classifiers.base import Epochs, Loss, SummedExamples
from sentikit.distributed.cluster import Future, Workers
from sentikit.distributed.counted import (
    Counted,
    Packed,
    Part,
    Selection,
    Tally,
    collect,
    sum_buckets,
)
from sentikit.features.chain import Features, without_empty_columns
from sentikit.features.settings import FeatureSettings
from sentikit.features.steps import Keep
from sentikit.features.terms import terms_from_frequency
from sentikit.learners.classifier import SummedTraining
from sentikit.text.vocabulary import Vocabulary

Sum: TypeAlias = tuple[float, Floats]  # A number, and an array with the shape of θ.
Weighed: TypeAlias = Callable[[Matrix, Ints], Matrix] | None

_ROUGH_TOLERANCE = 100  # A rough fit multiplies its tolerance by this.


@dataclass(frozen=True, eq=False)
class ShardedTraining(SummedTraining):
    """The rows of some `parts`. `labelled` and `y` hold only those that the client has listed.

    A `rough` fit stops early, and adds its weights to `starts`. The next fit starts from those.
    """

    cluster: Workers
    parts: Callable[[FeatureSettings], list[Part]]
    class_sizes: Ints
    rough: bool = False
    starts: list[tuple[Vocabulary, Floats]] = field(default_factory=list)

    def sizes(self) -> Ints:
        return self.class_sizes

    def features(self, settings: FeatureSettings) -> tuple[Features, Tally]:
        """Learn the features. Also return the counts of those that reach the model."""
        cluster, sizes = self.cluster, self.class_sizes
        add_up = partial(sum_buckets, cluster, self.parts(settings), len(sizes))
        buckets = self.labelled.cache.get((settings.tokeniser, settings.ngrams), add_up)
        tally = collect(cluster, buckets, settings, sizes)
        terms = terms_from_frequency(tally.vocabulary, tally.frequency, int(sizes.sum()), settings)
        if settings.keep is None or settings.keep >= terms.width:
            return Features(terms), tally
        best = tally.best(settings, sizes)
        return Features(terms, (Keep(best),)), tally.subset(best)

    def examples(self, settings: FeatureSettings) -> tuple[Features, SummedExamples]:
        (features, tally), n = self.features(settings), len(self.classes)
        X = csr.build(np.zeros(0), np.zeros(0, int), np.zeros(n + 1, int), len(tally.vocabulary))
        one_each = X, np.arange(n), self.classes, self.class_sizes.astype(float)
        return features, _Examples(
            *one_each, train=self, settings=settings, features=features, tally=tally
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class _Examples(SummedExamples):
    train: ShardedTraining
    settings: FeatureSettings
    features: Features
    tally: Tally

    def class_sums(self, *, of_presence: bool = False) -> Floats:
        if of_presence or self.settings.weight == "presence":
            return self.tally.documents.astype(float)
        shape = self.X.shape[1] + 1, len(self.y)
        sums = self._adder(_class_sums, self.y, self.weights)(np.zeros(shape))[1]
        return np.ascontiguousarray(sums[:-1].T)

    def minimise(
        self,
        loss: Loss,
        y: Array,
        costs: Floats,
        n_columns: int,
        tol: float,
        epochs: Epochs,
        *,
        penalise_bias: bool = False,
        weighed: Weighed = None,
    ) -> Floats:
        train, terms, costs = self.train, self.tally.vocabulary, costs / self.weights
        start = np.zeros((len(terms) + 1, n_columns))
        if train.starts and not train.rough:
            known, theta = train.starts.pop(0)
            places = known.places_of(terms)
            start[np.append(places >= 0, True)] = theta[np.append(places[places >= 0], -1)]
        moments = self._adder(_moments, y, costs, weighed)(np.zeros((len(start), 2)))[1]
        total = self._adder(loss, y, costs, weighed)
        tol *= _ROUGH_TOLERANCE if train.rough else 1
        theta = lbfgs.minimise(total, moments, start, tol, epochs, penalise_bias)
        if train.rough:
            train.starts.append((terms, theta))
        return theta

    def _adder(
        self, loss: Loss, y: Array, costs: Floats, weighed: Weighed = None
    ) -> Callable[[Floats], Sum]:
        """Return a function of θ that adds up `loss` on each worker, and then across them."""
        cluster, blocks = self.train.cluster, self._blocks
        shared = cluster.share(weighed)

        def add_up(theta: Floats) -> Sum:
            given, by_worker = (loss, y, costs, shared, cluster.share(theta)), []
            for groups in cluster.neighbours(blocks):
                sums = [cluster.submit(_sum, *given, [blocks[at] for at in own]) for own in groups]
                by_worker.append(cluster.reduce(_add, sums))
            total: Sum = cluster.reduce(_add, by_worker).result()
            return total

        return add_up

    @cached_property
    def _blocks(self) -> list[Future]:
        train, shared = self.train, self.train.cluster.share(self.features)
        blocks = [train.cluster.submit(_encode, *own, shared) for own in train.parts(self.settings)]
        train.cluster.wait(blocks, "Weighing partitions")
        return blocks


@dataclass(frozen=True, eq=False)
class _Block:
    """A partition's matrix. It has only the `columns` that it uses, so the others cost nothing."""

    columns: Ints
    X: Packed
    y: Ints

    def __sizeof__(self) -> int:
        return self.columns.nbytes + self.X.__sizeof__() + self.y.nbytes


def _encode(counted: Counted, selection: Selection, features: Features) -> _Block:
    rows = counted.rows(selection)
    columns, X = without_empty_columns(features.transform(rows))
    return _Block(columns.astype(np.int32), Packed.of(X), rows.corpus.y[rows.rows].astype(np.int16))


def _sum(
    loss: Loss, y: Array, costs: Floats, weighed: Weighed, theta: Floats, blocks: list[_Block]
) -> Sum:
    value, total = 0.0, np.zeros(theta.shape)
    for block in (block for block in blocks if len(block.y)):
        X, own = block.X.matrix(np.float64), np.append(block.columns, -1)
        X = X if weighed is None else weighed(X, block.columns)
        part = loss(X, y[block.y], costs[block.y], theta[own])
        value += part[0]
        total[own] += part[1]
    return value, total


def _add(sums: list[Sum]) -> Sum:
    return sum(value for value, _ in sums), sum((array for _, array in sums[1:]), sums[0][1])


def _moments(X: Matrix, y: Array, costs: Floats, theta: Floats) -> Sum:
    return 0.0, lbfgs.moments(X, costs)


def _class_sums(X: Matrix, y: Ints, costs: Floats, theta: Floats) -> Sum:
    return 0.0, np.pad(csr.group_sums(X, y, theta.shape[1]).T, ((0, 1), (0, 0)))
