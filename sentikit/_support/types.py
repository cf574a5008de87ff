"""Types that every layer shares: arrays, protocols for users' objects, and columns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]
Array: TypeAlias = NDArray[Any]
Matrix: TypeAlias = Any  # A 2-D NumPy array or a SciPy CSR array; SciPy ships no types.
Samples: TypeAlias = Any  # A list of texts, or a Matrix with a row for each instance.


class Random(Protocol):
    """One of NumPy's `RandomState`s or `Generator`s."""

    def bytes(self, length: int, /) -> bytes: ...


Seed: TypeAlias = int | Random


class Estimator(Protocol):
    """A classifier in scikit-learn's manner."""

    def fit(self, X: Samples, y: Array, /) -> object: ...
    def predict(self, X: Samples, /) -> object: ...


class Transformer(Protocol):
    """A transformer in scikit-learn's manner."""

    def fit(self, X: Samples, y: Array | None, /) -> object: ...
    def transform(self, X: Samples, /) -> Matrix: ...


Block: TypeAlias = Mapping[str, Sequence[Any]]  # Some rows to write, as a sequence for each column.


@dataclass(frozen=True)
class Column:
    """A feature column. Binary and discrete columns are numbers or categories, as typed."""

    name: str
    kind: Literal["text", "number", "category"]
    # For a text that joins several of a table's columns, such as title and body: their names.
    joined: tuple[str, ...] = field(default=(), repr=False)
    # For a text: whether a review's title is read with it, where a table has titles.
    titled: bool = field(default=False, repr=False)

    @property
    def sources(self) -> tuple[str, ...]:
        """The names of the table's columns that this one is read from."""
        return self.joined or (self.name,)


class Shares(list[float | None]):
    """A column that a workbook shows as percentages."""


def summarised(block: Block) -> Block:
    """Give a column of explanations as one line each. Only JSON has room for all their terms."""
    return {
        name: values.summaries() if hasattr(values, "summaries") else values
        for name, values in block.items()
    }
