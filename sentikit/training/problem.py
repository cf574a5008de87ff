"""A Dataset made ready for fitting: one corpus of samples, and labels as numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from scipy.sparse import issparse, vstack

from sentikit import limits
from sentikit._types import Array, Ints, Samples
from sentikit.data.dataset import Dataset
from sentikit.features.chain import TrainingSet
from sentikit.features.corpus import Corpus, Rows


@dataclass(frozen=True, eq=False)
class Problem:
    """The corpus's rows are the labelled samples, then the test part, then any unlabelled ones."""

    data: Dataset
    classes: tuple[str, ...]
    corpus: Corpus
    y: Array  # For the labelled samples and the test part.
    ids: list[str]

    def training(self, rows: Ints | None = None) -> TrainingSet:
        """Return `rows` of the labelled samples, by default all, with the unlabelled ones."""
        rows = np.arange(len(self.data)) if rows is None else rows
        labelled, spare = Rows(self.corpus, rows), np.arange(len(self.y), len(self.ids))
        everything = Rows(self.corpus, np.append(rows, spare)) if len(spare) else labelled
        return TrainingSet(self.data.columns, self.classes, labelled, self.y[rows], everything)


def make_problem(
    data: Dataset, jobs: int | None, *, unlabelled: bool = False, classes: Sequence[str] = ()
) -> Problem:
    """Corpus `data`, reading its `unlabelled` part only if asked."""
    classes = tuple(classes or data.classes)
    parts = [data] if data.test is None else [data, data.test]
    samples, ids = [part.samples for part in parts], [i for part in parts for i in part.ids]
    if unlabelled and data.unlabelled.count:
        spare, spare_ids = data.unlabelled.read()
        samples, ids = [*samples, spare] if len(data) else [spare], ids + spare_ids
    y = code_labels([label for part in parts for label in part.labels], classes, data.multilabel)
    return Problem(data, classes, Corpus(stack_samples(samples), jobs), y, ids)


def code_labels(labels: Sequence[Any], classes: Sequence[str], multilabel: bool) -> Array:
    """Return each label's place in `classes`; or for sets of labels, a table of which are there."""
    places = {label: place for place, label in enumerate(classes)}
    if not multilabel:
        return np.fromiter(map(places.__getitem__, labels), np.int64, len(labels))
    limits.check_dense(len(labels), len(classes), "The table of instances × labels")
    table = np.zeros((len(labels), len(classes)), np.bool_)
    rows = np.repeat(np.arange(len(labels)), [len(own) for own in labels])
    table[rows, [places[label] for label in chain.from_iterable(labels)]] = True
    return table


def stack_samples(parts: list[Samples]) -> Samples:
    """Put the rows of `parts` one after another."""
    if not hasattr(parts[0], "shape"):
        return list(chain.from_iterable(parts))
    if len(parts) == 1:
        return parts[0]
    return vstack(parts, format="csr") if issparse(parts[0]) else np.vstack(parts)
