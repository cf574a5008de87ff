"""Divide rows into folds, and sample them by class.

The copies of a text share a fold, as do the rows of a group. Rows that must stay together are a
unit, and a row's unit is given as the place of its first row.
"""

from dataclasses import replace
from typing import Literal, TypeAlias

import numpy as np

from sentikit._support.types import Array, Ints
from sentikit.features.corpus import Corpus, TrainingSet
from sentikit.features.duplicates import copies_of

Kind: TypeAlias = Literal["stratified", "shuffled", "dealt"]

_ENOUGH_UNITS = 10


def make_folds(
    y: Array, n_folds: int, seed: int, units: Array | None = None, kind: Kind = "stratified"
) -> Ints:
    """Return each row's fold. Rows with the same value in `units` go where their first row goes.

    Without such units, "stratified" and "shuffled" folds equal those of scikit-learn's
    `StratifiedKFold` and `KFold` with shuffling. "dealt" folds give each class's units to the folds
    in turn, the largest first.
    """
    units = np.arange(len(y)) if units is None else first_places(units)
    if kind == "stratified":
        return _stratified(strata(y), n_folds, seed, units)
    first, unit, sizes = np.unique(units, return_inverse=True, return_counts=True)
    classes, fold = strata(y[first]), np.empty(len(first), np.int64)
    in_turn = np.arange(len(first)) % n_folds
    if kind == "dealt":
        shuffled = np.random.default_rng(seed).permutation(len(first))
        fold[shuffled[np.lexsort((-sizes[shuffled], classes[shuffled]))]] = in_turn
    else:
        fold[np.random.RandomState(seed).permutation(len(first))] = np.sort(in_turn)
    return fold[unit]


def _stratified(y: Ints, n_folds: int, seed: int, units: Ints) -> Ints:
    """Place the largest units first, so that single rows can even out each class's counts."""
    y = np.unique(first_places(y), return_inverse=True)[1]  # Numbered in the order they come.
    random, sizes = np.random.RandomState(seed), np.bincount(units)[units]
    fold, counts = np.empty(len(y), np.int64), np.zeros((y.max() + 1, n_folds), np.int64)
    for size in np.unique(sizes)[::-1]:
        same_size = np.flatnonzero(sizes == size)
        classes = y[units[same_size]]
        for c in np.unique(classes):
            rows = same_size[classes == c]
            first = rows[units[rows] == rows]
            fold[first] = random.permutation(np.sort(_emptiest(counts, c, len(first), size)))
            np.add.at(counts, (y[rows], fold[units[rows]]), 1)
    return fold[units]


def _emptiest(counts: Ints, c: int, n_units: int, size: int) -> Ints:
    """Give each unit to the fold that then has the fewest of class `c`; of equals, the smallest.

    `counts` is (classes, folds), and each unit has `size` rows.

    >>> _emptiest(np.array([[3, 0, 2]]), 0, n_units=4, size=1).tolist()
    [1, 1, 2, 1]
    """
    folds = np.argsort(counts.sum(axis=0), kind="stable")
    most_turns = n_units // len(folds) + np.ptp(counts[c]) // size + 2
    levels = counts[c, folds] + size * np.arange(most_turns)[:, None]  # Before each turn.
    return folds[np.argsort(levels, axis=None, kind="stable")[:n_units] % len(folds)]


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
