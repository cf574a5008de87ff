"""Sample rows by class, as `--labelled` does."""

from dataclasses import replace

import numpy as np

from sentikit._support.types import Array, Ints
from sentikit.features.corpus import TrainingSet


def strata(y: Array) -> Ints:
    """Return each row's class. With several labels that is its rarest, so that those spread."""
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
