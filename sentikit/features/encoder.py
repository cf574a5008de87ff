"""The encoder protocol, which takes samples to a matrix, and the two simplest encoders."""

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any, ClassVar

import numpy as np

from sentikit._support.csr import issparse, tidy
from sentikit._support.types import Array, Bools, Floats, Ints, Matrix, Transformer
from sentikit.errors import InputError
from sentikit.features.corpus import Rows
from sentikit.features.settings import FeatureSettings

# Each encoder's name, in a model file and after --encoder, and its class.
ENCODERS = {
    "terms": "sentikit.features.terms:Terms",
    "numbers": "sentikit.features.columns:Numbers",
    "categories": "sentikit.features.columns:Categories",
    "side-by-side": "sentikit.features.columns:SideBySide",
    "constant": "sentikit.features.encoder:Constant",
    "pretrained": "sentikit.features.pretrained:Pretrained",
}


class Encoder:
    """The base of the encoders. Each is a frozen dataclass, whose fields a model file holds."""

    # True if a sample's row does not depend on the training data. Then each sample is encoded once,
    # and the result is shared by all the encoders that are equal.
    cacheable: ClassVar[bool] = False
    readable: ClassVar[bool] = True  # Whether one column's weight means anything to a reader.

    @classmethod
    def learn(cls, train: Rows, settings: FeatureSettings) -> "Encoder":
        """Fit the encoder to training texts."""
        raise InputError(
            f"The encoder {settings.encoder!r} is for tables, and is chosen by itself.",
            fix="Leave out --encoder.",
        )

    @property
    def width(self) -> int:
        """The number of columns that `encode` gives."""
        raise NotImplementedError

    def encode(self, rows: Rows) -> Matrix:
        """Return a row of numbers for each sample, as a NumPy array or a SciPy CSR array."""
        raise NotImplementedError

    def names(self, columns: Ints) -> list[str]:
        """Name `columns` of the matrix."""
        return [f"feature {column + 1}" for column in columns]

    def validate(self, kinds: list[str]) -> None:
        """Raise ValueError unless the fields, read from a file, suit columns of these `kinds`."""
        raise NotImplementedError

    @property
    def n_numeric(self) -> int:
        """How many of the first columns hold measurements rather than counts."""
        return 0

    @property
    def is_backup(self) -> bool:
        """Whether, in a blend, only the others' terms are listed and make a text known."""
        return False

    @property
    def about(self) -> dict[str, Any]:
        """What a model should say of this encoder in its own `about`."""
        return {}

    def as_words(self, names: list[str], X: Matrix, rows: Rows) -> tuple[list[str], Ints]:
        """Given the `names` of the columns of `X`, name its entries as a blend's words are named.

        Return the names, and each entry's place in them.
        """
        return names, X.indices

    def centred_on(self, mean: Floats) -> "Encoder | None":
        """Return an encoder that gives each row less `mean`; or None if it has no centre."""
        return None

    def recognises(self, rows: Rows) -> Bools | None:
        """Say which texts hold anything that the encoder knows; None if it reads no text."""
        return None

    def matrix(self, rows: Rows) -> Matrix:
        """Return `encode(rows)`, from the cache if it is there."""
        if not self.cacheable:
            return rows.cache.get(self, lambda: self.encode(rows))
        whole = rows.corpus.cache.get(self, lambda: self.encode(rows.corpus.everything()))
        return rows.cache.get(self, lambda: whole[rows.rows])


@dataclass(frozen=True)
class Constant(Encoder):
    """Encodes every sample as a single 0, for a model that does not look at its input."""

    @property
    def width(self) -> int:
        return 1

    def names(self, columns: Ints) -> list[str]:
        return ["constant"] * len(columns)

    def validate(self, kinds: list[str]) -> None:
        """It has no fields, and suits any columns."""

    def encode(self, rows: Rows) -> Matrix:
        return np.zeros((len(rows), 1))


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


def text_encoder(name: str | None) -> type[Encoder]:
    """Return the encoder that --encoder names; by default, the bag of words.

    A name that is not in the table is a pretrained model's.
    """
    kind: type[Encoder] = resolve_name(ENCODERS.get(name or "terms", ENCODERS["pretrained"]))
    return kind
