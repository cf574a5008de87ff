"""Texts to vectors, by a pretrained sentence-transformers model.

    x = (v − centre) · scale

v is the model's vector for a text, of unit length. Such vectors crowd together, so that a penalty
meant for word counts would flatten any classifier. `learn` therefore centres them on the training
texts and spreads them out.
"""

import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from sentikit._support.types import Bools, Floats, Ints, Matrix
from sentikit._support.validation import are_floats, require
from sentikit.features.checkpoint import Checkpoint, require_extra
from sentikit.features.corpus import Rows
from sentikit.features.encoder import Encoder
from sentikit.features.network import Adapter, open_network
from sentikit.features.settings import FeatureSettings
from sentikit.text.informal import split_hashtags, without_addresses
from sentikit.text.repair import repair

_SPREAD = 1.5  # The root mean square of ‖x‖ over the training texts.
_END = 100_000  # Characters. Of a text longer than any review, only the two ends are read.
_E5 = re.compile(r"(?<![a-z0-9])e5-(small|base|large)(?!-instruct)", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Pretrained(Encoder):
    """Encodes a text as a pretrained model's vector. A blank text is all zeros.

    It is not `cacheable`, since each fold has its own centre. The folds share v, in `network.py`.
    """

    readable = False

    name: str
    revision: str
    prefix: str  # Put before each text.
    centre: Floats
    scale: float = 1.0
    adapter: Adapter | None = None  # With one, the model reads cleaned text.

    @classmethod
    def named(cls, name: str) -> "Pretrained":
        """Return the encoder of a Hub model or a folder, which gives its unit vectors unchanged."""
        checkpoint = Checkpoint.find(name)
        network = open_network(checkpoint)
        # E5 was trained with a prefix. A model that has a default prompt adds that by itself.
        prefix = "query: " if _E5.search(checkpoint.name) and not network.has_prompt else ""
        return cls(checkpoint.name, checkpoint.revision, prefix, np.zeros(network.width))

    @classmethod
    def learn(cls, train: Rows, settings: FeatureSettings) -> "Pretrained":
        """Centre and scale the vectors of the texts of `train`."""
        plain = cls.named(str(settings.encoder))
        V = plain.encode(train)[plain.recognises(train)]
        if not len(V):
            return plain
        spread = float(np.sqrt(V.var(axis=0).sum()))
        return replace(plain, centre=V.mean(axis=0), scale=_SPREAD / max(spread, 0.1))

    @property
    def width(self) -> int:
        return len(self.centre)

    @property
    def n_numeric(self) -> int:
        return self.width

    @property
    def about(self) -> dict[str, Any]:
        return {"encoder": {"name": self.name, "revision": self.revision}}

    def centred_on(self, mean: Floats) -> "Pretrained":
        return replace(self, centre=self.centre + mean / self.scale)

    def names(self, columns: Ints) -> list[str]:
        """One dimension means nothing to a reader, so all share a name, and their pushes add up."""
        return ["(the text as a whole)"] * len(columns)

    def encode(self, rows: Rows) -> Matrix:
        require_extra(self.name)  # Even for no rows, so that a cascade fails on any input alike.
        X, known = np.zeros((len(rows), self.width)), self.recognises(rows)
        if known.any():
            network = open_network(Checkpoint(self.name, self.revision), self.adapter)
            network.require_width(self.width)
            V = network.vectors(rows.take(known), self._prepare, self.prefix)
            X[known] = (V - self.centre) * self.scale
        return X

    def recognises(self, rows: Rows) -> Bools:
        return np.array([bool(self._prepare(text)) for text in rows.samples()], np.bool_)

    def _prepare(self, text: str) -> str:
        """Return what the model is to read, which is empty for a blank text."""
        text = text if len(text) <= 2 * _END else f"{text[:_END]} {text[-_END:]}"
        text = cleaned(text) if self.adapter else text
        # The tokeniser refuses half of a surrogate pair, as in an emoji that was cut in two.
        return text.encode(errors="replace").decode() if text.strip() else ""

    def validate(self, kinds: list[str]) -> None:
        require(kinds == ["text"], "text column")
        require(Checkpoint(self.name, self.revision).is_valid(), "encoder")
        require(isinstance(self.prefix, str) and len(self.prefix) < 1_000, "encoder's prefix")
        require(are_floats((self.width,), self.centre) and 0 < self.scale < 1e100, "encoder")
        if self.adapter is not None:
            self.adapter.validate()


def cleaned(text: str) -> str:
    """Return `text` as an adapted model reads it. Such models know few words in capitals.

    >>> cleaned("@ann I am SO sad &amp; cross #WorstDayEver https://example.org")
    'I am so sad & cross #Worst Day Ever'
    """
    words = split_hashtags(without_addresses(repair(text))).split()
    return " ".join(word.lower() if len(word) > 1 and word.isupper() else word for word in words)
