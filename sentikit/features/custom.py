"""A user's own transformer in the place of our encoders."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from sentikit._support.csr import issparse, tidy
from sentikit._support.types import Array, Ints, Matrix, Transformer
from sentikit.features.corpus import Rows
from sentikit.features.encoder import Encoder


@dataclass(frozen=True, eq=False)
class Custom(Encoder):
    """A fitted scikit-learn transformer. It is code, so a model file cannot hold it.

    With no transformer, the samples pass untouched, to a model that makes its own features.
    """

    transformer: Any = None

    def names(self, columns: Ints) -> list[str]:
        try:
            return list(map(str, self.transformer.get_feature_names_out()[columns]))
        except (AttributeError, TypeError):
            return super().names(columns)

    def encode(self, rows: Rows) -> Matrix:
        if self.transformer is None:
            return rows.samples()
        X = self.transformer.transform(rows.samples())
        return tidy(X).astype(np.float64) if issparse(X) else np.asarray(X, dtype=np.float64)


def learn_custom(train: Rows, y: Array | None, transformer: Transformer) -> Custom:
    """Fit a fresh copy of `transformer` on `train`."""
    from sklearn.base import clone

    fresh = clone(transformer, safe=False)
    fresh.fit(train.samples(), y)
    return Custom(fresh)
