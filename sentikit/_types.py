"""Short names for the array types."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]
Array: TypeAlias = NDArray[Any]
Matrix: TypeAlias = Any  # A 2-D NumPy array or a SciPy CSR array; SciPy ships no types.
Samples: TypeAlias = Any  # A list of texts, or a Matrix with a row for each instance.
