"""A partition, tokenised once and packed small, as it waits on a worker or on its disk."""

import pickle
from dataclasses import dataclass
from functools import cache

import numpy as np

from sentikit._support import csr
from sentikit._support.types import Array, Floats, Ints, Matrix
from sentikit.distributed.partitions import Partition
from sentikit.distributed.source import PartitionReader, Survey
from sentikit.features.corpus import Corpus, Rows
from sentikit.features.settings import FeatureSettings
from sentikit.text.counting import Counts
from sentikit.text.masking import redact
from sentikit.text.vocabulary import Vocabulary


@dataclass(frozen=True, eq=False)
class Packed:
    """A sparse matrix in the narrowest types that hold it exactly."""

    starts: Ints
    columns: Ints
    values: Array | None  # None where all are 1.
    width: int

    @classmethod
    def of(cls, X: Matrix) -> "Packed":
        top = X.data.max(initial=0)
        whole = X.data.astype(np.min_scalar_type(int(top)))
        values = X.data if (whole != X.data).any() else None if top == 1 and whole.all() else whole
        return cls(X.indptr, X.indices.astype(np.min_scalar_type(X.shape[1])), values, X.shape[1])

    def matrix(self, kind: type) -> Matrix:
        """Unpack it, with values of the type `kind` that must not be changed."""
        size = len(self.columns)
        ones = self.values is None
        values = _ones(size.bit_length(), kind)[:size] if ones else np.asarray(self.values, kind)
        return csr.build(values, self.columns, self.starts, self.width)

    def __sizeof__(self) -> int:  # Dask spills by this.
        arrays = self.starts, self.columns, self.values
        return sum(array.nbytes for array in arrays if array is not None)


@dataclass(frozen=True, eq=False)
class Counted:
    """The counts of a partition's own terms in each of its rows."""

    number: int  # Its place among the partitions.
    words: bytes  # A list takes six times the room.
    grams: Ints
    counts: Packed
    labels: Ints  # Places in `survey.labels`.
    survey: Survey
    settings: FeatureSettings  # That it was counted with.

    def unpack(self) -> Counts:
        vocabulary = Vocabulary(pickle.loads(self.words), self.grams)
        return Counts(vocabulary, self.counts.matrix(np.float32))

    def rows(self, places: Ints) -> Rows:
        """Return some rows of a corpus that has its counts, and no longer its texts."""
        key = self.settings.tokeniser, None, *self.settings.ngrams
        return Rows(Corpus([], jobs=1, counted={key: self.unpack()}), places)

    def __sizeof__(self) -> int:
        return len(self.words) + self.grams.nbytes + self.counts.__sizeof__() + self.labels.nbytes


def count(
    number: int, partition: Partition, reader: PartitionReader, settings: FeatureSettings,
    redacted: bool = False,
) -> Counted:  # fmt: skip
    """Read and tokenise one partition. If `redacted`, leave out contact details."""
    rows = reader.read(partition)
    texts = list(map(redact, rows.texts)) if redacted else rows.texts
    counts = Corpus(texts, jobs=1).counts(settings.tokeniser, settings.ngrams, None)
    words, grams = pickle.dumps(counts.vocabulary.words), counts.vocabulary.grams
    places = {cell: place for place, cell in enumerate(rows.survey.labels)}
    labels = np.array([places[cell] for cell in rows.labels], np.int32)
    return Counted(number, words, grams, Packed.of(counts.matrix), labels, rows.survey, settings)


@cache
def _ones(bits: int, kind: type) -> Floats:
    return np.ones(1 << bits, kind)
