"""From samples to a matrix: encode, then select, reduce and map."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from sentikit import limits
from sentikit._support.csr import build, issparse
from sentikit._support.types import Ints, Matrix, Transformer
from sentikit.errors import InputError
from sentikit.features.columns import SideBySide, learn_columns
from sentikit.features.corpus import Rows, TrainingSet
from sentikit.features.encoder import Encoder, learn_custom, text_encoder
from sentikit.features.ranking import Tables, count_tables
from sentikit.features.settings import FeatureSettings
from sentikit.features.steps import Keep, Namer, Poly2, Step, learn_projection
from sentikit.features.terms import Terms
from sentikit.text.vocabulary import HIDDEN_NAME


@dataclass(frozen=True)
class Features:
    """A fitted encoder, and the steps after it."""

    encoder: Encoder
    steps: tuple[Step, ...] = ()

    def transform(self, rows: Rows) -> Matrix:
        """Return the matrix of `rows`. Chains that begin alike share that part of the work."""
        if not self.steps:
            return self.encoder.matrix(rows)
        before = Features(self.encoder, self.steps[:-1])
        return rows.cache.get(self, lambda: self.steps[-1].transform(before.transform(rows)))

    def names(self, columns: Ints) -> list[str]:
        """Name `columns` of the matrix."""
        namer: Namer = self.encoder.names
        for step in self.steps:
            namer = partial(step.names, namer)
        return namer(columns)

    def name_entries(
        self, X: Matrix, rows: Rows, places: Ints, blended: bool
    ) -> tuple[list[str], Ints]:
        """Name the entries of the sparse `X`, which is for `rows` at `places`.

        Return the names, even of hidden terms, and each entry's place in them.
        """
        used, X = without_empty_columns(X)
        names = self.with_terms(lambda terms: terms.spelt_from(rows)).names(used)
        return self.encoder.as_words(names, X, rows.take(places)) if blended else (names, X.indices)

    def with_terms(self, change: Callable[[Terms], Terms]) -> "Features":
        """Apply `change` to each bag of words. A table has one for each column of text."""

        def changed(encoder: Encoder) -> Encoder:
            if isinstance(encoder, SideBySide):
                return replace(encoder, parts=tuple(map(changed, encoder.parts)))
            return change(encoder) if isinstance(encoder, Terms) else encoder

        return replace(self, encoder=changed(self.encoder))

    def readable(self, width: int) -> Ints:
        """Return those of the matrix's `width` columns that are not hidden terms."""
        if isinstance(self.encoder, Terms) and not self.steps:
            return np.flatnonzero(self.encoder.vocabulary.grams[:, 0])
        return np.flatnonzero([HIDDEN_NAME not in name for name in self.names(np.arange(width))])

    def validate(self, kinds: list[str]) -> int:
        """Check a chain that was read from a file. Return the width of its matrix."""
        self.encoder.validate(kinds)
        width = self.encoder.width
        for step in self.steps:
            width = step.validate(width)
        return width

    def tables(self, train: TrainingSet, by: str) -> Tables:
        """Count the 2 × 2 table of each column of the matrix with each class."""
        X, numeric = self.transform(train.labelled), self.encoder.n_numeric
        for step in self.steps:
            numeric = step.n_numeric(numeric)
        if issparse(X) and all(column.kind == "number" for column in train.columns):
            # If under a tenth of the cells are filled, a typical column's deciles are all 0, so
            # the columns are ranked by presence.
            filled = X.shape[0] * X.shape[1] <= min(10 * X.nnz, limits.DENSE_NUMBERS)
            X, numeric = X.toarray() if filled and numeric else X, 0
        return count_tables(X, train.y, len(train.classes), by, numeric)

    def then(self, step: Step) -> "Features":
        """Return this chain with one more step."""
        return Features(self.encoder, (*self.steps, step))


def without_empty_columns(X: Matrix) -> tuple[Ints, Matrix]:
    """Return the columns of the sparse `X` that have an entry, and the matrix of only those."""
    used = np.zeros(X.shape[1], np.bool_)
    used[X.indices] = True
    indices = np.cumsum(used, dtype=np.int32)[X.indices] - 1
    return np.flatnonzero(used), build(X.data, indices, X.indptr, int(used.sum()))


def learn_features(
    train: TrainingSet,
    settings: FeatureSettings,
    transformer: Transformer | None = None,
    *,
    unlabelled: bool = False,
) -> Features:
    """Fit the chain, on the `unlabelled` rows too if asked. Each stage is cached with the rows."""
    seen = train.everything if unlabelled else train.labelled

    def learn_encoder() -> Encoder:
        if transformer is not None:
            return learn_custom(seen, train.y if len(seen) == len(train.y) else None, transformer)
        if train.is_text:
            return text_encoder(settings.encoder).learn(seen, settings)
        return learn_columns(seen, train.columns, settings)

    scale = settings.scale and any(column.kind == "number" for column in train.columns)
    encoding = replace(settings, scale=scale, select="chi2", keep=None, reduce=None, map=None)
    chain = Features(seen.cache.get((encoding, id(transformer)), learn_encoder))
    if settings.keep is not None:
        chain = _select(chain, train, settings.select, settings.keep)
    if settings.reduce is not None:
        X, size = chain.transform(seen), settings.reduce
        chain = chain.then(seen.cache.get((chain, size), lambda: learn_projection(X, size)))
    if settings.map is not None:
        width = chain.transform(seen).shape[1]
        chain = chain.then(seen.cache.get((chain, settings.map), lambda: Poly2(width)))
    return chain


def _select(chain: Features, train: TrainingSet, by: str, keep: int) -> Features:
    if not len(train.labelled):
        raise InputError("Selecting features needs labels.", fix="Use --min-df or --reduce.")
    cache = train.labelled.cache
    order = cache.get((chain, by), lambda: chain.tables(train, by).best_first(by))
    return chain.then(cache.get((chain, by, keep), lambda: Keep(np.sort(order[:keep]))))
