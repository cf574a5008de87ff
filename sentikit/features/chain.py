"""The whole way from samples to a matrix: encode, then select, reduce and map."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import issparse

from sentikit import limits
from sentikit._columns import Column
from sentikit._types import Array, Ints, Matrix
from sentikit.errors import InputError
from sentikit.features.columns import Numbers, SideBySide, learn_columns
from sentikit.features.constant import Constant
from sentikit.features.corpus import Rows
from sentikit.features.custom import Custom, learn_custom
from sentikit.features.ranking import Tables, count_tables
from sentikit.features.settings import FeatureSettings
from sentikit.features.steps import Keep, Namer, Poly2, Project, learn_projection
from sentikit.features.terms import Terms, learn_terms


@dataclass(frozen=True)
class Features:
    """A fitted encoder, and the steps after it."""

    encoder: Terms | Numbers | SideBySide | Constant | Custom
    steps: tuple[Keep | Project | Poly2, ...] = ()

    def transform(self, batch: Rows) -> Matrix:
        """Return the matrix of `batch`. Chains that begin alike share that part of the work."""
        if not self.steps:
            return batch.once(self, lambda: self.encoder.encode(batch))
        before = Features(self.encoder, self.steps[:-1])
        return batch.once(self, lambda: self.steps[-1].transform(before.transform(batch)))

    def names(self, columns: Ints) -> list[str]:
        """Name `columns` of the matrix."""
        namer: Namer = self.encoder.names
        for step in self.steps:
            namer = partial(step.names, namer)
        return namer(columns)

    def tables(self, train: "TrainingSet", by: str) -> Tables:
        """Count the 2 × 2 table of each column of the matrix with each class."""
        parts = self.encoder.parts if isinstance(self.encoder, SideBySide) else ()
        numeric = sum(part.width for part in parts if isinstance(part, Numbers))  # They come first.
        for step in self.steps:
            numeric = int((step.columns < numeric).sum()) if isinstance(step, Keep) else 0
        X = self.transform(train.labelled)
        if isinstance(self.encoder, Numbers) and issparse(X):
            # With under a tenth of its cells filled, a typical column's deciles are all 0.
            cells = X.shape[0] * X.shape[1]
            X = X.toarray() if cells <= min(10 * X.nnz, limits.DENSE_NUMBERS) else X
        return count_tables(X, train.y, len(train.classes), by, numeric)

    def then(self, step: Keep | Project | Poly2) -> "Features":
        """Return this chain with one more step."""
        return Features(self.encoder, (*self.steps, step))


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """All that may be learned from. Nothing that fits is ever given more than this."""

    columns: tuple[Column, ...]
    classes: tuple[str, ...]
    labelled: Rows
    y: Array  # Each row's place in `classes`; or, with several labels, (rows, classes) of bool.
    everything: Rows  # The labelled rows, then the unlabelled ones.

    def part(self, places: Ints) -> "TrainingSet":
        """Keep the labelled rows at `places`, and all the unlabelled ones."""
        unlabelled = np.arange(len(self.labelled), len(self.everything))
        everything = self.everything.take(np.append(places, unlabelled))
        labelled = self.labelled.take(places) if len(unlabelled) else everything
        return replace(self, labelled=labelled, y=self.y[places], everything=everything)


def learn_features(
    train: TrainingSet,
    settings: FeatureSettings,
    transformer: Any = None,
    *,
    unlabelled: bool = False,
) -> Features:
    """Fit the chain, on the `unlabelled` rows too if asked. A batch does each stage only once."""
    seen = train.everything if unlabelled else train.labelled

    def encoder() -> Features:
        if transformer is not None:
            y = train.y if len(seen) == len(train.y) else None
            return Features(learn_custom(seen, y, transformer))
        if [column.kind for column in train.columns] == ["text"]:
            return Features(learn_terms(seen, settings))
        return Features(learn_columns(seen, train.columns, settings))

    scale = settings.scale and any(column.kind == "number" for column in train.columns)
    encoding = replace(settings, scale=scale, select="chi2", keep=None, reduce=None, map=None)
    chain = seen.once((encoding, id(transformer)), encoder)
    if settings.keep is not None:
        chain = _select(chain, train, settings.select, settings.keep)
    if settings.reduce is not None:
        X, components = chain.transform(seen), settings.reduce
        chain = chain.then(seen.once((chain, components), lambda: learn_projection(X, components)))
    if settings.map is not None:
        width = chain.transform(seen).shape[1]
        chain = chain.then(seen.once((chain, settings.map), lambda: Poly2(width)))
    return chain


def _select(chain: Features, train: TrainingSet, by: str, keep: int) -> Features:
    batch = train.labelled
    if not len(batch):
        raise InputError("Selecting features needs labels.", fix="Use --min-df or --reduce.")
    order = batch.once((chain, by), lambda: chain.tables(train, by).best_first(by))
    return chain.then(batch.once((chain, by, keep), lambda: Keep(np.sort(order[:keep]))))
