"""Make a Corpus of a Dataset: its parts end to end, and its labels as class indices."""

from collections.abc import Mapping, Sequence
from itertools import chain

import numpy as np

from sentikit import limits
from sentikit._support.types import Array
from sentikit.data.dataset import Dataset, stack_samples
from sentikit.features.corpus import Corpus


def make_corpus(data: Dataset, jobs: int | None, *, unlabelled: bool = False) -> Corpus:
    """Gather the samples of `data`, reading its `unlabelled` part only if asked."""
    parts = [data] if data.test is None else [data, data.test]
    samples, ids = [part.samples for part in parts], [i for part in parts for i in part.ids]
    if unlabelled and data.unlabelled.count:
        more, more_ids = data.unlabelled.read()
        samples, ids = [*samples, more] if len(data) else [more], ids + more_ids
    places = {label: place for place, label in enumerate(data.classes)}
    y = code_labels(data.labels, places, len(places))
    stacked, classes = stack_samples(samples), tuple(places)
    return Corpus(stacked, jobs, data.columns, classes, y, ids, len(data), groups=data.groups)


def code_labels(
    labels: Sequence[str] | Sequence[tuple[str, ...]], places: Mapping[str, int], n_classes: int
) -> Array:
    """Return each label's class index; or for sets of labels, a table of which are there."""
    if not labels or not isinstance(labels[0], tuple):
        return np.fromiter(map(places.get, labels), np.int64, len(labels))  # type: ignore[arg-type]
    limits.check_dense(len(labels), n_classes, "The table of instances × labels")
    table = np.zeros((len(labels), n_classes), np.bool_)
    rows = np.repeat(np.arange(len(labels)), [len(own) for own in labels])
    table[rows, [places[label] for label in chain.from_iterable(labels)]] = True
    return table
