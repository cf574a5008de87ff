"""Divide rows into folds, and sample them by class.

The copies of a text share a fold, as do the rows of a group. Rows that must stay together are a
unit, and a row's unit is given as the place of its first row.
"""

from dataclasses import replace
from typing import Literal

import numpy as np

from sentikit._support.types import Array, Ints
from sentikit.features.corpus import Corpus, TrainingSet
from sentikit.features.duplicates import copies_of

_ENOUGH_UNITS = 10


def make_folds(
    y: Array, n_folds: int, seed: int, units: Array | None = None,
    kind: Literal["stratified", "shuffled", "dealt"] = "stratified",
) -> Ints:  # fmt: skip
    """Return each row's fold. Rows with the same value in `units` go where their first row goes.

    "stratified" and "shuffled" folds equal those of scikit-learn's `StratifiedKFold` and `KFold`
    with shuffling. "dealt" folds are stratified too, and also spread the largest units.
    """
    units = np.arange(len(y)) if units is None else first_places(units)
    first, unit, sizes = np.unique(units, return_inverse=True, return_counts=True)
    classes, fold = strata(y[first]), np.empty(len(first), np.int64)
    in_turn = np.arange(len(first)) % n_folds
    if kind == "dealt":
        shuffled = np.random.default_rng(seed).permutation(len(first))
        fold[shuffled[np.lexsort((-sizes[shuffled], classes[shuffled]))]] = in_turn
    elif kind == "shuffled":
        fold[np.random.RandomState(seed).permutation(len(first))] = np.sort(in_turn)
    else:
        random, classes = np.random.RandomState(seed), first_places(classes)
        in_order = np.sort(classes)
        for c in np.unique(classes):
            fold[classes == c] = random.permutation(np.sort(in_turn[in_order == c]))
    return fold[unit]


def testable_folds(y: Array, n_folds: int, seed: int, units: Ints) -> Ints:
    """Return each row's fold; or −1 if holding it out would leave no training row of its class."""
    fold, classes = make_folds(y, n_folds, seed, units, "dealt"), strata(y)
    in_several_folds = classes[fold != fold[first_places(classes)]]
    fold[np.isin(units, units[~np.isin(classes, in_several_folds)])] = -1
    return fold


def inner_folds(train: TrainingSet, n_folds: int, seed: int) -> list[tuple[Ints, Ints]]:
    """Return (training, held-out) places. Of several copies, only the first is scored."""
    corpus, rows = train.labelled.corpus, train.labelled.rows
    fold = testable_folds(train.y, n_folds, seed, units_of(corpus)[rows])
    scored = first_places(copies_of(corpus)[rows]) == np.arange(len(rows))
    if corpus.seen is not None:
        scored &= ~corpus.seen[rows]
    folds = [(fold != number, scored & (fold == number)) for number in range(n_folds)]
    return [(np.flatnonzero(kept), np.flatnonzero(held)) for kept, held in folds if held.any()]


def units_of(corpus: Corpus) -> Ints:
    """Return each training row's unit. Groups that share a text are joined, if enough remain."""

    def find() -> Ints:
        n = corpus.n_train
        if corpus.groups is None:
            return copies_of(corpus)[:n]
        from scipy.sparse import coo_array
        from scipy.sparse.csgraph import connected_components

        groups = first_places(np.array(corpus.groups, object))
        links = coo_array((np.ones(n), (groups, groups[copies_of(corpus)[:n]])), (n, n))
        joined = first_places(connected_components(links)[1][groups])
        before, after = np.bincount(groups), np.bincount(joined)
        enough = np.count_nonzero(after) >= min(_ENOUGH_UNITS, int(np.count_nonzero(before)))
        return joined if enough and after.max() <= max(before.max(), n // 2) else groups

    return corpus.cache.get(units_of, find)


def first_places(values: Array) -> Ints:
    """Return where each value first occurs.

    >>> first_places(np.array([7, 3, 7, 3, 5])).tolist()
    [0, 1, 0, 1, 4]
    """
    _, first, kind = np.unique(values, return_index=True, return_inverse=True)
    return first[kind]


def strata(y: Array) -> Ints:
    """Return each row's class. With several labels, use the rarest, so that each fold has some."""
    if y.ndim == 1:
        return y
    rarest_first = np.argsort(y.sum(axis=0), kind="stable")
    return np.asarray(np.where(y.any(axis=1), y[:, rarest_first].argmax(axis=1), y.shape[1]))


def places_in_class(groups: Ints) -> Ints:
    """Number the members of each group from 0, in the order they come.

    >>> places_in_class(np.array([1, 0, 1, 1, 0])).tolist()
    [0, 0, 1, 2, 1]
    """
    starts = np.append(0, np.cumsum(np.bincount(groups)))
    return np.asarray(np.argsort(np.argsort(groups, kind="stable")) - starts[groups])


def with_few_labels(train: TrainingSet, labelled: int | None, seed: int) -> TrainingSet:
    """Hide all but `labelled` labels, stratified. A smaller choice is part of every larger one."""
    if labelled is None or labelled >= len(train.y):
        return train

    def hide() -> TrainingSet:
        shuffled = np.random.default_rng(seed).permutation(len(train.y))
        groups = strata(train.y)[shuffled]
        places = places_in_class(groups)
        progress = np.where(places == 0, 0, (places + 0.5) / np.bincount(groups)[groups])
        kept = np.sort(shuffled[np.argsort(progress, kind="stable")[:labelled]])
        hidden = np.delete(np.arange(len(train.everything)), kept)
        everything = train.everything.take(np.append(kept, hidden))
        few = train.labelled.take(kept)
        return replace(train, labelled=few, y=train.y[kept], everything=everything)

    return train.labelled.cache.get(("labelled", labelled, seed), hide)
