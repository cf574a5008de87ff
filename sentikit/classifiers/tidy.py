"""The one form of sparse matrix that the models and the ranking take."""

from sentikit._support.csr import issparse
from sentikit._support.types import Matrix


def tidy(X: Matrix) -> Matrix:
    """Make each column occur once in a row, as the compiled loops assume. `X` is left as it is."""
    if not issparse(X):
        return X
    from scipy.sparse import csr_array

    canonical = X.format == "csr" and X.has_canonical_format  # SciPy remembers the answer.
    X = csr_array(X, copy=not canonical)
    if not canonical:
        X.sum_duplicates()
    return X
