"""Make a Corpus of a Dataset: its parts end to end, and its labels as class indices."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any, TypeAlias

import numpy as np

from sentikit import limits
from sentikit._support.types import Array, Samples
from sentikit.data.dataset import Dataset, stack_samples, take
from sentikit.data.options import Source
from sentikit.features.corpus import Corpus
from sentikit.features.duplicates import first_equal
from sentikit.features.settings import FeatureSettings
from sentikit.learners.learner import check_features, check_features_suit
from sentikit.learners.making import shared_spec
from sentikit.model.accepting import read, require_unread, split_options

Coder: TypeAlias = Callable[[list[Any]], Array]  # Turns labels into class indices.


def make_corpus(
    data: Dataset, jobs: int | None, *, unlabelled: bool = False, code: Coder | None = None
) -> Corpus:
    """Gather the samples of `data`, reading its `unlabelled` part only if asked.

    Without `code`, the test part's labels are left out.
    """
    parts = [data] if data.test is None else [data, data.test]
    samples, ids = [part.samples for part in parts], [i for part in parts for i in part.ids]
    if unlabelled and data.unlabelled.count:
        more, more_ids = data.unlabelled.read()
        samples, ids = [*samples, more] if len(data) else [more], ids + more_ids
    places = {label: place for place, label in enumerate(data.classes)}
    labels = [label for part in (parts if code else [data]) for label in part.labels]
    code = code or partial(code_labels, places=places, n_classes=len(places))
    corpus = Corpus(stack_samples(samples), jobs, data.columns, tuple(places), code(labels), ids)
    return replace(corpus, n_train=len(data), groups=data.groups, dev=_dev(data, jobs, code))


def _dev(data: Dataset, jobs: int | None, code: Coder) -> Corpus | None:
    """Keep the dev part's rows whose classes can be learned, and that are not also tested."""
    if (dev := data.dev) is None or dev.multilabel != data.multilabel:
        return None
    known = data.classes.keys()
    usable = np.array([known >= set(own if dev.multilabel else [own]) for own in dev.labels])
    if data.test is not None:
        usable &= ~equal_to_any(dev.samples, len(dev), data.test)
    if not (rows := np.flatnonzero(usable).tolist()):
        return None
    return Corpus(take(dev.samples, rows), jobs, data.columns, y=code(take(dev.labels, rows)))


def equal_to_any(samples: Samples, size: int, others: Dataset) -> Array:
    """Say which of `samples`, of which there are `size`, equal one of `others`."""
    first = first_equal(stack_samples([others.samples, samples]), len(others) + size)
    return first[len(others) :] < len(others)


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


def read_to_explore(
    data: Source, options: Mapping[str, Any], *, labelled: bool = True
) -> tuple[Dataset, FeatureSettings]:
    """Return the training part of `data` and the feature options, for a job with no model."""
    reading, given = split_options(options)
    require_unread(reading, data)
    spec = shared_spec(given)
    settings = check_features(spec.options)
    dataset = replace(read(data, reading), test=None)
    summary = dataset._describe()
    check_features_suit(spec, summary)
    if labelled:
        summary.require_classes()
    return dataset, settings
