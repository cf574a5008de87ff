"""A low-rank adapter (Hu et al. 2022): a small change to a pretrained model's weights.

    W' = W + up · down

The built-in models have one. It is added when the model is loaded, so it costs no time afterwards.
"""

from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256

from sentikit._support.types import Floats
from sentikit._support.validation import are_floats, require
from sentikit.text.informal import split_hashtags, without_addresses
from sentikit.text.repair import repair


@dataclass(frozen=True, eq=False)
class Adapter:
    """Equal adapters compare equal, so that models that have the same one share one network."""

    weights: list[str]  # The name of each W in the model.
    up: tuple[Floats, ...]  # For each W, (outputs, rank).
    down: tuple[Floats, ...]  # For each W, (rank, inputs).
    window: int  # A text of more tokens is read in equal pieces, whose vectors are averaged.

    def validate(self) -> None:
        """Check an adapter that was read from a file. Loading checks that it fits the model."""
        require(isinstance(self.weights, list) and type(self.window) is int, "adapter")
        require(2 <= self.window <= 400, "adapter's window")
        for _, up, down in zip(self.weights, self.up, self.down, strict=True):
            require(up.ndim == down.ndim == 2 and up.dtype.kind == "f", "adapter")
            require(are_floats((up.shape[1], down.shape[1]), down), "adapter")

    @cached_property
    def _digest(self) -> bytes:
        arrays = (array.tobytes() for array in (*self.up, *self.down))
        return sha256(repr((self.weights, self.window)).encode() + b"".join(arrays)).digest()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Adapter) and self._digest == other._digest

    def __hash__(self) -> int:
        return hash(self._digest)


def cleaned(text: str) -> str:
    """Return `text` as an adapted model reads it. Such models know few words in capitals.

    >>> cleaned("@ann I am SO sad &amp; cross #WorstDayEver https://example.org")
    'I am so sad & cross #Worst Day Ever'
    """
    words = split_hashtags(without_addresses(repair(text))).split()
    return " ".join(word.lower() if len(word) > 1 and word.isupper() else word for word in words)
