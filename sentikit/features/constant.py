"""The features of a model that does not look at its input."""

from dataclasses import dataclass

import numpy as np

from sentikit._support.types import Ints, Matrix
from sentikit.features.corpus import Rows
from sentikit.features.encoder import Encoder


@dataclass(frozen=True)
class Constant(Encoder):
    """Encodes every sample as a single 0."""

    @property
    def width(self) -> int:
        return 1

    def names(self, columns: Ints) -> list[str]:
        return ["constant"] * len(columns)

    def validate(self, kinds: list[str]) -> None:
        """It has no fields, and suits any columns."""

    def encode(self, rows: Rows) -> Matrix:
        return np.zeros((len(rows), 1))
