"""The features of a model that does not look at its input."""

from dataclasses import dataclass

import numpy as np

from sentikit._types import Ints, Matrix
from sentikit.features.corpus import Rows


@dataclass(frozen=True)
class Constant:
    """Encodes every sample as a single 0."""

    @property
    def width(self) -> int:
        return 1

    def names(self, columns: Ints) -> list[str]:
        return ["constant"] * len(columns)

    def encode(self, batch: Rows) -> Matrix:
        return np.zeros((len(batch), 1))
