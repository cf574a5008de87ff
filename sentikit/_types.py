"""Short names for the array types, and what we ask of users' own objects."""

from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]
Array: TypeAlias = NDArray[Any]
Matrix: TypeAlias = Any  # A 2-D NumPy array or a SciPy CSR array; SciPy ships no types.
Samples: TypeAlias = Any  # A list of texts, or a Matrix with a row for each instance.


class Estimator(Protocol):
    """A classifier in scikit-learn's manner."""

    def fit(self, X: Samples, y: Array, /) -> object: ...
    def predict(self, X: Samples, /) -> object: ...


class Transformer(Protocol):
    """A transformer in scikit-learn's manner."""

    def fit(self, X: Samples, y: Array | None, /) -> object: ...
    def transform(self, X: Samples, /) -> Matrix: ...
